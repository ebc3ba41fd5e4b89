"""Under manual chance, words the question that people at a real table are asked."""

from __future__ import annotations

from chimera_rules.diagnostics import RulesError
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Game
from chimera_rules.engine.inspect import REFEREE, Names

_LONGEST_DEAL = 120


def destination(game: Game) -> str | None:
    """The zone that the card now asked for is bound for, found by dealing on in a copy."""
    ahead, pile, before = game.clone(), inspect.pile_asked_for(game), inspect.zone_sizes(game)
    for _ in range(_LONGEST_DEAL):
        try:
            ahead.apply(ahead.legal_actions()[0])
        except RulesError:
            return None
        grown = [zone for zone, size in inspect.zone_sizes(ahead).items() if size > before[zone]]
        if grown or inspect.pile_asked_for(ahead) != pile:
            return grown[0] if len(grown) == 1 else None
    return None


def recipient(game: Game) -> int | None:
    """The player at whose seat the card will lie."""
    zone = inspect.pile_asked_for(game) and destination(game)
    if not zone:
        return None
    view = game.view(REFEREE).to_dict()
    seat = view["layout"][zone]["seat"]
    return None if seat is None else view["seats"][seat]["decider"]


def question(game: Game, names: Names) -> str:
    pile = inspect.pile_asked_for(game)
    if pile is None:
        return str(game.prompt)
    target = destination(game)
    bound = f" to {names.zones[target]}" if target else ""
    return f"Which card comes from {names.zones[pile]}{bound}?"
