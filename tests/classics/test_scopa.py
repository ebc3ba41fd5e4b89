"""Scopa against a referee written in plain Python. EFFORT multiplies the matches it follows."""

import random
from itertools import combinations

import pytest

import chimera_rules as cr
from chimera_rules.verify.examples import run_examples
from tests.support import EFFORT, checked

MATCHES = 4 * EFFORT
RANKS = "A234567JNK"
PRIME = dict(zip(RANKS, [16, 12, 13, 14, 15, 18, 21, 10, 10, 10], strict=True))


def value(card):
    return RANKS.index(card[0]) + 1


def captures(card, table):
    singles = [{other} for other in table if value(other) == value(card)]
    sums = [
        set(cards)
        for size in range(2, len(table) + 1)
        for cards in combinations(table, size)
        if sum(map(value, cards)) == value(card)
    ]
    return singles or sums or [set()]


def prime(pile):
    best = [max((PRIME[rank] for rank, suit in pile if suit == s), default=0) for s in "DCSB"]
    return sum(best) if all(best) else 0


def points(piles, sweeps, options):
    earned = list(sweeps)
    for measure in (len, lambda pile: sum(suit == "D" for _, suit in pile), prime):
        found = [measure(pile) for pile in piles]
        if found.count(max(found)) == 1:
            earned[found.index(max(found))] += 1
    for side, pile in enumerate(piles):
        run = [*(f"{rank}D" in pile for rank in RANKS), False].index(False)
        earned[side] += "7D" in pile
        earned[side] += options["re_bello"] and "KD" in pile
        earned[side] += run if options["napola"] and run >= 3 else 0
    return earned


def zone(game, name):
    return {card["name"] for card in game.view(cr.REFEREE).to_dict()["zones"][name]}


def follow_deal(game, first, sides, choose):
    """Plays a deal at random, checking each decision. Gives what each side should score."""
    table, players = zone(game, "table"), game.rules.players
    assert sum(card[0] == "K" for card in table) < 3
    piles, sweeps, turns = [set() for _ in range(sides)], [0] * sides, 40 - len(table)
    for turn in range(turns):
        seat = (first + turn) % players
        assert game.actor == seat
        hand = zone(game, f"hand[{seat}]")
        expected = [(card, sorted(taken)) for card in hand for taken in captures(card, table)]
        actions = game.legal_actions()
        assert sorted((a.args[0], sorted(a.args[1])) for a in actions) == sorted(expected)
        action = choose(actions)
        game.apply(action)
        card, taken = action.args
        if taken:
            last = seat % sides
            piles[last] |= {card, *taken}
            table -= set(taken)
            sweeps[last] += not table and turn < turns - 1
        else:
            table.add(card)
    piles[last] |= table
    return points(piles, sweeps, game.rules.options)


@pytest.mark.parametrize(
    ("name", "options", "sides"),
    [
        ("scopa", {}, 2),
        ("scopa", {"players": 3, "re_bello": True}, 3),
        ("scopa", {"players": 4, "napola": True, "re_bello": True}, 2),
        ("scopa", {"players": 4, "pairs": False}, 4),
        ("scopa", {"players": 6}, 3),
        ("scopone", {"napola": True}, 2),
        ("scopone", {"scientific": True}, 2),
    ],
)
def test_captures_scores_and_the_end_of_the_match(name, options, sides):
    rules = cr.load(name, **options)
    for seed in range(MATCHES):
        game, choose = rules.new_game(seed=seed), random.Random(seed).choice
        totals, deals = [0] * sides, 0
        while max(totals) < 11 or totals.count(max(totals)) > 1:
            earned = follow_deal(game, deals, sides, choose)
            totals, deals = [a + b for a, b in zip(totals, earned, strict=True)], deals + 1
            assert list(game.scores) == totals * (rules.players // sides)
        assert game.is_over


def test_three_kings_on_the_table_are_dealt_again():
    game = cr.load("scopa").new_game(manual_chance=True)
    for card in ["KD", "KC", "2S", "KS", "KD", "KC", "3S", "4S"]:
        game.apply(next(a for a in game.legal_actions() if a.args == (card,)))
    assert zone(game, "table") == {"KD", "KC", "3S", "4S"}


def test_the_fullest_table_is_within_the_work_limit(tmp_path):
    path = tmp_path / "crowded.rules"
    path.write_text("""
game crowded "Crowded"
extends scopone
example "Thirteen cards on the table, and the highest cards in hand":
  given table = [6D, 6C, 6S, 6B, KB, NB, JB, 7B, 5B, 4B, 3B, 2B, AB]
  given hand[1] = [KD, KC, KS, ND, NC, NS, JD]
  run take_turn(1)
  expect allowed: play KC taking KB
""")
    assert [bool(outcome.failure) for outcome in run_examples(checked(path))] == [False]
