"""The state of a game is one flat list of immutable values; its layout is in ir.program."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

State = list[Any]
Cards = tuple[int, ...]

_V = TypeVar("_V")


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
        # Adding tuples is twice as fast as unpacking them, and every load makes these tables.
        alone = (item,)
        table += [subset + alone for subset in table]
    return table
