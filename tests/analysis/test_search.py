"""The search bot: what it aims for, what it may know, and how well it plays."""

from collections import Counter
from itertools import islice

import pytest

import chimera_rules as cr
from chimera_rules.analysis import RandomBot, SearchBot, simulate
from chimera_rules.analysis.utility import utility_of
from tests.analysis.games import FAULTY, tiny
from tests.support import EVERY_GAME, GAMES, SAMPLE, load, play_out

GIFT = """
var gift: Number
action give(n in 1 to 5):
  gift = n
score points per seat: {points}
step play_game:
  ask {seat} to give
  tally
"""


def choice(rules, seed=0, playouts=100):
    return SearchBot(playouts=playouts, seed=seed)(rules.new_game(1))


@pytest.mark.parametrize(
    ("players", "seat", "points", "more", "best"),
    [
        (2, 0, "gift if seat = 0 else 3", "", 5),
        (2, 0, "gift if seat = 1 else 3", "", 1),
        (2, 0, "gift if seat = 0 else 3", "replace define winners = lowest_scorers", 1),
        (4, 0, "gift if seat = 2 else 0", "replace define side of seat = seat mod 2", 5),
        (2, 0, "gift if seat = 1 else 0", "replace define winners = seats if gift > 1 else []", 5),
        (2, 0, "gift if seat = 0 else 0", "replace define winners = [0] if gift = 4 else [1]", 4),
        (
            2,
            2,
            "gift if seat = 1 else 0",
            "replace define seat_count = 3\nreplace define decider of seat = smaller(seat, 1)",
            5,
        ),
    ],
    ids=["own", "rival", "lowest", "partner", "together", "winner is not top scorer", "dummy"],
)
def test_it_plays_for_what_the_rules_reward(players, seat, points, more, best):
    rules = tiny(f"{GIFT.format(points=points, seat=seat)}{more}\n", players)
    assert choice(rules) == f"give {best}"


def test_hearts_is_known_for_a_game_that_the_lowest_score_wins():
    assert utility_of(cr.load("hearts")).weight < 0 < utility_of(cr.load("spades")).weight


KNOCKOUT = """
var stung: Number
action sting(victim in seats):
  stung = victim
score stings per seat: 1 if seat = stung else 0
replace define winners = each s in seats where total of s < 4
step play_game:
  repeat until count of winners = 1:
    ask 0 to sting
    tally
"""


def test_a_knockout_is_not_taken_for_co_operation_while_everyone_is_still_in():
    assert choice(tiny(KNOCKOUT)) == "sting 1"


TRAP = """
var prize: Number
action safe:
  prize = 1
action gamble:
  ask 1 to answer
action answer(n in 1 to 6):
  prize = -3 if n = 6 else 3
score points per seat: prize if seat = 0 else 2
step play_game:
  ask 0 to safe or gamble
  tally
"""


def test_it_expects_the_best_reply_and_not_a_random_one():
    assert choice(tiny(TRAP), playouts=400) == "safe"


HIDING = """
deck pack: standard_52 where suit = spades and rank <= 5
zone hand per seat: seen by owner, holds pack if seat = 0 else []
zone hidden: seen by nobody
var prize: Number
action safe
action gamble:
  ask 0 to hide
  ask 1 to guess
action hide(card in hand[0]) {manner}:
  move card to hidden
action guess(n in 2 to 5):
  prize = -3 if n = (first of hidden).rank else 3
score points per seat: prize if seat = 0 else 0
step play_game:
  ask 0 to safe or gamble
  tally
"""


@pytest.mark.parametrize("manner", ["secretly", ""])
def test_it_does_not_expect_a_rival_to_see_its_hidden_move(manner):
    """A blind guess is wrong three times in four, so the gamble is worth 1.5."""
    assert choice(tiny(HIDING.format(manner=manner)), playouts=1000) == "gamble"


