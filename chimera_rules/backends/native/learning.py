"""Self-play, and the steps by which it improves some weights."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import NamedTuple

from chimera_rules.backends.native.library import Library, address
from chimera_rules.backends.native.toolchain import cores
from chimera_rules.backends.plans import WIDTH, Plan, Rows


class Pupil(NamedTuple):
    """One run of games. `rivals` has a mask for each player."""

    library: Library
    plan: Plan
    rivals: Sequence[int]
    seed: int


class Lesson(NamedTuple):
    """As in runtime/learning.c."""

    decisions: float
    together: float
    weight: float
    prize: float
    toll: float
    credit: float
    entropy: float
    curiosity: float
    critic: float
    restless: float


class Results(NamedTuple):
    """`hands` counts each player of each deal, and `deals` those with a lead other than 0.

    `points` and `squares` add up those leads.
    """

    decisions: float
    hands: float
    deals: float
    points: float
    squares: float


class Pace(NamedTuple):
    rate: float
    damping: float
    momentum: float
    memory: float


class School:
    """Its results depend on the pupils, and not on how many cores they share."""

    def __init__(
        self,
        pupils: Sequence[Pupil],
        handles: Sequence[tuple[int, int]],
        weights: Rows,
        series: Sequence[range],
        pool: ThreadPoolExecutor | None,
    ) -> None:
        self._pupils, self._handles, self._weights, self._pool = pupils, handles, weights, pool
        self._seeds = [pupil.seed | 1 << 63 for pupil in pupils]
        self._series = array("q", chain(*((rows.start, rows.stop) for rows in series)))
        self._gradients = Rows(len(pupils) * weights.count)
        self._moments = Rows(2 * (weights.count + len(series)))
        self._uses = array("i", bytes(4 * self._gradients.count))
        # How often each row has been used.
        self.uses = array("q", bytes(8 * weights.count))

    def _play(self, number: int, lesson: Lesson) -> Results:
        pupil, start = self._pupils[number], number * self._weights.count
        given, rivals = array("d", (*lesson, *[0] * len(Results._fields))), array("q", pupil.rivals)
        seed, self._seeds[number] = self._seeds[number], 0
        sums = self._gradients.address + 4 * WIDTH * start, address(self._uses, start)
        pupil.library.code.take_lesson(
            *self._handles[number], address(given), address(rivals), seed, *sums
        )
        return Results(*given[len(lesson) :])

    def teach(self, lessons: Sequence[Lesson], pace: Pace) -> list[Results]:
        """Each pupil has one of the lessons."""
        count, speeds = len(self._pupils), array("d", pace)
        each = self._pool.map if self._pool else map
        results = [*each(self._play, range(count), lessons)]
        self._pupils[0].library.code.improve(
            *(self._weights.address, self._moments.address, self._weights.count),
            *(address(self._series), len(self._series) // 2),
            *(self._gradients.address, address(self._uses), count),
            *(address(self.uses), address(speeds)),
        )
        return results


@contextmanager
def schooling(pupils: Sequence[Pupil], weights: Rows, series: Sequence[range]) -> Iterator[School]:
    """The `series` are rows for rising numbers."""
    with ExitStack() as stack:
        handles = []
        for pupil in pupils:
            library, words = pupil.library, pupil.library.constants.after()
            game, plan = stack.enter_context(library.game()), words.value(pupil.plan)
            library.load(game, words)
            handles.append((game, stack.enter_context(library.mind(game, plan, weights))))
        threads = min(cores(), len(pupils))
        pool = stack.enter_context(ThreadPoolExecutor(threads)) if threads > 1 else None
        yield School(pupils, handles, weights, series, pool)
