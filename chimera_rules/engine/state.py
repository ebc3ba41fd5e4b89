"""The state of a game is one flat list of immutable values; see compiler.program for its layout."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

State = list[Any]
Cards = tuple[int, ...]

_K = TypeVar("_K")
_V = TypeVar("_V")
# In words of memory, roughly.
_ROOM = 4_000_000
_ENTRY = 100


class Shelf:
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
        shelf: Shelf | None = None,
    ) -> None:
        self._compute = compute
        self._size = size
        self._shelf = shelf or Shelf()
        self._shelf.memos.append(self)

    def __missing__(self, key: _K) -> _V:
        found = self._compute(key)
        self._shelf.take(self._size(found) if self._size else 0)
        self[key] = found
        return found


def cards_of(mask: int) -> Cards:
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return tuple(found)


def subsets_by_mask(items: Iterable[_V]) -> list[tuple[_V, ...]]:
    """At each index, the items whose bits that index has."""
    table: list[tuple[_V, ...]] = [()]
    for item in items:
        table += [(*subset, item) for subset in table]
    return table
