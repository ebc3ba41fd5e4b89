"""Moves by a player who is not the actor."""

import pickle

import pytest

import chimera_rules as cr
from chimera_rules.analysis import RandomBot

RULES = """
game boasting
extends whist
var boasted per seat "Boasted": yes or no, until new_deal
action boast(suit in Suit) at any time: boasted[seat] = yes
rule once on boast "You have boasted.": must not boasted[seat]
rule ace on boast "Boast of an ace that you hold.":
  must some c in hand[seat] has c.rank = ace and c.suit = suit
"""


@pytest.fixture(scope="module")
def rules():
    return cr.loads(RULES, deals=1)


@pytest.fixture
def game(rules):
    return rules.new_game(3, given="hand[2] = [AS, 2C, 3C, 4C, 5C, 6C, 7C, 8C, 9C, TC, JC, QC, KC]")


def test_another_player_moves_and_the_actor_is_still_to_move(game):
    (move,) = game.actions_for(2)
    assert (game.actor, move, move.name, move.seat) == (0, "2: boast spades", "boast", 2)
    legal = game.legal_actions()
    game.apply_for(2, "Boast spades")
    assert (game.actor, game.legal_actions(), game.actions_for(2)) == (0, legal, ())
    assert game.history == ("2: boast spades",)
    assert "Seat 2: boast spades" in map(str, game.log(None))


def test_nobody_boasts_while_chance_is_asked(rules):
    game = rules.new_game(3, manual_chance=True)
    assert not game.offer(cr.REFEREE)["refusals"]
    assert game.why_not("boast spades").startswith("The move now is to")


def test_refusals_say_why(game):
    assert game.why_not_for(2, "boast hearts") == "Boast of an ace that you hold."
    assert game.why_not_for(2, "play AS") == "It is not your turn."
    assert game.why_not_for(1, "2: boast spades") == "That is not your seat."
    assert game.why_not_for(0, game.legal_actions()[0]) is None
    for nobody in (None, cr.REFEREE, 4, "2"):
        with pytest.raises(cr.RulesError):
            game.actions_for(nobody)


def test_the_actor_cannot_type_a_move_for_another_or_learn_whether_it_is_legal(game):
    assert game.why_not("2: boast spades") == game.why_not("2: boast hearts") is not None
    assert game.why_not_for(0, "2: boast spades") == game.why_not_for(0, "2: boast hearts")


def test_it_is_saved_copied_replayed_and_undone(game, rules):
    before = game.view(cr.REFEREE)
    replayed = game.clone()
    game.apply_for(2, "boast spades")
    game.apply(game.legal_actions()[0])
    for move in game.history:
        replayed.apply(move)
    for other in (cr.restore(game.save()), pickle.loads(pickle.dumps(game)), replayed):
        assert (other.history, other.view(cr.REFEREE)) == (game.history, game.view(cr.REFEREE))
    game.undo()
    game.undo()
    assert game.view(cr.REFEREE) == before


def test_a_resample_holds_to_what_the_move_revealed(rules):
    game = rules.new_game(3)
    player, move = next((p, x) for p in (1, 2, 3) for x in game.actions_for(p))
    game.apply_for(player, move)
    ace = "A" + move.args[0][0].upper()
    for seed in range(20):
        zones = game.resample(0, seed).view(cr.REFEREE).to_dict()["zones"]
        assert ace in [card["name"] for card in zones[f"hand[{player}]"]]


def test_a_program_that_knows_only_the_actor_plays_to_the_end(game):
    bot = RandomBot(seed=0)
    while not game.is_over:
        game.apply(str(bot(game)))
    assert game.actions_for(2) == ()
    assert game.why_not_for(2, "boast spades") == "The game is over."
