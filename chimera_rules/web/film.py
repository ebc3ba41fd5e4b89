"""A game's past, a move at a time, with the moments inside a move that are worth a look."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from attrs import frozen

from chimera_rules.backends.python.runtime.sight import EVERYONE
from chimera_rules.backends.python.state import Cards, State
from chimera_rules.compiler.ir import program as p
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine.build import LOGGED, TRACED
from chimera_rules.engine.game import Game
from chimera_rules.engine.machine import Machine, Runtime
from chimera_rules.engine.views.events import events
from chimera_rules.engine.views.tracer import Tracer
from chimera_rules.engine.views.view import View
from chimera_rules.engine.views.viewpoint import Viewer, Viewpoint

Data = dict[str, Any]

PICTURED_MOVES = 40
_MOST_GLIMPSES = 4
# Each view has the engine's limits to itself, so all those of one request need a bound as well.
_MOST_CHARACTERS = 10_000_000
_MOST_SECONDS = 2


@frozen
class _Still:
    """The state when there were this many records."""

    records: int
    state: State


class _Film(Tracer):
    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        # For the start and then for each move: where its records end, and its stills.
        self.ends: list[int] = []
        self.stills: dict[int, list[_Still]] = {}
        # The cards that this move has shown to everyone since its last still.
        self._fresh = 0

    def _keep(self, state: State) -> None:
        self.stills.setdefault(len(self.ends), []).append(_Still(len(self.records), state))
        self._fresh = 0

    def _glimpse(self, state: State) -> None:
        if len(self.stills.get(len(self.ends), ())) < _MOST_GLIMPSES:
            copy = state.copy()
            copy[p.FRAME] = copy[p.SEAT] = copy[p.ACTOR] = None
            self._keep(copy)

    def moved(self, state: State, bits: int, order: Cards | None, target: int) -> None:
        super().moved(state, bits, order, target)
        public = self._sight.audience(state, self._program.places[target]) == EVERYONE
        self._fresh |= bits if public else bits & state[p.UP]

    def turning(self, state: State, bits: int, up: bool) -> None:
        super().turning(state, bits, up)
        self._fresh |= bits if up else 0

    def leaving(self, state: State, bits: int) -> None:
        if bits & self._fresh:
            self._glimpse(state)
        super().leaving(state, bits)

    def tallied(self, state: State, lines: tuple[tuple[int, tuple[int, ...]], ...]) -> None:
        super().tallied(state, lines)
        self._glimpse(state)

    def restart(self, state: State) -> None:
        super().restart(state)
        self.stills.clear()

    def stopped(self, state: State) -> None:
        super().stopped(state)
        self._keep(state.copy())
        self.ends.append(len(self.records))
        self.stills.pop(len(self.ends) - 1 - PICTURED_MOVES, None)


def _pictures(
    film: _Film, machine: Machine, viewer: Viewer, since: int
) -> Iterator[tuple[int, _Still, Data]]:
    """Each still with its move and view, from the last backwards, while they can be afforded."""
    room, until = _MOST_CHARACTERS, time.thread_time() + _MOST_SECONDS
    with suppress(RulesError):
        for number in reversed(range(since, len(film.ends))):
            for still in reversed(film.stills.get(number, ())):
                view = View(still.state, machine, viewer)
                data = view.to_dict()
                room -= len(json.dumps(data))
                # A display need only make sense between moves.
                if not view.faults or still.state[p.FRAME] or still.state[p.OVER]:
                    yield number, still, data
                if room < 0 or time.thread_time() > until:
                    return


def story(
    game: Game, viewer: Viewer, since: int, *, views: bool = False, trace: bool = False
) -> list[Data]:
    """What the viewer saw in each move from number `since` on. The deal is move 0."""
    witness = game._follow(("film", trace), TRACED if trace else LOGGED, lambda m: _Film(m.runtime))
    film, machine = witness.recorder, game._machine
    assert isinstance(film, _Film)
    eyes = Viewpoint(viewer, machine.program)

    def told(number: int, stop: int) -> list[Data]:
        records = film.records[film.ends[number - 1] if number else 0 : stop]
        return [event.to_dict() for event in events(records, eyes, machine.runtime)]

    moves: dict[int, Data] = {
        number: {"move": number, "events": told(number, film.ends[number]), "frames": []}
        for number in range(since, len(film.ends))
    }
    for number, still, view in _pictures(film, machine, viewer, since) if views else ():
        moves[number]["frames"].insert(
            0, {"events": len(told(number, still.records)), "view": view}
        )
    return list(moves.values())
