"""A game's past, a move at a time, with the moments inside a move that are worth a look."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Self

from attrs import frozen

from chimera_rules.compiler.ir import program as p
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Game
from chimera_rules.engine.inspect import (
    EVERYONE,
    Cards,
    Record,
    Runtime,
    State,
    Tracer,
    Viewer,
    Viewpoint,
)
from chimera_rules.table.seating import Seating
from chimera_rules.table.view import shown

Data = dict[str, Any]

_FRAMED_MOVES = 40
_MOST_IN_MID_MOVE = 4
# Each view has the engine's limits to itself, so all those of one request need a bound as well.
_MOST_CHARACTERS = 10_000_000
_MOST_SECONDS = 2


@frozen
class _Snapshot:
    """The state when its move had this many records."""

    records: int
    state: State


class _FrameRecorder(Tracer):
    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        # The number of the move being made, and the snapshots of the latest ones.
        self.move = 0
        self.snapshots: dict[int, list[_Snapshot]] = {}
        # The cards that this move has shown to everyone since its last snapshot.
        self._fresh = 0

    def resumed(self, state: State, moves: int) -> Self:
        other = super().resumed(state, moves)
        other.snapshots = self.snapshots.copy()
        return other

    def _keep(self, state: State) -> None:
        self.snapshots.setdefault(self.move, []).append(_Snapshot(len(self.records), state))
        self._fresh = 0

    def _keep_mid_move(self, state: State) -> None:
        if len(self.snapshots.get(self.move, ())) < _MOST_IN_MID_MOVE:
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
            self._keep_mid_move(state)
        super().leaving(state, bits)

    def tallied(self, state: State, lines: tuple[tuple[int, tuple[int, ...]], ...]) -> None:
        super().tallied(state, lines)
        self._keep_mid_move(state)

    def restart(self, state: State) -> None:
        super().restart(state)
        self.snapshots.clear()

    def stopped(self, state: State) -> None:
        super().stopped(state)
        self._keep(state.copy())
        self.snapshots.pop(self.move - _FRAMED_MOVES, None)
        self.move += 1


def _frames(
    game: Game, past: _FrameRecorder, viewer: Viewer, seating: Seating | None, since: int
) -> Iterator[tuple[int, _Snapshot, Data]]:
    """Each snapshot with its move and view, from the last backwards, while they are affordable."""
    room, until = _MOST_CHARACTERS, time.thread_time() + _MOST_SECONDS
    with suppress(RulesError):
        for number in reversed(range(since, past.move)):
            for snapshot in reversed(past.snapshots.get(number, ())):
                state = snapshot.state
                frame = shown(game, viewer, seating, state)
                room -= len(json.dumps(frame))
                # A display need only make sense between moves.
                if "faults" not in frame["view"] or state[p.FRAME] or state[p.OVER]:
                    yield number, snapshot, frame
                if room < 0 or time.thread_time() > until:
                    return


def log_by_move(
    game: Game,
    viewer: Viewer,
    since: int,
    seating: Seating | None = None,
    *,
    frames: bool = False,
    trace: bool = False,
) -> list[Data]:
    """What the viewer saw in each move from number `since` on. The deal is move 0."""
    past, last = inspect.followed(game, _FrameRecorder, trace=trace)
    recorded = {chapter.move: chapter.records for chapter in last.since_move(since)}
    pov, runtime = Viewpoint(viewer, inspect.program(game)), inspect.machine(game).runtime

    def told(records: Sequence[Record]) -> list[Data]:
        plain = inspect.events(records, pov, runtime)
        if seating is None:
            return [dict(event.to_dict()) for event in plain]
        worded = inspect.captions(records, pov, runtime, seating.names)
        return [{"text": a.text, **b} for a, b in zip(plain, worded, strict=True)]

    moves: dict[int, Data] = {
        number: {"move": number, "events": told(records), "frames": []}
        for number, records in recorded.items()
    }
    for number, snapshot, frame in _frames(game, past, viewer, seating, since) if frames else ():
        so_far = recorded[number][: snapshot.records]
        seen = sum(pov.among(record.audience) for record in so_far)
        moves[number]["frames"].insert(0, {"events": seen, **frame})
    return list(moves.values())
