"""Information-set Monte Carlo tree search, with successive halving of the moves at the root."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from math import ceil, fsum, inf, sqrt
from random import Random

from attrs import evolve

from chimera_rules.analysis.luck import by_chance
from chimera_rules.analysis.playouts import Playouts
from chimera_rules.analysis.utility import Utility, utility_of
from chimera_rules.diagnostics import RulesError, error
from chimera_rules.engine import inspect
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.engine.inspect import Allowance, Question, State, Unsupported, searching

# The default budget ends at whichever of these comes first.
_PLAYOUTS = 600
_EFFORT = 3_000_000
# So many moves are tried on one deal, where luck is the same for them all.
_BATCH = 8
# The share of the budget that may go on one pass through the moves.
_LONGEST_PASS = 0.5
# What similar moves have earned counts as this many playouts of a move's own.
_PRIOR_WEIGHT = 3
# More numbers than this would get too few playouts each to tell the reckless ones.
_LONG_RUN = 30
# A pass may take this share of the playouts so far, and this much effort.
_GROWTH = 1 / 8
_EFFORT_A_PASS = 5_000_000
# Until this share is spent, the rest cannot be foretold. After that, it is too late to begin again.
_EARLY, _LATE = 0.01, 0.5
_ENDLESS = 1 << 62

# Takes the numbers of some moves and the seeds of some deals: see Playouts.compare.
Compare = Callable[[Sequence[int], Sequence[int], Allowance], list[tuple[float, float]]]


def decision(game: Game) -> Sequence[Action]:
    if game.is_over:
        raise error("bad-argument", "The game is over, so there is no move to choose.")
    return game.legal_actions()


class SearchBot:
    """Chooses from what the player to move knows, and from nothing else.

    With `seconds` the moves depend on the machine. Otherwise they depend on `seed`.
    """

    def __init__(
        self, *, playouts: int | None = None, seconds: float | None = None, seed: int | None = None
    ) -> None:
        if playouts is not None and (type(playouts) is not int or playouts < 1):
            raise error("bad-argument", "'playouts' is a whole number, 1 or more.")
        if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < inf):
            raise error("bad-argument", "'seconds' is a number above 0.")
        most = min(playouts or (_ENDLESS if seconds else _PLAYOUTS), _ENDLESS)
        self._allowance = Allowance(most, _ENDLESS if playouts or seconds else _EFFORT)
        self._seconds = seconds or inf
        self._rng = Random(seed)

    def __call__(self, game: Game) -> Action:
        legal = decision(game)
        if game.actor == CHANCE:
            return by_chance(legal, self._rng)
        return legal[0] if len(legal) == 1 else self._search(game, inspect.landmarks(legal))

    def _search(self, game: Game, legal: Sequence[Action]) -> Action:
        """It begins in Python, and begins again natively as soon as it can."""
        player, utility, seed = game.actor or 0, utility_of(game.rules), self._rng.getrandbits(64)
        make, redeal = inspect.resampler(game, player)
        accelerator, began = inspect.accelerator(game), time.perf_counter()

        def clock() -> float:
            return (time.perf_counter() - began) / self._seconds

        def resample(seed: int) -> Game | None:
            with suppress(RulesError):
                return make(seed)
            return None

        def resample_state(seed: int) -> State | None:
            supposed = resample(seed)
            return inspect.state(supposed) if supposed else None

        playouts = Playouts(legal, player, utility, resample, lambda: clock() < 1)
        halving, library = _Halving(legal, seed, self._allowance, clock), None
        for spent in takewhile(lambda spent: spent < _LATE, halving.steps(playouts.compare)):
            ahead = (time.perf_counter() - began) / max(spent, _EARLY)
            if library := accelerator.library(ahead, wait=False):
                break
        if library:
            question = _question(game, legal, utility)
            with suppress(Unsupported), searching(library, question, redeal, resample_state) as c:
                return _Halving(legal, seed, self._allowance, clock).best(c.compare)
        move = halving.best(playouts.compare)
        accelerator.spent += time.perf_counter() - began
        return move


def _question(game: Game, legal: Sequence[Action], utility: Utility) -> Question:
    sides = inspect.program(game).sides[: game.rules.players]
    measures = utility.together, utility.weight, utility.least_moves
    return Question(legal, game.actor or 0, sides, *measures)


class _Halving:
    """Shares the playouts among the moves, and keeps fewer of those as the budget goes."""

    def __init__(
        self, legal: Sequence[Action], seed: int, budget: Allowance, clock: Callable[[], float]
    ) -> None:
        self._legal = legal
        self._rng = Random(seed)
        self._budget = budget
        self._left = evolve(budget)
        self._clock = clock
        self._ratings = _Ratings(legal)
        self._alive = _varied(_thinned(legal), self._rng)
        self._steps: Iterator[float] | None = None

    def best(self, compare: Compare) -> Action:
        for _ in self.steps(compare):
            pass
        return self._alive[0]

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
        alive, numbers = self._alive, {move: number for number, move in enumerate(self._legal)}
        while (before := self._spent()) < 1:
            batches, deals = ceil(len(alive) / _BATCH), self._deals()
            for batch in range(batches):
                yield self._spent()
                moves, seeds = (
                    alive[batch::batches],
                    [self._rng.getrandbits(64) for _ in range(deals)],
                )
                found = compare([numbers[move] for move in moves], seeds, self._left)
                self._ratings.add(dict(zip(moves, found, strict=True)))
                if self._spent() - before >= _LONGEST_PASS:
                    break
            alive.sort(key=self._ratings.estimate, reverse=True)
            count = min(len(self._legal), self._budget.playouts - self._left.playouts)
            del alive[max(2, ceil(count ** max(0, 1 - self._spent()))) :]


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
    """How much better each move has done than the others on the same deals."""

    def __init__(self, legal: Sequence[Action]) -> None:
        features = {move: _features(move) for move in legal}
        uses = Counter(feature for each in features.values() for feature in each)
        self._shared = {
            move: [feature for feature in each if 1 < uses[feature] < len(legal)]
            for move, each in features.items()
        }
        self._totals: dict[Hashable, float] = defaultdict(float)
        self._counts: dict[Hashable, float] = defaultdict(float)

    def add(self, found: dict[Action, tuple[float, float]]) -> None:
        """Takes each move's total lead, and the number of deals that it is from."""
        if not (deals := fsum(count for _, count in found.values())):
            return
        # Holding its own in strong company is to a move's credit.
        company = fsum(self.estimate(move) * count for move, (_, count) in found.items()) / deals
        for move, (lead, count) in found.items():
            for key in ((move,), *self._shared[move]):
                self._totals[key] += lead + company * count
                self._counts[key] += count

    def estimate(self, move: Action) -> float:
        totals, counts, shared = self._totals, self._counts, self._shared[move]
        kin = sum(totals[key] / (counts[key] + _PRIOR_WEIGHT) for key in shared) / sqrt(
            len(shared) or 1
        )
        return (totals[move,] + _PRIOR_WEIGHT * kin) / (counts[move,] + _PRIOR_WEIGHT)
