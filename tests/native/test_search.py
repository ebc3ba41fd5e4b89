"""A native search adds up the same sums as Python's, to the last bit."""

from collections import Counter
from itertools import islice

import pytest

import chimera_rules as cr
from chimera_rules.analysis import SearchBot
from chimera_rules.analysis.playouts import Playouts
from chimera_rules.analysis.policy import shelf
from chimera_rules.analysis.suppositions import Suppositions
from chimera_rules.analysis.utility import utility_of
from chimera_rules.engine import inspect
from chimera_rules.engine.inspect import Allowance, Question, searching
from tests.analysis.games import tiny
from tests.native.generator import random_game
from tests.support import EFFORT, EVERY_GAME, GAMES, load, play_out

# These have secret bids, secret sides, hints on the backs of cards, and bets.
UNLIKE = ["hyperchimera42", "doppelkopf", "hanabi", "texas_holdem"]
DIVE = """
var low: Number
action dive:
  low = low - 9223372036854775807
  score 1 for 0 as points
action stay
score points per seat
step play_game: ask 0 to stay or dive
"""


def assert_same_sums(on, game, deals, *, learnt=True):
    library = on("c", inspect.accelerator(game).library)
    weights, utility = shelf.find(game.rules).weights, utility_of(game.rules)
    policy = shelf.policy_for(game, weights) if learnt else None
    utility = utility.when_learnt(weights.scale) if policy else utility
    sides = inspect.program(game).sides[: game.rules.players]
    prices = utility.together, utility.weight, utility.prize, utility.toll, utility.least_moves
    choices = {game.actor: inspect.landmarks(game.legal_actions())}
    for player in set(range(game.rules.players)) - {game.actor}:
        if moves := game.actions_for(player):
            choices[player] = [None, *inspect.landmarks(moves)[:2]]
            break
    for player, moves in choices.items():
        supposed = Suppositions(game, player, policy, 0.3 * learnt)
        question = Question(moves, player, sides, *prices, supposed.guide)
        python = Playouts(question, utility, policy, supposed.likely, lambda: True)
        tried = [*range(len(moves))][-3:]
        with searching(library, question, supposed.redeal, supposed.likely_state) as native:
            for seeds, most in ((range(deals), 10**6), ([2**64 - 1, 7], 2 * len(tried) - 1)):
                ours, theirs = Allowance(most, 10**12), Allowance(most, 10**12)
                assert python.compare(tried, seeds, ours) == native.compare(tried, seeds, theirs)
                assert ours == theirs
                assert ours.playouts < most


def positions(game, seed, step, count):
    played = islice(play_out(game, seed), 1, None, step)
    return islice((x for x in played if x.actor not in (None, cr.CHANCE)), count)


@pytest.mark.parametrize("name", GAMES if EVERY_GAME else UNLIKE)
@pytest.mark.parametrize("learnt", [False, True], ids=["trees", "policy"])
def test_in_a_bundled_game(on, name, learnt):
    for seed in range(EFFORT):
        for game in positions(load(name).new_game(seed), seed, 7, 3):
            assert_same_sums(on, game, 1 if learnt else 8, learnt=learnt)


def test_under_manual_chance(on):
    for game in positions(load("hyperchimera42").new_game(1, manual_chance=True), 1, 9, 2):
        assert_same_sums(on, game, 4)


@pytest.mark.parametrize("seed", range(0, 4 * EFFORT, 2))
def test_in_a_random_program(on, seed):
    game, compared = cr.loads(random_game(seed)).new_game(seed), 0
    try:
        for _ in positions(game, seed, 5, 2):
            assert_same_sums(on, game, 4)
            compared += 1
    except (cr.RulesError, inspect.Unsupported):
        if not compared:
            pytest.skip("These rules fault at once, or only Python can search them.")


@pytest.mark.parametrize("playouts", [None, 30, 1500] if EVERY_GAME else [None, 30])
def test_the_bot_makes_the_same_moves(on, playouts):
    def moves():
        game, bot = load("hyperchimera42").new_game(3), SearchBot(playouts=playouts, seed=5)
        return [bot(now) for now in positions(game, 3, 11, 3 if playouts == 30 else 1)]

    assert on("c", moves) == on("python", moves)


def test_a_search_that_only_python_can_finish_is_done_there(on):
    """The lowest numbers are beyond the runtime, and the better move leads through one."""
    rules = tiny(DIVE)
    game = rules.new_game(1)
    assert on("c", SearchBot(playouts=20, seed=1), game) == "dive"
    assert on("c", inspect.accelerator(game).library)


def test_a_long_search_does_not_go_round_in_circles_at_patience(on):
    """Taking a card home and back again, over and over, gains nothing."""
    game, bot = load("klondike", draw=1).new_game(14), SearchBot(playouts=800, seed=1)
    while len(game.history) < 45:
        game.apply(on("c", bot, game))
    assert max(Counter(move for move in game.history if move.name != "draw").values()) < 3
