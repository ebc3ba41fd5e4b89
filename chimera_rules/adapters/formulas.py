"""Works out a display once for all the players, until something that it reads has changed."""

from __future__ import annotations

from operator import is_not
from typing import Any

from chimera_rules.compiler.ir import program as p
from chimera_rules.engine.inspect import SafeEvaluator, State

_SCRATCH = frozenset({p.WORK, p.DEPTH})


class _Noting(State):
    """A copy of a state, which notes the slots that are `read` from it."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.read: set[int] = set()

    def __getitem__(self, slot: Any) -> Any:
        if type(slot) is int:
            self.read.add(slot)
        else:
            self.read.update(range(len(self))[slot])
        return list.__getitem__(self, slot)

    def copy(self) -> State:
        return self[:]  # type: ignore[no-any-return]


class Formulas:
    def __init__(self) -> None:
        # The slots that each last read, what they held, and its value.
        self._latest: dict[tuple[object, int], tuple[set[int], list[Any], Any]] = {}

    def value(
        self, formula: object, seat: int, state: State, sight: SafeEvaluator, read: set[int]
    ) -> Any:
        """The slots on which it depends are added to `read`."""
        found = self._latest.get((formula, seat))
        if found is None or any(map(is_not, found[1], map(state.__getitem__, found[0]))):
            value = sight.read(noting := _Noting(state), formula, seat)
            slots = noting.read - _SCRATCH
            found = self._latest[formula, seat] = slots, [state[slot] for slot in slots], value
        read |= found[0]
        return found[2]
