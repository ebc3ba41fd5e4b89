"""The two back ends, move for move. NATIVE_SEEDS=1000 EVERY_GAME=1 is the whole check."""

import os
import re

import pytest

import chimera_rules as cr
from chimera_rules.analysis import simulate
from chimera_rules.backends.native import emitter
from chimera_rules.backends.native.words import RUNTIME, Unsupported, enum
from chimera_rules.compiler.ir import program as p
from chimera_rules.compiler.ir.operations import OPERATIONS, Cost, Kind, Use
from chimera_rules.engine import inspect
from tests import test_language
from tests.engine import hostile
from tests.engine.support import SMALL
from tests.native.agreement import assert_agree, in_python, library_of, natively
from tests.native.generator import random_game
from tests.native.shadow import shadow_examples
from tests.support import EFFORT, EVERY_GAME, GAMES, checked, load

SEEDS = range(int(os.environ.get("NATIVE_SEEDS", 2 * EFFORT)))
# Between them these have copies, wide masks, hidden cards, combinations, wide numbers, encodings
# and moves out of turn.
UNLIKE = ["hyperchimera42", "doppelkopf", "gin_rummy", "hanabi", "red_rains", "texas_holdem"]
RUNNABLE = [path for path in test_language.PROGRAMS if not test_language.marks(path, "error")]
# Its variable starts as the lowest of all numbers, which the runtime keeps for none.
ONLY_IN_PYTHON = {"growth/abs"}
# The examples here fix what chance gives, or come near the ends of the numbers.
PARTLY_IN_PYTHON = {"chance/drawn_once", "chance/impossible", "chance/random", "numbers/overflow"}
# And these type words, or compare them.
PARTLY_IN_PYTHON |= {"typing/names", "sentences/compared"}


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


def assert_same_outcomes(on, rules, games):
    """At random a decision goes on without stopping, which is other code than a hunt's."""
    ours, theirs = [], []
    for back_end, found in (("python", ours), ("c", theirs)):
        on(back_end, simulate, rules, games=games, seed=1, workers=1, on_game=found.append)
    assert inspect.accelerator(rules).obstacle is None
    assert ours == theirs


@pytest.mark.parametrize("name", GAMES if EVERY_GAME else UNLIKE)
def test_a_bundled_game_at_random(on, name):
    assert_same_outcomes(on, load(name), len(SEEDS))


@pytest.mark.parametrize("name", GAMES if EVERY_GAME else UNLIKE)
def test_a_bundled_game(name):
    assert_agree(inspect.machine(load(name)), SEEDS)


@pytest.mark.parametrize("name", GAMES if EVERY_GAME else ["hyperchimera42"])
def test_a_bundled_game_under_manual_chance(name):
    assert_agree(inspect.build(load(name)).machine(manual=True), SEEDS[:20], 500)


@pytest.mark.parametrize("name", GAMES if EVERY_GAME else ["dou_dizhu"])
def test_the_examples_of_a_bundled_game(name):
    ends = shadow_examples(checked(name), {})
    assert ends["agreed"] > 20 * ends["left to Python"]


@pytest.mark.parametrize("path", RUNNABLE[:: 1 if EVERY_GAME else 5], ids=name_of)
def test_a_program_of_the_language_tests(path):
    rules, _ = test_language.load(path, path.read_text(encoding="utf-8"))
    if name_of(path) in ONLY_IN_PYTHON:
        with pytest.raises(Unsupported, match="nearly as low as can be"):
            library_of(inspect.machine(rules))
        return
    ends = shadow_examples(inspect.checked(rules), inspect.given_options(rules))
    assert bool(ends["left to Python"]) == (name_of(path) in PARTLY_IN_PYTHON)
    for manual in (False, True)[: 1 + EVERY_GAME]:
        assert_agree(inspect.build(rules).machine(manual=manual), SEEDS[:20], 1_000)


@pytest.mark.parametrize("seed", range(4 * EFFORT))
def test_a_random_program(on, seed):
    rules, manual = cr.loads(random_game(seed)), seed % 4 == 3
    assert_agree(inspect.build(rules).machine(manual=manual), range(6), 300)
    if not manual:
        assert_same_outcomes(on, rules, 3)


@pytest.mark.parametrize("name", [*hostile.FILES][:: 1 if EVERY_GAME else 23])
def test_an_oversized_file_ends_as_it_does_in_python_or_is_left_to_it(name):
    try:
        machine = inspect.machine(cr.loads(hostile.FILES[name]))
        library = library_of(machine)
    except (cr.RulesError, Unsupported) as refusal:
        assert "compiler" not in str(refusal)
        return
    ours, theirs = in_python(machine, 1, 5), natively(library, 1, 5)
    assert theirs is None or (ours is not None and ours[0] == theirs[0])


@pytest.mark.parametrize(
    ("right", "wrong"),
    [(r"op_card_moves\(g, 0, ", "op_card_moves(g, 0, 1 | "), (r"op_shuffle\(g, \d+\)", "0")],
)
def test_the_comparison_notices_wrong_code(monkeypatch, right, wrong):
    source = emitter.source
    monkeypatch.setattr(emitter, "source", lambda *args: re.sub(right, wrong, source(*args)))
    with pytest.raises(AssertionError, match="Seed 0, after"):
        assert_agree(inspect.machine(cr.loads(SMALL)), range(3))


def test_the_runtime_has_the_layout_of_the_state_and_each_operation_that_is_called():
    assert [enum(name) for name in (*p.SLOTS, "FIRST_ZONE")] == [*range(p.FIRST_ZONE + 1)]
    headers = "".join(path.read_text("utf-8") for path in RUNTIME.glob("*.h"))
    called = [x for x in OPERATIONS.values() if x.use is Use.VALUE and x.cost is not Cost.INLINE]
    missing = [x.name for x in called if f" op_{x.name}(" not in headers]
    assert missing == [x.name for x in called if x.result is Kind.NEVER]
