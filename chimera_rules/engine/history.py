"""How a game came to be where it is. Undo, rollback and the log all replay it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from attrs import frozen

from chimera_rules.backends.python.state import State
from chimera_rules.compiler.ir import program as p
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.origins import Origin
from chimera_rules.engine.views.log import Chapter
from chimera_rules.engine.views.recorder import Recorder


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
        return cls(machine, recorder, state, Chapter(None, recorder.records))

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
            last, recorder.records = Chapter(last, recorder.records), []
        return Replay(machine, recorder, state, last)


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
