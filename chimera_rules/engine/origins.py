"""Where a game's history begins: at a seed, or at a resampled position."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from attrs import define

from chimera_rules.backends.python.runtime.chance import seed_key
from chimera_rules.backends.python.state import State
from chimera_rules.compiler.ir import program as p
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.positions import Position
from chimera_rules.engine.resampling.belief import Belief
from chimera_rules.engine.resampling.knowledge import Knowledge
from chimera_rules.engine.views.events import Event
from chimera_rules.engine.views.log import Log
from chimera_rules.engine.views.memory import Memory
from chimera_rules.engine.views.recorder import Recorder
from chimera_rules.engine.views.viewpoint import REFEREE, Viewer

# Of the time before a resample: what its player has if the argument is true, else a spectator.
EarlierLog = Callable[[bool], Log | list[Event]]
EarlierMemory = Callable[[bool], bytes]


@define(eq=False)
class Start:
    seed: int
    manual: bool
    position: Position | None

    def state(self, machine: Machine, recorder: Recorder | None = None) -> State:
        """The game at its first decision."""
        state = machine.fresh(seed_key(self.seed), recorder)
        if recorder:
            recorder.starting(state)
        if self.position is None:
            machine.start(state)
        elif self.position.begin(machine, state) and recorder:
            recorder.restart(state)
        if recorder:
            recorder.stopped(state)
        return state

    def log(self, viewer: Viewer) -> list[Event]:
        """What the viewer saw before the game's own history."""
        return []

    def portable(self) -> tuple[Any, ...]:
        return "start", self.manual, self.seed, self.position and self.position.text


@define(eq=False)
class Resampled:
    """A resample. Of the past, nobody is told more than its player knew."""

    manual: bool
    position: State
    earlier: EarlierLog
    remembered: EarlierMemory
    belief: Belief
    # What a spectator knew of the game that was resampled.
    public: Callable[[], Sequence[int]]

    def state(self, machine: Machine, recorder: Recorder | None = None) -> State:
        state = self.position.copy()
        if state[p.LEGAL] is None:
            state[p.LEGAL] = machine.offer(state)
        state[p.OBSERVER] = recorder
        if recorder:
            recorder.restart(state)
        if isinstance(recorder, Knowledge):
            recorder.adopt(self.belief, self._public_slots)
        if isinstance(recorder, Memory):
            recorder.past = self.remembered(self._is_own(recorder.pov.viewer))
            recorder.stopped(state)
        return state

    def _is_own(self, viewer: Viewer) -> bool:
        return viewer is REFEREE or viewer == self.belief.player

    def _public_slots(self) -> list[int]:
        return [slot for _, slot in sorted(zip(self.belief.names, self.public(), strict=True))]

    def log(self, viewer: Viewer) -> Log | list[Event]:
        return self.earlier(self._is_own(viewer))

    def portable(self) -> tuple[Any, ...]:
        logs = [x.since(0) if isinstance(x, Log) else x for x in map(self.earlier, (False, True))]
        pasts = [self.remembered(False), self.remembered(True)]
        return "resampled", self.manual, self.position, logs, pasts, self.belief, self.public()

    @classmethod
    def from_portable(
        cls, manual: bool, position: State, logs: Any, pasts: Any, belief: Belief, public: Any
    ) -> Resampled:
        return cls(manual, position, logs.__getitem__, pasts.__getitem__, belief, lambda: public)


Origin = Start | Resampled
