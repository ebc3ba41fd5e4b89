"""Drives a trick game through the public API, for tests that hold their own copy of the rules."""

import random

import chimera_rules as cr
from tests.support import EFFORT

SEEDS = range(25 * EFFORT)
SUITS = {"clubs": "C", "diamonds": "D", "hearts": "H", "spades": "S"}
ACE_TEN_POINTS = {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}


def cards(game, zone, viewer=cr.REFEREE):
    return [card["name"] for card in game.view(viewer).to_dict()["zones"][zone]]


def variable(game, name, viewer=cr.REFEREE):
    return game.view(viewer).to_dict()["vars"].get(name)


def hands(game):
    return [cards(game, f"hand[{seat}]") for seat in range(game.rules.players)]


def best_of(trick, trump, order):
    """The winning card's place in the trick. `order(suit)` gives the ranks from low to high."""
    suit = trump if any(card[1] == trump for card in trick) else trick[0][1]
    places = [place for place, card in enumerate(trick) if card[1] == suit]
    return max(places, key=lambda place: order(suit).index(trick[place][0]))


def following(hand, trick):
    return [card for card in hand if trick and card[1] == trick[0][1]] or hand


class Table:
    """One seeded game, in which every move is chosen at random."""

    def __init__(self, rules, seed):
        self.game = rules.new_game(seed=seed)
        self.players = rules.players
        self.random = random.Random(seed)

    def move(self):
        action = self.random.choice(self.game.legal_actions())
        self.game.apply(action)
        return action

    def skip_to_play(self):
        while self.game.legal_actions()[0].name != "play":
            self.move()

    def play_trick(self, held, leader, trump, order, allowed):
        """Checks each turn against `allowed(hand, trick)`, and gives the winner and the cards."""
        trick = []
        for turn in range(self.players):
            seat = (leader + turn) % self.players
            assert self.game.seat == seat
            expected = sorted({f"play {card}" for card in allowed(held[seat], trick)})
            assert sorted(map(str, self.game.legal_actions())) == expected, (held[seat], trick)
            trick.append(str(self.move()).removeprefix("play "))
            held[seat].remove(trick[-1])
        return (leader + best_of(trick, trump, order)) % self.players, trick
