"""All that one viewer has seen and done, folded into a digest."""

from __future__ import annotations

import json
from collections.abc import Sequence
from hashlib import blake2b
from typing import Self

from chimera_rules.backends.python import lazy
from chimera_rules.backends.python.state import State
from chimera_rules.compiler.ir import program as p
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.machine import Machine, made_by
from chimera_rules.engine.views.events import events
from chimera_rules.engine.views.recorder import Recorder
from chimera_rules.engine.views.view import drawn
from chimera_rules.engine.views.viewpoint import Viewpoint

_DIGEST_SIZE = 16
_CHARACTERS_A_UNIT = 32


def _folded(digest: bytes, text: str) -> bytes:
    return blake2b(text.encode(), key=digest, digest_size=_DIGEST_SIZE).digest()


def _written(moves: Sequence[Action]) -> list[tuple[object, str]]:
    return [
        (part.shape, repr(part.items)) if isinstance(part, lazy.Run) else (part, part.label)
        for part in lazy.unmade(moves)
    ]


class Memory(Recorder):
    """The log alone is not enough: a display, a card's back or an offer can tell more.

    So the `past` has every event, the viewer's own moves in full, and the look of the table before
    each move. Pauses for manual chance are left out, since no player is shown them.
    """

    def __init__(self, machine: Machine, pov: Viewpoint) -> None:
        super().__init__(machine.runtime)
        self._machine = machine
        self.pov = pov
        self.past = b""
        self._look: str | None = None

    def resumed(self, state: State, moves: int) -> Self:
        other = super().resumed(state, moves)
        other._sight.left = self._program.limits.log_work
        return other

    def key(self, state: State) -> str:
        return _folded(self.past, self._look or self._look_at(state)[0]).hex()

    def _look_at(self, state: State) -> tuple[str, int]:
        """The viewer's view and moves as text, and the work that they took."""
        viewer, machine = self.pov.viewer, self._machine
        view, work = drawn(state, machine, self.pov)
        offers = [state[p.LEGAL] if viewer == state[p.ACTOR] else ()]
        if isinstance(viewer, int) and self._program.any_time:
            for seat in machine.seats_of(state, viewer):
                if supposed := machine.as_if_asked(state, seat):
                    offers.append(supposed[p.LEGAL])
                    work += machine.work - supposed[p.WORK]
        text = view + json.dumps([_written(moves) for moves in offers])
        return text, work + len(text) // _CHARACTERS_A_UNIT

    def _run_out(self, failure: RulesError) -> None:
        raise failure

    def acting(self, state: State, move: Action) -> None:
        if self._look:
            self.past = _folded(self.past, self._look)
        if made_by(state, move)[1] == self.pov.viewer:
            self.past = _folded(self.past, move)
        super().acting(state, move)

    def stopped(self, state: State) -> None:
        super().stopped(state)
        for event in events(self.records, self.pov, self._runtime):
            self.past = _folded(self.past, json.dumps(event.to_dict()))
        self._look, work = (None, 0) if state[p.ACTOR] == p.CHANCE else self._look_at(state)
        self._spend(work)
