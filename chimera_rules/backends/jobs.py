"""What a back end is asked to do in one go. It is quick to import, as the native one is not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import define, frozen

from chimera_rules.backends.python.state import State


@frozen
class Job:
    """Games from a `position` or else from a new deal, of `most` moves at most.

    A row of `scores` has each player's. That of an `outcome` goes on with each scorer's points on
    each line, a bit for each winner, and the numbers of moves made and of moves offered. Both play
    at random to the end. A `hunt` plays by habit, with `checks` of the cards, the invariants and
    the winners. Its row has the effort, and if it is `traced`, a hash of every move.
    """

    kind: str
    most: int
    position: State | None = None
    checks: bool = True
    traced: bool = False


class Redeal(NamedTuple):
    """All that a resample needs where no variable is secret. See engine/resampling/sampler.py.

    Each of the `dealers` is masks, an order and open slots. Each of the `bags` is a slice of the
    `holders`, the cards that stay themselves, the others, and whether those differ.
    """

    state: State
    hidden: int
    holders: Sequence[int]
    dealers: Sequence[tuple[Sequence[int], Sequence[int], Sequence[int]]]
    bags: Sequence[tuple[slice, Sequence[int], Sequence[int], bool]]
    pointers: Sequence[tuple[int, str]]


@frozen
class Question:
    """Which of the `moves` is best for the player, by the measures of analysis/utility.py."""

    moves: Sequence[Any]
    player: int
    sides: Sequence[int | None]
    together: bool
    weight: float
    least_moves: int


@define
class Allowance:
    """What a search may still use."""

    playouts: int
    effort: int

    def __bool__(self) -> bool:
        return self.playouts > 0 and self.effort > 0
