"""Views and logs tell each player, and a spectator, what they may know and no more."""

import json
import random
import re

import pytest

import chimera_rules as cr
from tests.chimera.match import is_cut, load, names, refereed
from tests.chimera.referee import CHIMERA, FORTY_TWO, HYPER, RANKS, TABLES, Table
from tests.support import EFFORT

CARD = re.compile(r"(?<![^\W_])(?:10|[2-9TJQKA])[CDHS♣♦♥♠](?![^\W_])")
SUIT_LETTERS = str.maketrans("♣♦♥♠", "CDHS")


def cards_named(*things):
    """Every card spelt out anywhere in some text or data, as QS or as Q♠."""
    text = json.dumps(things, ensure_ascii=False)
    return {word.translate(SUIT_LETTERS).replace("10", "T") for word in CARD.findall(text)}


def viewers(table):
    return [None, *range(table.players)]


def check_view(game, viewer, deal):
    view = game.view(viewer).to_dict()
    in_sight = deal.in_sight(viewer)
    assert not cards_named(view) - in_sight, f"The view of {viewer} names a hidden card."
    assert not in_sight - cards_named(view), f"The view of {viewer} lacks a card."
    for seat, bid in deal.bids.items():
        assert view["vars"][f"bid[{seat}]"] == bid


def check_log(log, viewer, moments):
    """Each event is judged by what was known at its time, which moves on at each move and cut."""
    moments, known = iter(moments), set()
    for event in log:
        named = cards_named(str(event), event.to_dict())
        if is_cut(event):
            cut, known = next(moments)
            assert named == {cut}, f"The log of {viewer} does not show just the cut card."
            continue
        if event.kind == "action":
            shown, known = next(moments)
            assert named == shown, f"The log of {viewer} tells a move wrongly: {event}"
        assert named <= known, f"The log of {viewer} names a hidden card: {event}"
    assert next(moments, None) is None, f"The log of {viewer} leaves something out."


def check_sight(table, seed, *overlays):
    moments = {viewer: [] for viewer in viewers(table)}
    deal = None
    for game, referee in refereed(table, seed, random.Random(seed).choice, *overlays, deals=2):
        for viewer, seen in moments.items():
            if deal:
                known = deal.known(viewer)
                seen.append((cards_named(game.history[-1]) & known, known))
            if referee.deal and referee.deal is not deal:
                seen.append((referee.deal.cut, referee.deal.known(viewer)))
            check_view(game, viewer, referee.deal or deal)
        deal = referee.deal
    for viewer, seen in moments.items():
        check_log(game.log(viewer), viewer, seen)


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_views_and_logs_name_only_what_can_be_known(table):
    for seed in range(EFFORT):
        check_sight(table, seed)


def check_twins(table, seed, *overlays):
    """Replays a deal with the cards that a viewer never saw changed about, which must not show.

    Chance is manual, so the whole deal is in the history. Its first move is the cut.
    """
    chooser = random.Random(seed)
    game = load(table, *overlays, deals=1).new_game(manual_chance=True)
    stops = []
    while not game.is_over:
        game.apply(chooser.choice(game.legal_actions()))
        # Until the second card is played, no exchange of cards can make a move illegal.
        if game.actor != cr.CHANCE and sum(move.name == "play" for move in game.history) < 2:
            stops.append(game.clone())
    for viewer in viewers(table):
        for real in (chooser.choice(stops), game):
            twin = exchanged(real, viewer, chooser)
            assert twin.view(viewer).to_dict() == real.view(viewer).to_dict(), "The view differs."
            assert twin.log(viewer) == real.log(viewer), "The log differs."


def exchanged(game, viewer, chooser):
    cut, *moves = game.history
    seen = cards_named([str(event) for event in game.log(viewer) if not is_cut(event)])
    hidden = sorted(cards_named(game.view(cr.REFEREE).to_dict()) - seen)
    others = dict(zip(hidden, chooser.sample(hidden, len(hidden)), strict=True))
    twin = game.rules.new_game(manual_chance=True)
    twin.apply(cut)
    for move in moves:
        twin.apply(" ".join(others.get(word, word) for word in move.split()))
    return twin


@pytest.mark.parametrize("table", [CHIMERA, Table("hyperchimera", 5), FORTY_TWO], ids=str)
def test_hidden_cards_give_nothing_away_by_their_order_or_otherwise(table):
    for seed in range(EFFORT):
        check_twins(table, seed)


def test_a_dummy_is_laid_out_in_suit_columns_from_high_to_low():
    for game, referee in refereed(FORTY_TWO, 1, random.Random(1).choice, deals=1):
        view = game.view(0).to_dict()
        assert view["layout"]["hand[0]"]["columns"] is None
        for dummy in referee.deal.exposed if referee.deal else ():
            zone = f"hand[{dummy}]"
            shown = [[names(view, zone)[i] for i in c] for c in view["layout"][zone]["columns"]]
            hand = sorted(referee.deal.hands[dummy], key=lambda card: -RANKS.index(card[0]))
            suits = ([card for card in hand if card[1] == suit] for suit in "CDHS")
            assert shown == [column for column in suits if column]


@pytest.mark.parametrize(
    ("table", "leak", "complaint"),
    [
        (CHIMERA, "replace zone hand per seat: seen by owner, seen by dealer", "view"),
        (CHIMERA, "replace zone set_aside: seen by 0", "view"),
        (HYPER, "replace zone bid_cards per seat: seen by all", "view"),
        (FORTY_TWO, "step early before bidding: turn hand[2] face up", "view"),
        (FORTY_TWO, "replace zone discards: seen by all", "view"),
        (
            FORTY_TWO,
            "step glimpse after lay_out_dummies:\n"
            "  turn discards face up\n"
            "  turn discards face down",
            "log",
        ),
    ],
    ids=str,
)
def test_a_planted_leak_is_caught(table, leak, complaint, overlay):
    with pytest.raises(AssertionError, match=f"The {complaint} of .* names a hidden card"):
        check_sight(table, 0, overlay(leak))


@pytest.mark.parametrize(
    ("leak", "complaint"),
    [
        ("replace zone bid_cards per seat: row, seen by owner", "view"),
        ('step hint after deal: say "{suit_total of hand[dealer]}"', "log"),
    ],
)
def test_a_planted_leak_that_names_no_card_is_caught(leak, complaint, overlay):
    path = overlay(leak)
    with pytest.raises(AssertionError, match=f"The {complaint} differs"):
        for seed in range(5):
            check_twins(Table("hyperchimera", 5), seed, path)
