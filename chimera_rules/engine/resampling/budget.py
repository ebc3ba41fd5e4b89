"""Counts the work of asking the rules about positions that never were."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from chimera_rules.backends.python.state import State
from chimera_rules.compiler.ir import program as p
from chimera_rules.limits import Limits

_T = TypeVar("_T")


class Budget:
    """It is true while some is left."""

    def __init__(self, limits: Limits) -> None:
        self._each = limits.work
        self.left = limits.log_work // 2

    def __bool__(self) -> bool:
        return self.left > 0

    def pay(self, call: Callable[..., _T], state: State, *args: Any) -> _T:
        """Calls a method of a machine, and counts its work and that of copying its state."""
        state[p.WORK] = self._each
        try:
            return call(state, *args)
        finally:
            self.left -= self._each - max(state[p.WORK], 0) + len(state) // 64 + 1
