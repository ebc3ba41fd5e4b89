"""Caches with a bound on their memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

_K = TypeVar("_K")
_V = TypeVar("_V")
# In words of memory, roughly.
_ROOM = 4_000_000
_ENTRY = 100


class Pool:
    """The room for some memos. They all start again when it is full."""

    def __init__(self) -> None:
        self.memos: list[dict[Any, Any]] = []
        self._left = _ROOM

    def take(self, room: int) -> None:
        self._left -= _ENTRY + room
        if self._left < 0:
            self._left = _ROOM
            for memo in self.memos:
                memo.clear()


class Memo(dict[_K, _V]):
    """A table that fills itself in as it is read. `size` gives the room that a value takes."""

    def __init__(
        self,
        compute: Callable[[_K], _V],
        size: Callable[[_V], int] | None = None,
        pool: Pool | None = None,
    ) -> None:
        self._compute = compute
        self._size = size
        self.pool = pool or Pool()
        self.pool.memos.append(self)

    def __missing__(self, key: _K) -> _V:
        found = self._compute(key)
        self.pool.take(self._size(found) if self._size else 0)
        self[key] = found
        return found
