"""Adds up a run of games. It takes the same memory however many games there are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from math import fsum
from operator import sub
from typing import Any, NamedTuple

import attrs

from chimera_rules.analysis.estimates import Estimate, Mean, Share
from chimera_rules.analysis.matches import Fault, Match, Outcome
from chimera_rules.analysis.utility import rivals_in, utility_of

Data = dict[str, Any]
Column = Sequence[float]

# Games are added up this many at a time, which is far quicker than one by one.
_BLOCK = 250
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


def _sums(columns: Iterable[Column]) -> Column:
    return [*map(sum, zip(*columns, strict=True))]


class Totals:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._rivals = rivals_in(match.rules)
        self._means: dict[Measure, Mean] = defaultdict(Mean)
        self._shares: dict[str, Share] = defaultdict(Share)
        self._block: list[Outcome] = []
        self.games = self.faulted = 0
        self.faults: list[Fault] = []
        self.interrupted = False

    def add(self, outcome: Outcome | Fault) -> None:
        if isinstance(outcome, Fault):
            self.faulted += 1
            self.faults = [*self.faults, outcome][:_FAULTS_KEPT]
            return
        self.games += 1
        self._block.append(outcome)
        if len(self._block) == _BLOCK:
            self._add_block()

    def _add_block(self) -> None:
        block, self._block = self._block, []
        if not block:
            return
        for measure, values in self.measures(block).items():
            self._means[measure].extend(values)
        # A penalty matters as much as a bonus, so shares are of points won or lost.
        sizes = {line: [sum(map(abs, x.lines[line])) for x in block] for line in block[0].lines}
        wholes = _sums(sizes.values())
        for line, parts in sizes.items():
            self._shares[line].extend(parts, wholes)

    def measures(self, games: Sequence[Outcome]) -> dict[Measure, Column]:
        """Each measure's value in each of the games."""
        scores: list[Column] = [*zip(*[game.scores for game in games], strict=True)]
        wins: list[Column] = [[n in game.winners for game in games] for n in range(len(scores))]
        found: dict[Measure, Column] = {}
        for name, columns in zip(_STANDING, (scores, wins, self._leads(scores)), strict=True):
            for player, values in enumerate(columns):
                found[Measure("player", player, name)] = values
            for bot in dict.fromkeys(self._match.names):
                found[Measure("bot", bot, name)] = self._of_bot(bot, columns, games)
        for line in games[0].lines:
            found[Measure("line", line, "mean_points")] = [sum(x.lines[line]) for x in games]
        found[Measure("game", "", "length")] = [game.moves for game in games]
        found[Measure("game", "", "branching")] = [game.branching for game in games]
        return found

    def _leads(self, scores: list[Column]) -> list[Column]:
        """How far each player is above the mean of their rivals."""
        if not any(self._rivals):
            return [[0.0] * len(own) for own in scores]
        return [
            [a - b / len(others) for a, b in zip(own, against, strict=True)] if others else own
            for own, others in zip(scores, self._rivals, strict=True)
            for against in [_sums(scores[other] for other in others)]
        ]

    def _of_bot(self, bot: str, columns: list[Column], games: Sequence[Outcome]) -> Column:
        """The mean over the places that it had in each game."""
        count = self._match.names.count(bot)
        places = {bots: [at == bot for at in bots] for bots in {game.bots for game in games}}
        rows = zip(zip(*columns, strict=True), games, strict=True)
        return [fsum(compress(row, places[game.bots])) / count for row, game in rows]

    def _figures(self, group: str, subject: int | str) -> Data:
        found: Data = {}
        for measure, mean in self._means.items():
            if measure[:2] == (group, subject):
                rate = measure.name == "win_rate"
                found |= _entry(measure.name, mean.rate() if rate else mean.estimate())
        return found

    def to_dict(self) -> Data:
        self._add_block()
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
        self._block: list[tuple[Outcome, Outcome]] = []
        self.games = 0

    def add(self, first: Outcome | Fault, second: Outcome | Fault) -> None:
        self.a.add(first)
        self.b.add(second)
        if isinstance(first, Outcome) and isinstance(second, Outcome):
            self.games += 1
            self._block.append((first, second))
            if len(self._block) == _BLOCK:
                self._add_block()

    def _add_block(self) -> None:
        block, self._block = self._block, []
        if not block:
            return
        a, b = map(Totals.measures, (self.a, self.b), zip(*block, strict=True))
        nothing = [0] * len(block)
        for measure in a | b:
            # A score line that a variant lacks scores nothing there.
            if measure.group == "line" or (measure in a and measure in b):
                x, y = a.get(measure, nothing), b.get(measure, nothing)
                means = self._pairs.setdefault(measure, (Mean(), Mean(), Mean()))
                for mean, values in zip(means, (x, y, [*map(sub, y, x)]), strict=True):
                    mean.extend(values)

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
        self._add_block()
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
