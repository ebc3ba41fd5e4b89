"""Adds up a run of games. It takes the same memory however many games there are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import attrs

from chimera_rules.analysis.estimates import Estimate, Mean, Share
from chimera_rules.analysis.matches import Fault, Match, Outcome
from chimera_rules.analysis.utility import leads, rivals_in, utility_of

Data = dict[str, Any]

_FAULTS_KEPT = 5
_FALSE_ALARMS = 0.05
_STANDING = ("mean_score", "win_rate", "lead")


class Measure(NamedTuple):
    """Such as the `win_rate` of `player` 2. The groups are player, bot, line and game."""

    group: str
    subject: int | str
    name: str


def _entry(name: str, estimate: Estimate) -> Data:
    return {name: estimate.value, f"{name}_ci": estimate.interval and list(estimate.interval)}


class Totals:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._rivals = rivals_in(match.rules)
        self._means: dict[Measure, Mean] = defaultdict(Mean)
        self._shares: dict[str, Share] = defaultdict(Share)
        self.games = self.faulted = 0
        self.faults: list[Fault] = []
        self.interrupted = False

    def add(self, outcome: Outcome | Fault) -> dict[Measure, float]:
        if isinstance(outcome, Fault):
            self.faulted += 1
            self.faults = [*self.faults, outcome][:_FAULTS_KEPT]
            return {}
        measures = self._measures(outcome)
        for measure, value in measures.items():
            self._means[measure].add(value)
        # A penalty matters as much as a bonus, so shares are of points won or lost.
        sizes = {name: sum(map(abs, points)) for name, points in outcome.lines.items()}
        for name, size in sizes.items():
            self._shares[name].add(size, sum(sizes.values()))
        self.games += 1
        return measures

    def _measures(self, outcome: Outcome) -> dict[Measure, float]:
        scores, found = outcome.scores, dict[Measure, float]()
        wins = [player in outcome.winners for player in range(len(scores))]
        ahead = leads(scores, self._rivals) if any(self._rivals) else [0.0] * len(scores)
        standing: tuple[Sequence[float], ...] = (scores, wins, ahead)
        for name, values in zip(_STANDING, standing, strict=True):
            for player, value in enumerate(values):
                found[Measure("player", player, name)] = value
            for bot in dict.fromkeys(self._match.names):
                own = [value for value, at in zip(values, outcome.bots, strict=True) if at == bot]
                found[Measure("bot", bot, name)] = fmean(own)
        for line, points in outcome.lines.items():
            found[Measure("line", line, "mean_points")] = sum(points)
        found[Measure("game", "", "length")] = outcome.moves
        found[Measure("game", "", "branching")] = outcome.branching
        return found

    def _figures(self, group: str, subject: int | str) -> Data:
        found: Data = {}
        for measure, mean in self._means.items():
            if measure[:2] == (group, subject):
                rate = measure.name == "win_rate"
                found |= _entry(measure.name, mean.rate() if rate else mean.estimate())
        return found

    def to_dict(self) -> Data:
        match, rules = self._match, self._match.rules
        names = match.names if self.games else ()
        moved = match.rotate and len(set(names)) > 1
        return {
            "game": rules.name,
            "options": rules.options,
            "seed": match.seed,
            "games": self.games,
            "interrupted": self.interrupted,
            "lowest_wins": utility_of(rules).weight < 0,
            "players": [
                {"player": n, "bot": None if moved else name, **self._figures("player", n)}
                for n, name in enumerate(names)
            ],
            "bots": [{"bot": name, **self._figures("bot", name)} for name in dict.fromkeys(names)],
            **self._figures("game", ""),
            "score_lines": [
                {"name": name, **self._figures("line", name), **_entry("share", share.estimate())}
                for name, share in self._shares.items()
            ],
            "faulted": self.faulted,
            "faults": [attrs.asdict(fault) for fault in self.faults],
        }


class PairedTotals:
    """Of two variants that are played on the same seeds."""

    def __init__(self, a: Match, b: Match) -> None:
        self.a, self.b = Totals(a), Totals(b)
        self._pairs: dict[Measure, tuple[Mean, Mean, Mean]] = {}
        self.games = 0

    def add(self, first: Outcome | Fault, second: Outcome | Fault) -> None:
        a, b = self.a.add(first), self.b.add(second)
        if not (a and b):
            return
        self.games += 1
        for measure in a | b:
            # A score line that a variant lacks scores nothing there.
            if measure.group == "line" or (measure in a and measure in b):
                x, y = a.get(measure, 0), b.get(measure, 0)
                means = self._pairs.setdefault(measure, (Mean(), Mean(), Mean()))
                for mean, value in zip(means, (x, y, y - x), strict=True):
                    mean.add(value)

    def _beyond_noise(self) -> set[Measure]:
        """By Holm's method, as among dozens of measures some would look different by luck."""
        chances = {measure: means[2].p_value() for measure, means in self._pairs.items()}
        found: set[Measure] = set()
        for measure in sorted(chances, key=chances.__getitem__):
            if chances[measure] * (len(chances) - len(found)) > _FALSE_ALARMS:
                break
            found.add(measure)
        return found

    def to_dict(self) -> Data:
        real = self._beyond_noise()
        return {
            "games": self.games,
            "a": self.a.to_dict(),
            "b": self.b.to_dict(),
            "differences": [
                {
                    "group": measure.group,
                    "subject": measure.subject,
                    "measure": measure.name,
                    "a": a.value,
                    "b": b.value,
                    **_entry("difference", change.estimate()),
                    "beyond_noise": measure in real,
                }
                for measure, (a, b, change) in self._pairs.items()
            ],
        }
