"""What a run of games has shown."""

from __future__ import annotations

from chimera_rules.analysis.totals import Data, PairedTotals, Totals


class Report:
    """Made by `simulate`. Games that faulted count in `faulted`, and in no figure."""

    def __init__(self, totals: Totals) -> None:
        self._totals = totals
        self.games, self.interrupted = totals.games, totals.interrupted
        self.faulted, self.faults = totals.faulted, totals.faults

    def to_dict(self) -> Data:
        """JSON-ready, as described in docs/analysis.md."""
        return self._totals.to_dict()


class Comparison:
    """Made by `compare`. `a` and `b` are the two variants' own reports."""

    def __init__(self, totals: PairedTotals) -> None:
        self._totals = totals
        self.a, self.b, self.games = Report(totals.a), Report(totals.b), totals.games

    def to_dict(self) -> Data:
        """JSON-ready, as described in docs/analysis.md."""
        return self._totals.to_dict()