WIDE = """
var total_bid: Number
action bid(a in 1 to 8, b in 1 to 8, c in 1 to 8):
  total_bid = a + b + c
score points per seat: total_bid if seat = 0 else 13
step play_game:
  ask 0 to bid
  tally
"""


def test_it_finds_a_good_move_among_more_than_it_can_try():
    """Of the 512 bids, 20 make 21 or more."""
    rules = tiny(WIDE)
    assert min(sum(choice(rules, seed, 200).args) for seed in range(8)) >= 21


def test_playouts_that_fault_are_skipped():
    assert choice(tiny(FAULTY)).name == "go"
    always = tiny(FAULTY.replace("6 / k", "k / n"))
    assert choice(always).name == "go"


@pytest.mark.parametrize("name", SAMPLE)
def test_its_move_does_not_change_with_cards_it_cannot_see(name):
    positions = (g for g in play_out(load(name).new_game(3)) if len(g.legal_actions()) > 1)
    for game in islice(positions, 1, 15, 12):
        before, player = game.save(), game.actor
        twins = [game, game.resample(player, 1), game.resample(player, 2)]
        assert len({SearchBot(playouts=6, seed=5)(twin) for twin in twins}) == 1
        assert game.save() == before


def test_it_plays_under_manual_chance():
    game, bot = cr.load("leduc_poker").new_game(manual_chance=True), SearchBot(playouts=20, seed=1)
    while not game.is_over:
        game.apply(bot(game))
    assert sum(game.scores) == 0 != game.scores[0]
    with pytest.raises(cr.RulesError, match="is over"):
        bot(game)


def test_a_budget_in_seconds_follows_the_clock(monkeypatch):
    ticks = iter(range(1000))
    monkeypatch.setattr("time.perf_counter", lambda: next(ticks))
    assert SearchBot(seconds=100)(tiny(TRAP).new_game(1)) in ("safe", "gamble")
    assert 100 <= next(ticks) < 110


def test_the_random_bot_is_even_handed():
    game, bot = tiny(FAULTY).new_game(), RandomBot(seed=1)
    counts = Counter(bot(game) for _ in range(1000))
    assert len(counts) == 4 and min(counts.values()) > 200


@pytest.mark.parametrize("budget", [{"playouts": 0}, {"playouts": 1.5}, {"seconds": float("nan")}])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(cr.RulesError):
        SearchBot(**budget)


def against_random(name, games, playouts):
    """The interval of the search side's lead over one deal, with more being better."""
    rules = cr.load(name)
    rules = cr.load(name, **{"deals": 1} if "deals" in rules.options else {})
    sides = [seat["side"] for seat in rules.new_game(0).view(None).to_dict()["seats"]]
    bots = [f"search:{playouts}" if side == sides[0] else "random" for side in sides]
    report = simulate(rules, games=games, bots=bots[: rules.players], seed=1, rotate=True).to_dict()
    assert not report["faulted"]
    return sorted(-end if report["lowest_wins"] else end for end in report["bots"][0]["lead_ci"])


def test_it_leads_by_two_points_a_deal_in_hyperchimera():
    assert against_random("hyperchimera", 40, 10)[0] > 2


# Where luck counts for most, it takes more games and playouts to tell.
LUCKY = {
    "crazy_eights": (300, 100),
    "cuckoo": (600, 30),
    "kuhn_poker": (1500, 30),
    "leduc_poker": (1500, 30),
    "texas_holdem": (600, 30),
}
NO_RIVALS = {"blackjack", "freecell", "hanabi", "klondike", "red_rains", "red_rains_companion"}


@pytest.mark.parametrize(
    "name",
    [name for name in GAMES if name not in NO_RIVALS] if EVERY_GAME else ["goofspiel", "euchre"],
)
def test_it_beats_random(name):
    low, _ = against_random(name, *LUCKY.get(name, (40, 30 if EVERY_GAME else 8)))
    assert low > 0
