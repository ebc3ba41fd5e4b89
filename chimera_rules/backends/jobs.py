"""What a back end is asked to do in one go. It is quick to import, as the native one is not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import define, frozen

from chimera_rules.backends.plans import Clue, Learnt, Trail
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
class Guide:
    """A policy for the playouts. Of so many `tries`, a resample is picked that fits the `clues`.

    At each of the player's decisions, the policy's outlook stands in for a share of the rest of
    the playout. That share is the `faith`.
    """

    learnt: Learnt
    trail: Trail
    clues: Sequence[Clue]
    tries: int
    faith: float


@frozen
class Question:
    """Which of the `moves` is best for the player, by the measures of analysis/utility.py.

    Out of turn, None stands for making no move.
    """

    moves: Sequence[Any]
    player: int
    sides: Sequence[int | None]
    together: bool
    weight: float
    prize: float
    toll: float
    least_moves: int
    guide: Guide | None = None

    @property
    def has_trees(self) -> bool:
        return self.guide is None and self.moves[0] is not None


class Sums(NamedTuple):
    """A move's total lead over those tried with it, on so many deals, and its total of points."""

    lead: float
    deals: float
    points: float


@define
class Allowance:
    """What a search may still use."""

    playouts: int
    effort: int

    def __bool__(self) -> bool:
        return self.playouts > 0 and self.effort > 0
