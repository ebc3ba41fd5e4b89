"""Each limit, and files written to get round them."""

import json
import re
import sys

import attrs
import pytest

import chimera_rules as cr
from chimera_rules.limits import Limits
from tests.engine import hostile
from tests.engine.support import (
    ROOT,
    SMALL,
    advanced,
    line_of,
    python,
    refused,
    sealed,
    small,
)
from tests.support import EFFORT

# Plays the file under a cap, and prints how it failed. The cap on time only stops a hang.
CAPPED = """
import json, pathlib, resource, sys, time
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
import chimera_rules as cr

def position():
    return game and (game.view(cr.REFEREE), game.history, game.legal_actions())

for path in map(pathlib.Path, sys.argv[1:]):
    game = before = None
    started = time.process_time()
    try:
        saved = path.suffix == ".json"
        game = cr.restore(path.read_bytes()) if saved else cr.load(path).new_game(1)
        while not game.is_over:
            before = position()
            game.apply(game.legal_actions()[0])
            before = None
        game.resample(0)
        faults = [*game.view(0).faults, *(e.text for e in game.log(0) if e.kind == "fault")]
        found = {"code": "limit" if any("(the limit '" in each for each in faults) else None}
    except cr.RulesError as failure:
        found = failure.diagnostics[0].to_dict()
        found["intact"] = before is None or position() == before
    print(json.dumps({**found, "seconds": time.process_time() - started}))
"""

needs_caps = pytest.mark.skipif(sys.platform != "linux", reason="The memory cap needs Linux.")


def after_a_card(*lines, declaring=""):
    """Rules that go wrong in the middle of the first action."""
    body = "".join(f"  {line}\n" for line in lines)
    return f"{SMALL}var n: Number = 2\n{declaring}\nstep trap after play:\n{body}"


def under_the_cap(*paths):
    return [json.loads(line) for line in python("-c", CAPPED, *paths).splitlines()]


HOSTILE = {
    "an endless loop": (after_a_card("repeat until n < 0: n = 1"), "'work'", "repeat until"),
    "a trigger that triggers itself": (
        after_a_card("echo", declaring="event echo\ntrigger again after echo: echo"),
        "'call_depth'",
        "event echo|trigger again",
    ),
    "a number squared for ever": (
        after_a_card("repeat until n < 0: n = n * n"),
        "64 bits",
        "n * n",
    ),
    "a billion cards": (
        f"{SMALL}deck shoe: 1000000000 pack\nzone box: seen by all, holds shoe\n",
        "'cards'",
        "deck shoe",
    ),
    "every subset of a pack": (
        after_a_card(
            "ask 0 to take",
            declaring="zone box: seen by all, holds standard_52\naction take(any cards in box)",
        ),
        "'actions'",
        "action take",
    ),
    "a 60 MB file": (SMALL, "'file_size'", "game small"),
    "90,000 brackets": (
        f"{SMALL}define deep = {'(' * 90_000}1{')' * 90_000}\n",
        "'nesting'",
        "deep",
    ),
    "an extends cycle": ('game loop "Loop"\nextends ./other\n', "circle", "extends"),
}


@needs_caps
@pytest.mark.parametrize("case", HOSTILE)
def test_a_hostile_file_gets_a_clear_error(case, tmp_path):
    text, words, places = HOSTILE[case]
    padding = "# padding\n" * 6_000_000 if "60 MB" in case else ""
    (tmp_path / "hostile.rules").write_text(text + padding)
    (tmp_path / "other.rules").write_text('game other "Other"\nextends ./hostile\n')
    (found,) = under_the_cap(tmp_path / "hostile.rules")
    print(f"{case}: {found['seconds']:.2f} s")
    assert words in found["message"]
    assert found["line"] in [line_of(text, place) for place in places.split("|")]
    assert found["intact"]


SHOE = "deck big: 150 pack\nzone shoe: row, seen by all, holds big\nvar xs: list of Number\n"
SLOW = "(sum of (sum of a + b + card.rank for b in xs) for a in xs)"


def numbered(line, count):
    return "".join(line.replace("#", str(number)) + "\n" for number in range(count))


SLY = {
    "a long loop body": after_a_card("repeat until n < 0:", *["  n = (n + 1) mod 7"] * 300),
    "a flood of log lines": after_a_card('repeat 400000 times: say "{n}"'),
    "a flood of shown cards": after_a_card("repeat 400000 times: show all of shoe", declaring=SHOE),
    "a long row, rebuilt for ever": after_a_card(
        "repeat until n < 0: move first of shoe to shoe", declaring=SHOE
    ),
    "a slow display on every card": after_a_card(
        "xs = 1 to 300", declaring=f'{SHOE}display slow per card "Slow": {SLOW}'
    ),
    "steps that double": after_a_card(
        "s40",
        declaring="step s0: n = 1\n"
        + "".join(f"step s{n + 1}:\n  s{n}\n  s{n}\n" for n in range(40)),
    ),
    "many score lines, tallied for ever": after_a_card(
        "repeat until n < 0: tally", declaring=numbered("score s# per seat: 0", 300)
    ),
    "few subsets, each large": after_a_card(
        "ask 0 to take", declaring=f"{SHOE}action take(898 cards in shoe)"
    ),
    "a choice that cannot be completed": after_a_card(
        "let cs = 0 chooses any from shoe such that count of cs = 999", declaring=SHOE
    ),
    "long lists on every card": SMALL
    + SHOE
    + numbered("var v# per card: list of Number = [1 to 2000]", 90),
    "a long label on many moves": SMALL
    + f'action a(x in 1 to 140, y in 1 to 140) "{"x" * 800_000}"',
}


