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
        # Supplied by the machine, since conditions on sight are compiled code.
        self.evaluate: Callable[..., Any] | None = None

    def audience(self, state: State, place: p.Place) -> int:
        if place.sight is not None:
            return place.sight
        assert self.evaluate is not None
        found: int = self.evaluate(state, place.holder.sight, place.index or 0)
        return found

    def of_cards(self, state: State, cards: Iterable[int]) -> dict[int, int]:
        """Each card's audience. A card that is in no zone is just a name, and no secret."""
        found = dict.fromkeys(cards, EVERYONE)
        if down := sum([1 << card for card in found]) & ~state[p.UP]:
            for zone in self.zones:
                if here := state[zone.address] & down:
                    found.update(dict.fromkeys(cards_of(here), self.audience(state, zone)))
        return found

    def unseen(self, state: State, sees: Callable[[int], object]) -> int:
        """The mask of the cards hidden from someone who `sees` with some audiences."""
        hidden = 0
        for zone in self.zones:
            if state[zone.address] and not sees(self.audience(state, zone)):
                hidden |= state[zone.address]
        return hidden & ~int(state[p.UP])
