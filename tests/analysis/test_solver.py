"""The bot in a game for one that hides nothing."""

import pytest

from chimera_rules.analysis import SearchBot
from chimera_rules.analysis.solver import Solver
from chimera_rules.table.bots import hint
from tests.analysis.games import tiny
from tests.support import load

# Three jugs hold 8, 5 and 3. To share out the water evenly takes seven pourings.
JUGS = """
define room = [8, 5, 3]
var water per 1 to 3: Number
action pour(a in 1 to 3, b in 1 to 3):
  let amount = lowest of n for n in [water[a], room[b] - water[b]]
  water[a] = water[a] - amount
  water[b] = water[b] + amount
rule another on pour "Pour into another jug.": must a != b
action resign rarely: end game
define is_shared = water[1] = 4 and water[2] = WANTED
step play_game:
  water[1] = 8
  repeat until is_shared: ask 0 to pour or resign
replace define winners = [0] if is_shared else []
"""


def jugs(wanted=4, more=""):
    return tiny(JUGS.replace("WANTED", str(wanted)) + more, players=1).new_game(0)


def played(game, bot, most):
    while not game.is_over and len(game.history) < most:
        game.apply(bot(game))
    return game


def test_it_solves_a_puzzle_that_has_no_score_and_that_it_has_not_learnt():
    assert played(jugs(), SearchBot(playouts=2, seed=0), most=8).winners == (0,)


def test_it_resigns_when_it_has_tried_everything():
    assert list(played(jugs(wanted=5), SearchBot(playouts=2, seed=0), most=8).history) == ["resign"]


@pytest.mark.parametrize(
    "more",
    [
        "step spill after pour: water[3] = random of [water[3], water[3]]",
        "deck pack: standard_52\nzone stock: pile, seen by nobody, holds pack\n"
        "step mix before play_game: shuffle stock",
        "replace define winners = [0]",
    ],
    ids=["chance", "hidden cards", "no win to earn"],
)
def test_any_other_game_is_left_to_playouts(more):
    text = JUGS.replace("WANTED", "4")
    text = text.partition("replace define")[0] if more.startswith("replace") else text
    assert Solver(100, 60).step(tiny(text + more, players=1).new_game(0)) is None


def test_it_wins_at_freecell_without_wandering():
    game = played(load("freecell").new_game(8), SearchBot(playouts=10, seed=0), most=150)
    assert game.winners == (0,)


def test_it_finds_a_new_line_after_a_move_that_it_did_not_plan():
    game, bot = jugs(), SearchBot(playouts=2, seed=0)
    game.apply(next(move for move in ("pour 1 2", "pour 1 3") if move != bot(game)))
    assert played(game, bot, most=9).winners == (0,)


def test_advice_starts_with_the_line_and_its_points():
    game = jugs(
        more="score prize per seat\nstep pay after pour:\n  if is_shared: score 7 for 0 as prize"
    )
    bot = SearchBot(playouts=10, seed=0)
    advice = bot.advice(game)
    assert advice[0] == (bot(game), 7) and len({move for move, _ in advice}) == 3


def test_following_the_hints_wins():
    game = jugs()
    assert played(game, lambda game: hint(game).moves[0][0], 8).winners
