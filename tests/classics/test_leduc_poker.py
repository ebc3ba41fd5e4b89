"""Leduc poker's whole tree, and std/betting, against OpenSpiel."""

import json
import math
import random
from fractions import Fraction

import pyspiel
import pytest

import chimera_rules as cr

# OpenSpiel numbers its cards from the lowest, and has one word for check and call.
CARDS = ["JH", "JS", "QH", "QS", "KH", "KS", "AH", "AS"]
MOVES = {"fold": 0, "check": 1, "call": 1, "bet": 2, "raise": 2}

THREE_HANDED = """
game three_handed "Leduc for three"
extends leduc_poker
replace option players: 3
replace deck pack: standard_52 where rank >= jack and suit in [hearts, spades]
"""


def their_move(game, action):
    return CARDS.index(action.args[0]) if game.actor == cr.CHANCE else MOVES[action.name]


def assert_same_decision(game, state):
    assert game.actor == (cr.CHANCE if state.is_chance_node() else state.current_player())
    assert sorted(their_move(game, a) for a in game.legal_actions()) == state.legal_actions()


def walk(game, state, chance=Fraction(1)):
    """Every position, with OpenSpiel's, and how likely it is under random play."""
    yield game, state, chance
    actions = game.legal_actions()
    for action in actions:
        child = game.clone()
        child.apply(action)
        odds = action.probability if game.actor == cr.CHANCE else Fraction(1, len(actions))
        yield from walk(child, state.child(their_move(game, action)), chance * odds)


@pytest.fixture(scope="module")
def tree():
    game = cr.load("leduc_poker").new_game(manual_chance=True)
    return list(walk(game, pyspiel.load_game("leduc_poker").new_initial_state()))


def test_there_are_5520_endings_whose_probabilities_sum_to_one(tree):
    chances = [chance for game, _, chance in tree if game.is_over]
    assert len(chances) == 5520
    assert sum(chances) == 1


def test_turns_moves_odds_and_payoffs_are_openspiels(tree):
    for game, state, _ in tree:
        assert game.is_over == state.is_terminal()
        if game.is_over:
            assert list(game.scores) == state.returns()
            continue
        assert_same_decision(game, state)
        if game.actor == cr.CHANCE:
            odds = {their_move(game, a): float(a.probability) for a in game.legal_actions()}
            assert odds == pytest.approx(dict(state.chance_outcomes()))


def test_there_are_936_information_sets_and_they_are_openspiels(tree):
    found = set()
    for game, state, _ in tree:
        if game.actor in (0, 1):
            log = json.dumps([event.to_dict() for event in game.log(game.actor)])
            view = json.dumps(game.view(game.actor).to_dict())
            found.add((game.actor, log, view, state.information_state_string()))
    assert len({(actor, log) for actor, log, _, _ in found}) == 936
    assert len({(actor, theirs) for actor, _, _, theirs in found}) == 936
    assert len(found) == 936


def test_there_are_936_information_states_and_they_are_openspiels(tree):
    found = {
        (game.information_state(game.actor), state.information_state_string())
        for game, state, _ in tree
        if game.actor in (0, 1)
    }
    assert len(found) == len(dict(found)) == len(set(dict(found).values())) == 936


def test_three_handed_betting_is_openspiels_but_for_odd_chips():
    rules, theirs = cr.loads(THREE_HANDED), pyspiel.load_game("leduc_poker", {"players": 3})
    choose, odd_pots = random.Random(0).choice, 0
    for _ in range(1000):
        game, state = rules.new_game(manual_chance=True), theirs.new_initial_state()
        while not game.is_over:
            assert_same_decision(game, state)
            action = choose(game.legal_actions())
            state.apply_action(their_move(game, action))
            game.apply(action)
        assert state.is_terminal()
        expected = state.returns()
        if halves := [seat for seat, chips in enumerate(expected) if chips % 1]:
            odd_pots += 1
            expected = [math.floor(chips) for chips in expected]
            expected[halves[0]] += 1
        assert list(game.scores) == expected
    assert odd_pots
