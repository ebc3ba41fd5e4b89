"""How a game came to be where it is. Undo, rollback and the log all replay it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from attrs import frozen

from chimera_rules.backends.python.runtime.chance import seed_key
from chimera_rules.backends.python.state import State
from chimera_rules.compiler.ir import program as p
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.origins import Origin, Start
from chimera_rules.engine.resampling.forgetting import Scout
from chimera_rules.engine.resampling.knowledge import Knowledge
from chimera_rules.engine.views.log import Chapter
from chimera_rules.engine.views.recorder import Recorder
from chimera_rules.engine.views.viewpoint import Viewpoint


@frozen(eq=False, repr=False)
class Checkpoint:
    """The state after `moves`, which follow the checkpoint `before`. Clones share these."""

    before: Checkpoint | None
    moves: tuple[Action, ...]
    state: State
    count: int


def sealed(before: Checkpoint | None, moves: Sequence[Action], state: State) -> Checkpoint:
    return Checkpoint(
        before, tuple(moves), state.copy(), len(moves) + (before.count if before else 0)
    )


def moves_since(
    start: int, checkpoint: Checkpoint | None, recent: Sequence[Action]
) -> list[Action]:
    runs, first = [recent], checkpoint.count if checkpoint else 0
    while checkpoint and first > start:
        runs.append(checkpoint.moves)
        first -= len(checkpoint.moves)
        checkpoint = checkpoint.before
    runs[-1] = runs[-1][start - first :]
    return [move for run in reversed(runs) for move in run]


@frozen(eq=False, repr=False)
class Replay:
    """A game so far, on a compilation that reports what happens, so that playing need not.

    It never changes, so clones on any thread can share it.
    """

    machine: Machine
    recorder: Recorder
    state: State
    last: Chapter

    @classmethod
    def begun(cls, origin: Origin, machine: Machine, recorder: Recorder) -> Replay:
        state = origin.state(machine, recorder)
        return cls(machine, recorder, state, Chapter(None, recorder.records, 0))

    @classmethod
    def joined(cls, count: int, state: State, machine: Machine, recorder: Recorder) -> Replay:
        """One that knows nothing of the `count` moves that led to the state."""
        recorder.restart(state)
        return cls(machine, recorder, state, Chapter(None, [], count))

    def after(self, moves: Sequence[Action]) -> Replay:
        if not moves:
            return self
        machine, state, last = self.machine, self.state.copy(), self.last
        recorder = state[p.OBSERVER] = self.recorder.resumed(state, len(moves))
        for made in moves:
            legal = machine.moves_like(state, made)
            move = legal[legal.index(made)]
            recorder.acting(state, move)
            machine.advance(state, move)
            recorder.stopped(state)
            last, recorder.records = Chapter(last, recorder.records, last.move + 1), []
        return Replay(machine, recorder, state, last)


def knowing(origin: Origin, machine: Machine, pov: Viewpoint, moves: Sequence[Action]) -> Replay:
    """A replay for a `Knowledge`, which starts as late among the moves as it can."""
    knowledge = Knowledge(machine, pov, len(moves))
    if isinstance(origin, Start) and origin.position is None:
        scout = Scout(machine, pov)
        machine.start(state := machine.fresh(seed_key(origin.seed), scout))
        if found := scout.last_clean_slate(state, moves):
            return Replay.joined(*found, machine, knowledge)
    return Replay.begun(origin, machine, knowledge)


class Bookmark:
    """The replays that have got as far as move `count`, or part of the way.

    A game shares one with its clones, so a move is replayed once, whichever of them asks first.
    """

    __slots__ = ("count", "replays")

    def __init__(self, count: int, replays: dict[Hashable, Replay]) -> None:
        self.count = count
        self.replays = replays

    def moved_to(self, count: int) -> Bookmark:
        kept = self.replays.copy()
        if count < self.count:
            kept = {key: replay for key, replay in kept.items() if replay.last.move <= count}
        return Bookmark(count, kept)

    def replay(
        self, key: Hashable, begin: Callable[[], Replay], moves: Callable[[int], list[Action]]
    ) -> Replay:
        """One that has caught up. `moves` gives those of a game's that follow some number."""
        found = self.replays.get(key) or begin()
        if behind := self.count - found.last.move:
            found = found.after(moves(found.last.move)[:behind])
        self.replays[key] = found
        return found
