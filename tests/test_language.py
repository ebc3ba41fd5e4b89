"""Runs the programs in tests/language/FEATURE/. Files that start with _ are their parts.

A program is loaded, its examples are run, and it is played with seed 0. Its comments say what
else to expect. On the line at fault, in the program or in one of its parts:

    # error CODE: words       loading gives this error, and no unmarked one
    # fault CODE: words       it loads, and an example or the game stops here

On a line of their own:

    # with: _part, _other     overlays
    # options: a=1, b=no      options
    # limits: work=100        limits
    # moves: a, b             the moves to make; otherwise the first legal one, to the end
    # VIEWER sees PATH: JSON  part of the view after those moves, such as zones.hand[0].name
    # VIEWER reads: line      a line of the log, in order
    # VIEWER never reads: x   words that are in no line of the log
    # refused MOVE: reason    what why_not says
"""

import json
import re
from itertools import islice
from pathlib import Path

import pytest

import chimera_rules as cr
from chimera_rules.engine.build import Build
from chimera_rules.engine.game import Ruleset
from chimera_rules.verify.examples import run_examples
from tests.support import broken_invariants

FOLDER = Path(__file__).parent / "language"
PROGRAMS = sorted(FOLDER.glob("*/[!_]*.rules"))
VIEWER = r"(\d|spectator|referee)"


def notes(text, pattern):
    return re.findall(rf"^# {pattern}: (.*)$", text, re.MULTILINE)


def listed(text, word):
    return [item for line in notes(text, word) for item in line.split(", ")]


def viewer(word):
    return int(word) if word.isdigit() else {"spectator": None, "referee": cr.REFEREE}[word]


def marks(path, word):
    parts = re.findall(r"(?<!\w)_\w+", path.read_text(encoding="utf-8"))
    files = {path, *(path.with_name(f"{part}.rules") for part in parts)}
    return sorted(
        (file.name, number, *found)
        for file in filter(Path.exists, files)
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1)
        for found in re.findall(rf"# {word} ([\w-]+): ([^#]*[^#\s])", line)
    )


def assert_marked(diagnostics, expected):
    found = sorted(
        (Path(d.span.source.name).name, d.span.line, d.code, f"{d.title} {d.hint}")
        for d in diagnostics
    )
    assert [each[:3] for each in found] == [mark[:3] for mark in expected], found
    for each, mark in zip(found, expected, strict=True):
        assert mark[3] in each[3]


def load(path, text):
    limits = {k: int(v) for k, v in (item.split("=") for item in listed(text, "limits"))}
    overlays = [path.with_name(f"{name}.rules") for name in listed(text, "with")]
    rules = cr.Loader(folder=FOLDER, **limits)._read(path, overlays, examples=True)
    options = dict(item.split("=") for item in listed(text, "options"))
    return Ruleset(Build(rules, options)), list(run_examples(rules, options))


def play(ruleset, text):
    game = ruleset.new_game(seed=0)
    first_moves = iter(lambda: None if game.is_over else game.legal_actions()[0], None)
    for move in listed(text, "moves") if "# moves:" in text else islice(first_moves, 1000):
        game.apply(move)
    return game


def dig(data, path):
    if not path:
        return data
    if isinstance(data, list):
        return [dig(item, path) for item in data]
    return dig(data.get(path[0], "absent"), path[1:])


def assert_observed(game, text):
    assert not broken_invariants(game)
    for who, path, wanted in notes(text, rf"{VIEWER} sees (\S+)"):
        assert dig(game.view(viewer(who)).to_dict(), path.split(".")) == json.loads(wanted), path
    logs = {}
    for who, line in notes(text, f"{VIEWER} reads"):
        log = [str(event) for event in game.log(viewer(who))]
        assert line in logs.setdefault(who, iter(log)), log
    for who, words in notes(text, f"{VIEWER} never reads"):
        assert not [event for event in game.log(viewer(who)) if words in str(event)]
    for move, reason in notes(text, "refused ([^:]+)"):
        assert game.why_not(move) == reason


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_program(path):
    text = path.read_text(encoding="utf-8")
    errors, faults = marks(path, "error"), marks(path, "fault")
    try:
        ruleset, outcomes = load(path, text)
    except cr.RulesError as failure:
        assert_marked(failure.diagnostics, errors)
        return
    assert not errors, "It loaded."
    assert outcomes or faults or re.search(rf"^# ({VIEWER}|refused) ", text, re.MULTILINE)
    found = [diagnostic for outcome in outcomes for diagnostic in outcome.failure]
    try:
        assert_observed(play(ruleset, text), text)
    except cr.IllegalAction:
        raise
    except cr.RulesError as failure:
        found += failure.diagnostics
    assert_marked(found, faults)
