"""Plays a game on the engine with the referee alongside, through the public API only."""

from functools import cache

import chimera_rules as cr
from tests.chimera.referee import SUITS, Referee, read_move


@cache
def load(table, *overlays, deals=None):
    options = {} if deals is None else {"deals": deals}
    return cr.load(table.game, *overlays, players=table.players, pairs=table.pairs, **options)


def names(view, zone):
    return [card["name"] for card in view["zones"][zone]]


def is_cut(event):
    return event.kind == "show" and event.to_dict()["zones"] == ["stock"]


def last_cut(game):
    (card,) = next(filter(is_cut, reversed(game.log(cr.REFEREE)))).to_dict()["cards"]
    return card


def tell_chance(referee, game):
    """The referee learns the cut, the deal and the dummies' discards, and nothing else."""
    if referee.is_over or (referee.deal and not referee.dummies_due):
        return
    view = game.view(cr.REFEREE).to_dict()
    hands = [set(names(view, f"hand[{seat}]")) for seat in range(referee.seats)]
    for dummy in referee.dummies_due:
        referee.deal.expose(dummy, hands[dummy])
    if not referee.deal:
        referee.start_deal(last_cut(game), hands)
        assert view["vars"]["dealer"] == referee.dealer, "dealer"
        assert view["vars"]["trump"] == SUITS[referee.deal.trump], "trump"


def compare(game, referee):
    assert game.is_over == referee.is_over, "end of the match"
    assert (game.actor, game.seat) == (referee.actor, referee.seat), "turn"
    legal = [read_move(action) for action in game.legal_actions()]
    assert set(legal) == referee.legal_moves() and len(set(legal)) == len(legal), "legal moves"
    assert game.scores == referee.scores, "scores"
    assert game.winners == referee.winners, "winners"


def refereed(table, seed, choose, *overlays, deals=None, bonus=5):
    """Yields the game and the referee, found to agree, at each decision and at the end."""
    game = load(table, *overlays, deals=deals).new_game(seed=seed)
    referee = Referee(table, deals, bonus)
    while True:
        tell_chance(referee, game)
        compare(game, referee)
        yield game, referee
        if game.is_over:
            return
        move = choose(game.legal_actions())
        game.apply(move)
        referee.apply(move)
