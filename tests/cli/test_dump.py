"""The command dump."""

import ast

import pytest

from tests.support import SAMPLE
from tests.test_docs import ROOT, blocks

STAGES = ["syntax", "linked", "checked", "ir", "python"]
GAME = """game mine
extends whist
option bonus: 0 to 9 = 3
var pot: Number
# A stake for each deal.
step ante after deal: add bonus * 7 to pot
replace define hand_size = 5
"""


@pytest.mark.parametrize(
    ("stage", "lines"),
    [
        ("syntax", ["Comment '# A stake for each deal.' @5:1", "name='ante' @6:1"]),
        ("linked", ["mine.rules:7:9, which changes classics/whist.rules:", "step ante  # "]),
        ("checked", ["var pot: Number", "mul(option<'bonus'>(), 7)"]),
        ("ir", ["option bonus = 6", "pot + 42", "head(order of stock, 5)", "# point 2 saves"]),
    ],
)
def test_each_stage_shows_its_own_work(cli, rules_file, stage, lines):
    run = cli("dump", rules_file(GAME), "--stage", stage, "-o", "bonus=6")
    assert run.status == 0
    assert [line for line in lines if line not in run.out] == []


@pytest.mark.parametrize("name", SAMPLE)
def test_a_bundled_game_can_be_printed_at_every_stage(cli, name):
    runs = [cli("dump", name, "--stage", stage) for stage in STAGES]
    assert all(run.status == 0 and run.out for run in runs)
    assert ast.parse(runs[-1].out).body


@pytest.mark.parametrize("stage", STAGES)
def test_a_broken_file_gives_its_error_and_what_could_be_read(cli, rules_file, stage):
    run = cli("dump", rules_file(GAME + "var = 3\n"), "--stage", stage)
    assert run.status == 1 and "mine.rules:8" in run.err
    assert ("ante" in run.out) == (stage in ("syntax", "linked"))


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (kind.removeprefix("dump="), text)
        for kind, _, text in blocks(ROOT / "CONTRIBUTING.md", "text")
    ],
)
def test_the_lines_that_contributors_are_shown_are_real(cli, arguments, text):
    out = cli("dump", *arguments.split()).out
    pieces = [piece.strip() for line in text.splitlines() for piece in line.split("...")]
    assert [piece for piece in pieces if piece not in out] == []
