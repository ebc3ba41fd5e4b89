"""Shares a search's playouts among the moves, and keeps fewer of those as the budget goes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from math import ceil, fsum, sqrt
from random import Random
from typing import NamedTuple

from attrs import evolve

from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.inspect import Allowance, Sums

# So many moves are tried on one deal, where luck is the same for them all.
_BATCH = 8
# The share of the budget that may go on one pass through the moves.
_LONGEST_PASS = 0.5
# What similar moves have earned counts as this many playouts of a move's own.
_KIN_WEIGHT = 3
# More numbers than this would get too few playouts each to tell the reckless ones.
_LONG_RUN = 30
# A pass may take this share of the playouts so far, and this much effort.
_GROWTH = 1 / 8
_EFFORT_A_PASS = 5_000_000

# Out of turn, None is the choice to make no move.
Choice = Action | None
# Takes the numbers of some moves and the seeds of some deals: see Playouts.compare.
Compare = Callable[[Sequence[int], Sequence[int], Allowance], list[Sums]]


class Prior(NamedTuple):
    """What some moves are thought to be worth, the best first, as surely as by so many playouts."""

    worths: dict[Choice, float]
    playouts: float


class Rated(NamedTuple):
    """A move's worth beside the others', and the mean of its points if it was tried."""

    move: Choice
    worth: float
    points: float | None


class Halving:
    """With a `prior`, just its moves are tried. At least `few` of the moves stay to the end."""

    def __init__(
        self,
        moves: Sequence[Choice],
        prior: Prior | None,
        few: int,
        seed: int,
        budget: Allowance,
        clock: Callable[[], float],
    ) -> None:
        self._numbers = {move: number for number, move in enumerate(moves)}
        self._few = few
        self._rng = Random(seed)
        self._budget = budget
        self._left = evolve(budget)
        self._clock = clock
        self._ratings = _Ratings(moves, prior)
        legal = [move for move in moves if move]
        self._alive: list[Choice] = [
            *(prior.worths if prior else _varied(_thinned(legal), self._rng))
        ]
        self._count = len(self._alive if prior else moves)
        self._steps: Iterator[float] | None = None

    def best(self, compare: Compare) -> list[Rated]:
        for _ in self.steps(compare):
            pass
        return [*map(self._ratings.rated, self._alive)]

    def steps(self, compare: Compare) -> Iterator[float]:
        """Gives the share of the budget spent, before each batch. It can be taken up again."""
        self._steps = self._steps or self._passes(compare)
        return self._steps

    def _spent(self) -> float:
        budget, left = self._budget, self._left
        used = (budget.playouts - left.playouts) / budget.playouts
        return max(used, (budget.effort - left.effort) / budget.effort, self._clock())

    def _deals(self) -> int:
        """A pass takes more deals as the search goes on, but never much of the time."""
        count, spent = self._budget.playouts - self._left.playouts, self._spent()
        effort = self._budget.effort - self._left.effort
        share = min(_GROWTH, 1 / spent - 1, _EFFORT_A_PASS / effort) if effort else 0
        return max(1, int(count * share / len(self._alive)))

    def _passes(self, compare: Compare) -> Iterator[float]:
        alive = self._alive
        while len(alive) > 1 and (before := self._spent()) < 1:
            batches, deals = ceil(len(alive) / _BATCH), self._deals()
            for batch in range(batches):
                yield self._spent()
                moves = alive[batch::batches]
                seeds = [self._rng.getrandbits(64) for _ in range(deals)]
                found = compare([self._numbers[move] for move in moves], seeds, self._left)
                self._ratings.add(dict(zip(moves, found, strict=True)))
                if self._spent() - before >= _LONGEST_PASS:
                    break
            alive.sort(key=self._ratings.estimate, reverse=True)
            count = min(self._count, self._budget.playouts - self._left.playouts)
            del alive[max(self._few, ceil(count ** max(0, 1 - self._spent()))) :]


def _thinned(legal: Sequence[Action]) -> list[Action]:
    """Of a long run of numbers, such as bids, the first few and then ever fewer."""
    runs: dict[str, list[Action]] = defaultdict(list)
    for move in legal:
        if len(move.args) == 1 and type(move.args[0]) is int:
            runs[move.name].append(move)
    long = (run for run in runs.values() if len(run) > _LONG_RUN)
    left_out = {move for run in long for n, move in enumerate(run[:-1]) if n.bit_count() > 1}
    return [move for move in legal if move not in left_out]


def _varied(legal: Sequence[Action], rng: Random) -> list[Action]:
    """Shuffled, but with a lone `pass` ahead of a hundred bids, so that it is sure to be tried."""
    kinds = Counter(move.name for move in legal)
    return sorted(rng.sample(legal, len(legal)), key=lambda move: kinds[move.name])


def _features(move: Action) -> list[Hashable]:
    """What a move may share with others: its action, each argument, and the value it spells."""
    found: list[Hashable] = [move.name]
    for place, argument in enumerate(move.args):
        items = argument if isinstance(argument, tuple) else (argument,)
        found += [(move.name, place, item) for item in items]
    return found + [(move.name, str(move.value))] * (move.value is not None)


class _Ratings:
    """How much better each move has done than the others on the same deals.

    Without a prior, a move is expected to do as similar moves have done.
    """

    def __init__(self, moves: Sequence[Choice], prior: Prior | None) -> None:
        self._prior = prior
        features = {move: _features(move) for move in moves if move and not prior}
        uses = Counter(feature for each in features.values() for feature in each)
        self._shared: dict[Choice, list[Hashable]] = defaultdict(list)
        for move, each in features.items():
            self._shared[move] = [feature for feature in each if 1 < uses[feature] < len(moves)]
        self._totals: dict[Hashable, float] = defaultdict(float)
        self._counts: dict[Hashable, float] = defaultdict(float)
        self._points: dict[Choice, float] = defaultdict(float)

    def add(self, found: dict[Choice, Sums]) -> None:
        if not (deals := fsum(sums.deals for sums in found.values())):
            return
        # Holding its own in strong company is to a move's credit.
        company = fsum(self.estimate(move) * sums.deals for move, sums in found.items()) / deals
        for move, (lead, count, points) in found.items():
            self._points[move] += points
            for key in ((move,), *self._shared[move]):
                self._totals[key] += lead + company * count
                self._counts[key] += count

    def estimate(self, move: Choice) -> float:
        totals, counts, shared = self._totals, self._counts, self._shared[move]
        if self._prior:
            expected, weight = self._prior.worths[move], self._prior.playouts
        else:
            kin = sum(totals[key] / (counts[key] + _KIN_WEIGHT) for key in shared)
            expected, weight = kin / sqrt(len(shared) or 1), _KIN_WEIGHT
        return (totals[move,] + weight * expected) / (counts[move,] + weight)

    def rated(self, move: Choice) -> Rated:
        count = self._counts[move,]
        return Rated(move, self.estimate(move), self._points[move] / count if count else None)
