"""Who sees what. An audience has a bit for each seat, and is -1 for everyone."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from chimera_rules.backends.python.state import State, cards_of
from chimera_rules.compiler.ir import program as p

EVERYONE = -1


class Sight:
    def __init__(self, program: p.Program) -> None:
        self.program = program
        self.zones = [place for place in program.places.values() if program.is_zone(place.address)]
        self.piles = [zone for zone in self.zones if zone.top]
        # Supplied by the machine, since conditions on sight are compiled code.
        self.evaluate: Callable[..., Any] | None = None

    def audience(self, state: State, place: p.Place) -> int:
        if place.sight is not None:
            return place.sight
        assert self.evaluate is not None
        found: int = self.evaluate(state, place.holder.sight, place.offset)
        return found

    def of_cards(self, state: State, cards: Iterable[int]) -> dict[int, int]:
        """Each card's audience. A card that is in no zone is just a name, and no secret."""
        found = dict.fromkeys(cards, EVERYONE)
        if down := sum([1 << card for card in found]) & ~state[p.UP]:
            for zone in self.zones:
                if here := state[zone.address] & down:
                    found.update(dict.fromkeys(cards_of(here), self.audience(state, zone)))
            for zone, top in self.tops(state):
                if top in found:
                    found[top] |= zone.top
        return found

    def tops(self, state: State) -> list[tuple[p.Place, int]]:
        """The piles whose top card somebody sees, each with that card."""
        orders = ((zone, state[zone.address + self.program.zone_count]) for zone in self.piles)
        unknown = state[p.UNSETTLED]
        return [(zone, order[0]) for zone, order in orders if order and not unknown >> order[0] & 1]

    def unseen(self, state: State, sees: Callable[[int], object]) -> int:
        """The mask of the cards hidden from someone who `sees` with some audiences."""
        hidden = 0
        for zone in self.zones:
            if cards := state[zone.address]:
                if not sees(self.audience(state, zone) if zone.sight is None else zone.sight):
                    hidden |= cards
        for zone, top in self.tops(state) if self.piles else ():
            hidden &= ~(1 << top) if sees(zone.top) else -1
        return hidden & ~int(state[p.UP])
