"""What the players of a ruleset are trying to do, learnt from a few random games."""

from __future__ import annotations

import random
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from math import copysign, sqrt
from operator import add
from statistics import fmean
from typing import NamedTuple

from attrs import evolve, frozen

from chimera_rules.analysis.luck import at_random
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Game, Ruleset
from chimera_rules.engine.inspect import Build

_TRIALS = 12
_LONGEST_TRIAL = 400
# Where the score changes more often than this, the next change is too near to judge a move by.
_SHORT_SPELL = 12
_FAR_ENOUGH = 40
_ROUNDING = 1e-9
_SMALL_PRIZE, _TOLL = 0.5, 1 / 2048

Rivals = tuple[tuple[int, ...], ...]


def rivals_in(rules: Ruleset) -> Rivals:
    """For each player, the players on other sides."""
    return _rivals(inspect.program(rules).sides[: rules.players])


def _rivals(sides: Sequence[object]) -> Rivals:
    players = range(len(sides))
    return tuple(
        tuple(b for b in players if b != a and (sides[a] is None or sides[a] != sides[b]))
        for a in players
    )


def mean(values: Sequence[float]) -> float:
    """Added up from left to right, as in the native search. That of no values is 0."""
    return reduce(add, values, 0) / len(values) if values else 0


def leads(values: Sequence[float], rivals: Rivals) -> list[float]:
    """How far each player is above the mean of their rivals, or above 0 if they have none."""
    return [
        own - mean([values[other] for other in others])
        for own, others in zip(values, rivals, strict=True)
    ]


@frozen
class Utility:
    rivals: Rivals
    together: bool = False
    # What a point is worth. It is negative where the lowest score wins.
    weight: float = 1.0
    # What a win is worth, where a usual lead in one deal is worth 1.
    prize: float = 2.0
    # What each move costs, so that a game which leads nowhere is given up.
    toll: float = 0.0
    # Whether the score tells who wins.
    is_for_points: bool = False
    # A playout stops at the first change in the score after this many moves.
    least_moves: int = 0

    def in_position(self, game: Game) -> Utility:
        """Where sides change, each player plays for the allies that they have here."""
        sides = inspect.sides(game)
        return self if sides is None else evolve(self, rivals=_rivals(sides))

    def when_learnt(self, scale: float) -> Utility:
        """For players whose usual lead in a deal is of this many points.

        They look to the end of the deal. Points count for more, as they tell who is ahead.
        """
        prize = _SMALL_PRIZE if self.is_for_points else self.prize
        return evolve(self, weight=copysign(1 / scale, self.weight), prize=prize, toll=_TOLL)

    def worth(self, points: Sequence[float], winners: Sequence[int]) -> list[float]:
        """How good it is for each player that these points were gained and these players won."""
        own = [
            self.weight * n + self.prize * (player in winners) for player, n in enumerate(points)
        ]
        return [mean(own)] * len(own) if self.together else leads(own, self.rivals)


class _Trial(NamedTuple):
    """A random game, played until it is over or some players would win it and others not."""

    scores: tuple[int, ...]
    winners: list[int]
    over: bool
    moves: int
    spells: int


def _trial(rules: Ruleset, seed: int) -> _Trial:
    game, rng, moves, spells = rules.new_game(seed), random.Random(seed), 0, 0
    while True:
        start, spells = game.scores, spells + 1
        while not game.is_over and game.scores == start and moves < _LONGEST_TRIAL:
            game.apply(at_random(game.legal_actions(), rng))
            moves += 1
        winners = inspect.leaders(game)
        if game.is_over or moves == _LONGEST_TRIAL or 0 < len(winners) < rules.players:
            return _Trial(game.scores, winners, game.is_over, moves, spells)


def utility_of(rules: Ruleset) -> Utility:
    return _learnt(inspect.build(rules))


@lru_cache(maxsize=16)
def _learnt(build: Build) -> Utility:
    rules, trials = Ruleset(build), []
    for seed in range(_TRIALS):
        with suppress(RulesError):
            trials.append(_trial(rules, seed))
    utility = Utility(rivals_in(rules))
    if not trials:
        return utility
    if all(len(trial.winners) in (0, rules.players) for trial in trials):
        # To share a win with unequal scores, and never to win alone, is to co-operate.
        shared = any(t.over and t.winners and len(set(t.scores)) > 1 for t in trials)
        utility = evolve(utility, together=shared)
    ahead = [lead / sqrt(t.spells) for t in trials for lead in utility.worth(t.scores, ())]
    won = [player in trial.winners for trial in trials for player in range(rules.players)]
    usual = fmean(won)
    trend = sum(lead * (win - usual) for lead, win in zip(ahead, won, strict=True))
    size = sqrt(fmean(lead * lead for lead in ahead)) or 1
    brief = fmean(trial.moves / trial.spells for trial in trials) < _SHORT_SPELL
    weight = (-1 if trend < -_ROUNDING * size else 1) / size
    for_points = all(_is_won_on_points(trial, weight) for trial in trials)
    return evolve(utility, weight=weight, is_for_points=for_points, least_moves=_FAR_ENOUGH * brief)


def _is_won_on_points(trial: _Trial, weight: float) -> bool:
    best = max(weight * score for score in trial.scores)
    return all(weight * trial.scores[player] == best for player in trial.winners)
