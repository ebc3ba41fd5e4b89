"""Resamples of games small enough to list every deal that a player must allow for."""

import pickle
from collections import Counter
from itertools import combinations, permutations

import pytest

import chimera_rules as cr
from tests.engine.support import advanced, observed, refused, small, table, zones

SAMPLES = 1200
NINE = """
replace deck pack: standard_52 where rank >= queen and suit != clubs
"""


def assert_even(found, possible):
    """Chi-squared, with a bound that chance passes less than once in a thousand tries."""
    assert set(found) == set(possible)
    expected, freedom = found.total() / len(possible), len(possible) - 1
    spread = sum((count - expected) ** 2 / expected for count in found.values())
    assert spread < freedom + 4 * (2 * freedom) ** 0.5 + 5


def test_every_deal_is_equally_likely():
    game = small().new_game(1, given="hand[0] = [AS, AH]")
    held = (zones(game.resample(0, seed)) for seed in range(SAMPLES))
    found = Counter((frozenset(deal["hand[1]"]), *deal["stock"]) for deal in held)
    orders = permutations(["QH", "KH", "QS", "KS"])
    assert_even(found, {(frozenset(order[:2]), *order[2:]) for order in orders})


def test_every_deal_that_fits_a_void_is_equally_likely():
    game = small(NINE, players=3).new_game(1, given="hand[0] = [AS, AH], hand[1] = [QD, KD]")
    game.apply("play AS")
    game.apply("play QD")
    held = (zones(game.resample(0, seed)) for seed in range(SAMPLES))
    found = Counter((*deal["hand[1]"], frozenset(deal["hand[2]"])) for deal in held)
    unseen = {"KD", "AD", "QH", "KH", "QS", "KS"}
    possible = {
        (card, frozenset(pair))
        for card in unseen - {"QS", "KS"}
        for pair in combinations(unseen - {card}, 2)
    }
    assert_even(found, possible)


def test_a_card_that_was_shown_stays_where_it_is():
    game = small("step peek before play: show first of hand[1] to 0").new_game(1)
    shown = zones(game)["hand[1]"][0]
    advanced(game, 1)
    assert all(shown in zones(game.resample(0, seed))["hand[1]"] for seed in range(30))
    assert not all(shown in zones(game.resample(None, seed))["hand[1]"] for seed in range(30))


def test_a_shuffle_makes_a_player_lose_track():
    peek = "step peek before play:\n  show top of stock to 0\n"
    for more, tops in (("", 1), ("  shuffle stock\n", 4)):
        game = advanced(small(peek + more).new_game(1), 1)
        assert len({zones(game.resample(0, seed))["stock"][0] for seed in range(60)}) == tops


def test_hidden_cards_keep_their_backs():
    game = small("replace define back of card = card.suit").new_game(1)
    suits = [card[1] for card in zones(game)["stock"]]
    for seed in range(20):
        assert [card[1] for card in zones(game.resample(0, seed))["stock"]] == suits


@pytest.mark.parametrize(
    "secret",
    [
        "action hide: code = random of [1 to 4]",
        "action hide(n in 1 to 4) secretly: code = n",
    ],
)
def test_a_hidden_variable_is_drawn_again(secret):
    rules = f"var code: Number, seen by 1\n{secret}\nstep first before play_game: ask 1 to hide"
    game = advanced(small(rules).new_game(1), 1)
    codes = Counter(table(game.resample(0, seed))["vars"]["code"] for seed in range(200))
    assert_even(codes, [1, 2, 3, 4])
    assert table(game.resample(1, 1))["vars"]["code"] == table(game)["vars"]["code"]


def test_a_hidden_choice_of_a_card_is_drawn_again():
    rules = """
var marked: Card or none, seen by 1
action mark(card in hand[seat]): marked = card
step marking before play:
  when marked is none
  ask 1 to mark
"""
    game = advanced(small(rules).new_game(1, given="hand[0] = [AS, AH]"), 2)
    samples = [game.resample(0, seed) for seed in range(400)]
    marks = Counter(table(sample)["vars"]["marked"] for sample in samples)
    assert_even(marks, ["QH", "KH", "QS", "KS"])
    assert all(table(s)["vars"]["marked"] in zones(s)["hand[1]"] for s in samples)


def test_future_chance_is_drawn_again():
    game = small("step roll after play: taken[0] = random of [1 to 4]").new_game(1)
    rolled = (table(advanced(game.resample(0, seed), 1)) for seed in range(200))
    assert_even(Counter(view["vars"]["taken[0]"] for view in rolled), [1, 2, 3, 4])


def test_a_seed_fixes_a_resample_and_the_game_is_untouched():
    game = small().new_game(1)
    before = observed(game)
    assert observed(game.resample(0, 5)) == observed(game.resample(0, 5))
    assert len({game.resample(0).view(cr.REFEREE) for _ in range(40)}) > 1
    assert observed(game) == before


def test_a_resample_has_no_true_past():
    game = advanced(small().new_game(1), 1)
    sample = game.resample(0, 1)
    start = observed(sample)
    assert sample.history == ()
    assert sample.log(cr.REFEREE) == game.log(0)
    assert sample.log(1) == game.log(None)
    advanced(sample, 1)
    assert observed(pickle.loads(pickle.dumps(sample))) == observed(sample)
    with refused("not-savable"):
        sample.save()
    sample.undo()
    assert observed(sample) == start
    with refused("nothing-to-undo"):
        sample.undo()


def test_a_resample_after_undo_forgets_what_was_undone():
    game = small().new_game(1, given="hand[0] = [AS, AH], hand[1] = [QH, KH]")
    before = [table(game.resample(0, seed)) for seed in range(10)]
    game.apply("play AS")
    game.apply("play QH")
    game.resample(0)
    game.undo()
    game.undo()
    assert [table(game.resample(0, seed)) for seed in range(10)] == before


HIDDEN_CHANCE = {
    "a variable": "var luck: Number, seen by nobody\n@  luck = random of [1, 2, 3]",
    "two draws in one sum": "var luck: Number, seen by nobody\n"
    "@  luck = (random of [1, 2]) + (random of [0, 1])",
    "a hidden card's variable": "var luck per card: Number\nzone cup: seen by nobody\n"
    "@  move QS to cup\n  QS.luck = random of [1, 2, 3]",
}


@pytest.mark.parametrize("manual", [False, True])
@pytest.mark.parametrize("changes", HIDDEN_CHANCE.values(), ids=HIDDEN_CHANCE)
def test_chance_that_the_player_did_not_see_is_drawn_again(changes, manual):
    text = changes.replace("@", "action wait\nreplace step play_game:\n") + "\n  ask 0 to wait"
    game = small(text).new_game(1, manual_chance=manual)
    while game.actor == cr.CHANCE:
        game.apply(game.legal_actions()[0])

    def luck(view):
        return view["vars"].get("luck") or view["zones"]["cup"][0]["vars"]["luck"]

    assert {luck(table(game.resample(0, seed))) for seed in range(40)} == {1, 2, 3}


def test_under_manual_chance_a_hidden_outcome_still_fits_what_was_said_of_it():
    game = small(
        "var luck: Number, seen by nobody\naction wait\nreplace step play_game:\n"
        '  luck = random of [1, 2, 3, 4]\n  say "It leaves {luck mod 2}."\n  ask 0 to wait'
    ).new_game(manual_chance=True)
    game.apply("chance 3")
    assert {table(game.resample(0, seed))["vars"]["luck"] for seed in range(30)} == {1, 3}
