"""Finds how much of a long match no longer bears on what is hidden."""

from __future__ import annotations

from collections.abc import Sequence

from chimera_rules.backends.python.observer import Observer
from chimera_rules.backends.python.state import State
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.views.evaluator import SafeEvaluator
from chimera_rules.engine.views.viewpoint import Viewpoint


class Scout(Observer):
    """It runs through a game many times as fast as `Knowledge` can follow one."""

    def __init__(self, machine: Machine, pov: Viewpoint) -> None:
        self._machine, self._pov = machine, pov
        self._sight = SafeEvaluator(machine.runtime.sight)
        self._mixed = False
        # The variables that may have been set out of sight: before this move, and in it.
        self._old: set[int] = set()
        self._new: set[int] = set()

    def shuffled(self, state: State, zone: int) -> None:
        zones = self._sight.zones
        self._mixed = self._mixed or not any(state[x.address] for x in zones if x.address != zone)

    def setting(self, state: State, address: int, value: object) -> None:
        place = self._machine.program.places[address]
        audience = place.least if place.sight is None else place.sight
        if place.holder.per == "card" and place.index is not None:
            audience &= self._sight.of_cards(state, [place.index])[place.index]
        if not self._pov.among(audience):
            self._new.add(address)

    def restored(self, state: State, first: int, count: int) -> None:
        for addresses in filter(None, (self._old, self._new)):
            addresses.difference_update(range(first, first + count))

    def last_clean_slate(self, state: State, moves: Sequence[Action]) -> tuple[int, State] | None:
        """How many moves precede the last that shuffles every card and leaves no older secret.

        With that comes the state in which it is made. This scout must have watched `state` begin.
        """
        machine, found = self._machine, None
        for count, move in enumerate(moves):
            self._old |= self._new
            before, self._new, self._mixed = state.copy(), set(), False
            machine.advance(state, move)
            if self._mixed and not self._old:
                found = count, before
        return found
