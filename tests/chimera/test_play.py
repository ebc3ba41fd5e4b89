"""The engine agrees with a referee that was written apart from the rulesets."""

import random
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import chimera_rules as cr
from tests.chimera.match import last_cut, load, names, refereed
from tests.chimera.referee import CHIMERA, FORTY_TWO, HYPER, TABLES, Table, bid_value, read_move
from tests.support import EFFORT


def agree(table, seed, *overlays, **terms):
    *_, (game, _) = refereed(table, seed, random.Random(seed).choice, *overlays, **terms)
    return game


@pytest.mark.parametrize("table", TABLES, ids=str)
@settings(
    max_examples=8 * EFFORT,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
@given(
    deals=st.sampled_from([None, 1, 2]),
    seed=st.integers(0, 2**64),
    chooser=st.randoms(use_true_random=True),
)
def test_the_referee_agrees(table, deals, seed, chooser):
    for _ in refereed(table, seed, chooser.choice, deals=deals):
        pass


@pytest.mark.parametrize(
    ("table", "bug", "complaint"),
    [
        (CHIMERA, "drop rule follow_suit", "legal moves"),
        (CHIMERA, "replace define first_leader = dealer", "turn"),
        (CHIMERA, "replace define winners = lowest_scorers", "winners"),
        (CHIMERA, "step always_clubs after deal: trump = clubs", "trump"),
        (Table("chimera", 6, True), "replace define partnered = no", "scores"),
        (HYPER, "replace define bid_bonus = 6", "scores"),
        (FORTY_TWO, "replace define decider of seat = smaller(seat, 1)", "turn"),
        (FORTY_TWO, "drop step lay_out_dummies", "keeps six"),
    ],
    ids=str,
)
def test_the_referee_catches_a_planted_bug(table, bug, complaint, overlay):
    path = overlay(bug)
    with pytest.raises(AssertionError, match=complaint):
        for seed in range(5):
            agree(table, seed, path)


@pytest.mark.parametrize("table", [HYPER, FORTY_TWO], ids=str)
def test_a_correct_bid_is_worth_ten_by_a_one_line_overlay(table, overlay):
    path = overlay("replace define bid_bonus = 10")
    house = [agree(table, seed, path, bonus=10).scores for seed in range(5)]
    assert house != [agree(table, seed).scores for seed in range(5)]


@pytest.mark.parametrize(
    ("game", "options", "reason"),
    [
        *(
            (game, options, reason)
            for game in ("chimera", "hyperchimera")
            for options, reason in (
                ({"players": 5, "pairs": True}, "Five players play for themselves"),
                ({"players": 6, "pairs": False}, "Six players play in three pairs"),
                ({"players": 3}, "players"),
                ({"players": 7}, "players"),
                ({"deals": 0}, "deals"),
            )
        ),
        ("hyperchimera42", {"pairs": True}, "not played in pairs"),
        ("hyperchimera42", {"players": 4}, "players"),
    ],
    ids=str,
)
def test_options_are_refused(game, options, reason):
    with pytest.raises(cr.RulesError) as refusal:
        cr.load(game, **options)
    assert reason in str(refusal.value).splitlines()[0]


@pytest.mark.parametrize(
    ("game", "given", "expected"),
    [
        ("chimera", {}, (4, False, 4)),
        ("chimera", {"players": 5}, (5, False, 5)),
        ("hyperchimera", {}, (4, False, 4)),
        ("hyperchimera", {"players": 6}, (6, True, 6)),
        ("hyperchimera42", {}, (2, False, 4)),
    ],
    ids=str,
)
def test_default_options(game, given, expected):
    options = cr.load(game, **given).options
    assert (options["players"], options["pairs"], options["deals"]) == expected


@pytest.mark.parametrize("table", [HYPER, FORTY_TWO], ids=str)
def test_a_bid_is_typed_in_either_order_and_labelled_with_its_value(table):
    game = load(table).new_game(seed=3)
    for action in game.legal_actions():
        _, first, first_way, second, second_way = action.split()
        value = bid_value(read_move(action)[2])
        assert action.label.endswith(f"= {value}")
        game.apply(f"bid {second} {second_way} {first} {first_way}")
        assert game.history == (action,)
        assert game.view(None).to_dict()["vars"]["bid[0]"] == value
        game.undo()


@pytest.mark.parametrize("table", [CHIMERA, FORTY_TWO], ids=str)
def test_the_cut_card_is_as_likely_to_be_anywhere_as_any_other(table):
    games, found = 200, Counter()
    for seed in range(games):
        game = load(table).new_game(seed=seed)
        view, cut = game.view(cr.REFEREE).to_dict(), last_cut(game)
        found.update(zone for zone in view["zones"] if cut in names(view, zone))
    sizes = {zone: len(cards) for zone, cards in view["zones"].items() if cards}
    assert found.keys() == sizes.keys()
    for zone, size in sizes.items():
        expected = games * size / sum(sizes.values())
        assert abs(found[zone] - expected) < 4 * expected**0.5, zone


@pytest.mark.parametrize("table", [CHIMERA, Table("hyperchimera", 4, True), FORTY_TWO], ids=str)
def test_the_table_shows_the_points_each_player_has_won_this_deal(table):
    for game, referee in refereed(table, 1, random.Random(1).choice, deals=2):
        if referee.deal:
            facts = game.view(None).to_dict()["facts"]
            shown = {fact["seat"]: fact["value"] for fact in facts if fact["name"] == "points"}
            assert shown == {p: referee.deal.trick_points(p) for p in range(table.players)}