@needs_caps
def test_other_ways_to_exhaust_the_host_meet_a_limit(tmp_path):
    paths = [tmp_path / f"{case}.rules" for case in SLY]
    for path in paths:
        path.write_text(SLY[path.stem])
    found = dict(zip(SLY, under_the_cap(*paths), strict=True))
    assert {case: found[case]["code"] for case in SLY} == dict.fromkeys(SLY, "limit")


@needs_caps
def test_a_long_save_of_a_large_state_cannot_exhaust_memory(tmp_path):
    """The first is restored and then rolled back after a fault. The second is too long."""
    rules = """
var n: Number
action fail: n = 1 / n
action go
replace step play_game:
  repeat until game_over: ask 0 to fail or go
"""
    save = json.loads(
        small(SHOE + numbered("var v# per card: Number", 100) + rules).new_game().save()
    )
    paths = {count: tmp_path / f"{count}.json" for count in (150_000, 600_000)}
    for count, path in paths.items():
        path.write_text(sealed(save | {"moves": ["go"] * count}))
    fault, too_long = under_the_cap(*paths.values())
    assert (fault["code"], fault["intact"]) == ("zero", True)
    assert "'replay_work'" in too_long["message"]


def test_the_manual_lists_every_limit_with_its_default():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", page, re.MULTILINE)
    assert {name: int(value.replace(",", "")) for name, value in rows} == attrs.asdict(Limits())


EXERCISE = """
define twice(x) = 2 * x
var row: list of Number
var depth: Number
step descend:
  when depth < 5
  add 1 to depth
  descend
  subtract 1 from depth
step exercise after play:
  descend
  say "{depth} deep"
  let pick = 0 chooses one from [1, 2]
  row = 1 to twice(taken[0])
  for item in row: taken[1] = random of row
"""


@pytest.mark.parametrize("limit", attrs.fields_dict(Limits))
def test_each_limit_can_be_set_and_is_named_when_passed(limit, tmp_path):
    (tmp_path / "base.rules").write_text(SMALL + EXERCISE)
    (tmp_path / "game.rules").write_text('game mine "Mine"\nextends ./base\n')

    def play(**limits):
        loader = cr.Loader(folder=tmp_path, **limits)
        game = loader.restore(advanced(loader.load("game.rules").new_game(1), 8).save())
        return game, [*game.view(0).faults, *(e.text for e in game.log(0) if e.kind == "fault")]

    try:
        _, faults = play(**{limit: 1})
        assert limit in ("text_length", "log_work")
    except cr.RulesError as failure:
        assert failure.diagnostics[0].code == "limit"
        faults = [str(failure)]
    assert f"(the limit '{limit}' is 1)" in faults[0]
    game, faults = play(**{limit: 2 * getattr(Limits(), limit)})
    assert game.is_over and not faults


def test_a_limit_can_be_raised():
    text = f"{SMALL}deck shoe: 200 pack\nzone box: seen by all, holds shoe\n"
    with refused("limit", "'cards'"):
        cr.loads(text)
    game = cr.Loader(cards=1300).loads(text).new_game()
    assert len(game.view(0).to_dict()["zones"]["box"]) == 1200


def test_work_is_counted_afresh_at_each_decision():
    text = after_a_card("repeat 20 times: n = random of [1, 2]")
    again = """
replace step play_game:
  repeat 200 times:
    move all_cards to hand[0]
    ask 0 to play
"""
    assert advanced(cr.Loader(work=1000).loads(text + again).new_game(1), 200).is_over


def test_raising_the_limits_does_not_overflow_the_stack():
    loader, before = cr.Loader(nesting=10**6, call_depth=10**6), sys.getrecursionlimit()
    with refused("limit"):
        loader.loads(f"{SMALL}define deep = {'(' * 900}1{')' * 900}")
    with refused("limit"):
        advanced(loader.loads(HOSTILE["a trigger that triggers itself"][0]).new_game(), 1)
    assert sys.getrecursionlimit() == before


# Between them these strain every call that a host makes.
EVERY_CALL = [
    "a table for every value of a counter",
    "a slow test of a choice",
    "ids for sets of sets",
    "the id of a huge set",
    "moves with long names",
    "a wall of text on every card",
    "a slow order for a zone",
    "a wall of text, said often",
    "a wall of text in a prompt",
    "a hidden pack, shuffled and shown",
    "long lists, compared for ever",
]


@needs_caps
@pytest.mark.parametrize("case", hostile.FILES if EFFORT > 1 else EVERY_CALL)
def test_every_call_on_a_hostile_file_ends_within_the_caps(case, tmp_path):
    (tmp_path / "hostile.rules").write_text(hostile.FILES[case])
    ends = hostile.under_the_cap(tmp_path / "hostile.rules")["ends"]
    assert all("(the limit '" in end for end in ends.values()), ends
