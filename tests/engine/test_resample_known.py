"""A resample leaves a card where it is for as long as the player can be sure of its place."""

from collections import Counter, defaultdict
from itertools import islice

import pytest

from tests.engine.support import small, zones
from tests.support import EFFORT, SAMPLE, load, play_out


class CardCounter:
    """The cards that each zone must hold, worked out from one player's log and views alone."""

    def __init__(self, name, player):
        self.name, self.player = name, player
        self.known, self.sizes = defaultdict(Counter), Counter()
        self.read, self.shown, self.upcard = 0, [], None

    def follow(self, game):
        log = game.log(self.player)
        for event in (each.to_dict() for each in log[self.read :]):
            if event["kind"] == "move" and self.sizes:
                self.move(event["cards"], event["source"], event["target"])
            elif event["kind"] == "show" and len(event["zones"]) == 1:
                self.known[event["zones"][0]] |= Counter(filter(None, event["cards"]))
            self.shown = event["cards"] if event["kind"] == "show" else []
        seen = zones(game, self.player)
        sizes = Counter({zone: len(cards) for zone, cards in seen.items()})
        # A new deal gathers the cards without a line in the log.
        if sizes != self.sizes or any("deal_number" in str(each) for each in log[self.read :]):
            self.known.clear()
        self.read, self.sizes = len(log), sizes
        for zone, cards in seen.items():
            self.known[zone] |= Counter(filter(None, cards))

    def move(self, cards, source, target):
        # What a player of these two games knows from their rules.
        if self.name == "go_fish" and self.shown and source.startswith("hand"):
            cards = self.shown
        self.upcard = cards[0] if source == "turnup" else self.upcard
        kept = Counter([self.upcard] if (self.name, target) == ("euchre", "buried") else [])
        named, unnamed = Counter(filter(None, cards)), cards.count(None)
        left = self.known[source] - named
        self.sizes[target] += len(cards)
        self.known[target] += named
        if source:
            self.sizes[source] -= len(cards)
            if self.sizes[source] == 0:
                self.known[target] += left
            self.known[source] = left - Counter(dict.fromkeys(left, unnamed)) | left & kept

    def misplaced(self, game):
        held = zones(game)
        return {
            z: lost for z, cards in self.known.items() if (lost := cards - Counter(held.get(z)))
        }

    def out_of_sight(self, game):
        seen = zones(game, self.player)
        return sum((self.known[zone] - Counter(cards)).total() for zone, cards in seen.items())


def survey(name, seeds, moves=120, every=5):
    """How many resamples had a known card out of sight, and those that moved one."""
    tested, wrong = 0, []
    for seed in seeds:
        rules = load(name)
        counter = CardCounter(name, seed % rules.players)
        for number, game in enumerate(islice(play_out(rules.new_game(seed), seed), moves)):
            counter.follow(game)
            assert not counter.misplaced(game), f"The test has misread seed {seed}, move {number}."
            if number % every == seed % every:
                tested += bool(counter.out_of_sight(game))
                if lost := counter.misplaced(game.resample(counter.player, number)):
                    wrong.append((seed, number, lost))
    return tested, wrong


@pytest.mark.parametrize("name", sorted({*SAMPLE, "go_fish", "euchre", "hearts", "gin_rummy"}))
def test_no_resample_moves_a_card_whose_place_the_player_knows(name):
    tested, wrong = survey(name, range(2 * EFFORT))
    assert not wrong
    assert tested >= 5 or name not in ("go_fish", "euchre", "hearts")


def places(game, card, player=0, samples=60):
    """The zones in which resamples put the card."""
    held = (zones(game.resample(player, seed)) for seed in range(samples))
    return {zone for deal in held for zone, cards in deal.items() if card in cards}


@pytest.mark.parametrize(("may", "expected"), [(False, []), (True, ["buried"])])
def test_the_upcard_stays_with_the_dealer_unless_it_may_be_discarded(may, expected):
    game = load("euchre", may_discard_upcard=may).new_game(1)
    [upcard] = zones(game)["turnup"]
    game.apply(next(move for move in game.legal_actions() if move.name == "call"))
    game.apply(next(move for move in game.legal_actions() if move.args != (upcard,)))
    assert places(game, upcard) == {"hand[3]", *expected}


def after(lines, declaring="", moves=()):
    """Seat 0 is shown seat 1's king of hearts, and then the lines run."""
    body = "".join(f"  {line}\n" for line in ["show KH to 0", *lines, "ask 0 to wait"])
    rules = small(
        "replace deck pack: standard_52 where rank >= 10 and suit in [hearts, spades]\n"
        f"zone box: seen by nobody\naction wait\n{declaring}\nreplace step play_game:\n"
        "  move [AS, AH] to hand[0]\n  move KH to hand[1]\n  shuffle stock\n"
        f"  move 3 cards from stock to hand[1]\n{body}"
    )
    game = rules.new_game(1)
    for move in moves:
        legal = game.legal_actions()
        game.apply(move or next(each for each in legal if "KH" not in str(each)))
    return game


PUT = "action put(card in hand[seat]): move card to box\n"
STAYS, GOES, EITHER = {"hand[1]"}, {"box"}, {"hand[1]", "box"}
CASES = {
    "named by the rules": (GOES, ["move KH to box"]),
    "all of its rank": (GOES, ["move (each c in hand[1] where c.rank = king) to box"]),
    "all of another rank": (STAYS, ["move (each c in hand[1] where c.rank != king) to box"]),
    "named by an open variable": (
        GOES,
        ["marked = KH", "move marked to box"],
        "var marked: Card or none",
    ),
    "barred by a rule": (
        STAYS,
        ["ask 1 to put"],
        PUT + 'rule keep on put "Keep it.": must card != KH',
        [None],
    ),
    "left out of a choice": (
        STAYS,
        ["let c = 1 chooses 1 from hand[1] - [KH]", "move c to box"],
        "",
        [None],
    ),
    "a free choice": (EITHER, ["ask 1 to put"], PUT, [None]),
    "a free choice that took it": (EITHER, ["ask 1 to put"], PUT, ["put KH"]),
    "a card at random": (EITHER, ["move random of hand[1] to box"]),
    "the highest card, with both aces in sight": (
        GOES,
        ["move (highest c in hand[1] by c.rank) to box"],
    ),
    "depending on a hidden card": (EITHER, ["move (KS if KS in hand[1] else KH) to box"]),
    "a choice kept for a later move": (
        EITHER,
        ["ask 1 to mark", "ask 0 to wait", "move marked to box"],
        "var marked: Card or none, seen by 1\naction mark(card in hand[seat]): marked = card",
        [None, "wait"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_known_card_is_followed_only_while_its_place_is_certain(case):
    expected, *rules = CASES[case]
    assert places(after(*rules), "KH") == expected


def test_a_random_card_that_is_shown_and_then_moved_is_followed():
    game = after(["let c = random of hand[1]", "show c", "move c to box"])
    [taken] = zones(game)["box"]
    assert places(game, taken) == GOES
    assert places(game, "KH") == (GOES if taken == "KH" else STAYS)


def test_a_card_put_on_a_pile_is_followed_into_the_hand_that_draws_it():
    game = after(["move AS to stock", "move top of stock to hand[1]"])
    assert places(game, "AS") == STAYS
