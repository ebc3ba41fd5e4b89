"""Keys, against all that the public API has shown a player along the way."""

import json
import pickle

import pytest

import chimera_rules as cr
from tests.engine.support import SMALL, advanced, python, refused, small, table, viewers
from tests.support import load

ROUND = """
action wait
replace step play_game:
  shuffle stock
  move 1 card from stock to hand[1]
"""
# Each tells player 0 something that is in no event, and that is out of sight by the end.
TOLD_OUTSIDE_THE_LOG = {
    "a variable with no label": "var hint: Suit or none"
    + ROUND
    + "  hint = (first of hand[1]).suit\n  ask 1 to wait\n  hint = none\n  ask 0 to wait",
    "a display": 'display hint "Hint": count of (each c in hand[1] where c.rank = ace)'
    + ROUND
    + "  ask 1 to wait\n  move all of hand[1] to stock\n  ask 0 to wait",
    "a back": "replace define back of card = card.suit"
    + ROUND
    + "  ask 1 to wait\n  move all of hand[1] to stock\n  shuffle stock\n  ask 0 to wait",
    "an offer": 'action call\nrule red on call "No.": must (first of hand[1]).suit = hearts'
    + ROUND
    + "  ask 0 to wait or call\n  ask 0 to wait",
    "a prompt": ROUND
    + '  ask 0 to wait "It is {(first of hand[1]).rank}."\n  ask 1 to wait\n  ask 0 to wait',
    "their own pick of a hidden card": "action point(card in stock)"
    + ROUND
    + "  ask 0 to point\n  ask 1 to wait",
}


def walk(game, player, seen=()):
    """Every position of a tree, with what the player has been shown and has done."""
    offered = [] if player is None else [move.to_dict() for move in game.actions_for(player)]
    now = json.dumps([table(game, player), offered, [e.to_dict() for e in game.log(player)]])
    yield game, (*seen, now)
    for move in game.legal_actions():
        child = game.clone()
        child.apply(move)
        own = str(move) if game.actor == player else None
        yield from walk(child, player, seen if game.actor == cr.CHANCE else (*seen, now, own))


def assert_same_partition(positions, player):
    pairs = {(game.information_state(player), seen) for game, seen in positions}
    assert len(pairs) == len({key for key, _ in pairs}) == len({seen for _, seen in pairs})


@pytest.mark.parametrize("player", [0, 1, None])
def test_keys_are_equal_exactly_when_all_that_was_seen_is(player):
    rules = small("replace deck pack: standard_52 where rank >= king and suit in [hearts, spades]")
    positions = list(walk(rules.new_game(manual_chance=True), player))
    assert_same_partition(positions, player)


@pytest.mark.parametrize("changes", TOLD_OUTSIDE_THE_LOG.values(), ids=TOLD_OUTSIDE_THE_LOG)
def test_a_key_recalls_what_the_log_leaves_out(changes):
    positions = list(walk(small(changes).new_game(manual_chance=True), 0))
    assert_same_partition(positions, 0)
    ends = [(game.information_state(0), seen[-1]) for game, seen in positions if game.is_over]
    assert len(set(ends)) > len({last for _, last in ends})


def test_a_secret_move_changes_only_its_makers_key():
    one, other = (load("goofspiel").new_game(1) for _ in range(2))
    one.apply(one.legal_actions()[0])
    other.apply(other.legal_actions()[1])
    same = [one.information_state(v) == other.information_state(v) for v in viewers(one)]
    assert same == [False, True, True, False]


def test_the_order_of_a_shuffled_pile_is_not_shown_before_it_is_asked_for():
    """Naming the top card swaps it there, which must not show where it came from."""
    rules = small("replace define back of card = card.suit" + ROUND + "  ask 0 to wait")
    keys = set()
    for card in ("QS", "KS", "AS"):
        game = rules.new_game(manual_chance=True)
        game.apply(f"chance {card}")
        keys.add(game.information_state(0))
    assert len(keys) == 1


def test_a_key_is_the_same_in_every_process_and_however_it_is_reached():
    game = load("doppelkopf").new_game(3)
    for seed in range(12):
        advanced(game, 1, seed).information_state(0)
    program = (
        "import sys, chimera_rules as cr; print(cr.restore(sys.stdin.read()).information_state(0))"
    )
    key = game.information_state(0)
    assert python("-c", program, stdin=game.save(), PYTHONHASHSEED="1").strip() == key
    advanced(game, 1).information_state(0)
    game.undo()
    assert game.information_state(0) == key


def test_a_resample_goes_on_with_the_same_keys_as_a_real_game():
    game = small().new_game(given="hand[0] = [QH, AS], hand[1] = [KH, KS]")
    game.apply("play QH")
    twins = [game, game.resample(1, 0), pickle.loads(pickle.dumps(game.resample(1, 0)))]
    for twin in twins:
        twin.apply("play KH")
    assert len({twin.information_state(1) for twin in twins}) == 1


def test_in_a_resample_the_others_know_nothing_of_their_true_cards():
    games = [
        small().new_game(given=f"hand[0] = [QH, AS], hand[1] = {hand}")
        for hand in ("[KH, KS]", "[AH, QS]")
    ]
    assert len({game.information_state(1) for game in games}) == 2
    assert len({game.resample(0, 5).information_state(1) for game in games}) == 1


def test_a_past_that_is_too_long_to_follow_gives_no_key():
    with refused("limit", "log_work"):
        cr.Loader(log_work=50).loads(SMALL).new_game(0).information_state(0)
    with refused("bad-argument"):
        small().new_game().information_state(2)
