"""Works out what is only said or shown. Play does not depend on it, so its faults stop nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

from chimera_rules.backends.python.runtime.sight import Sight
from chimera_rules.backends.python.state import State, cards_of
from chimera_rules.compiler import tree as t
from chimera_rules.compiler.ir import program as p
from chimera_rules.diagnostics import Diagnostic, RulesError, printable
from chimera_rules.engine.views.viewpoint import REFEREE, Viewpoint

_WORK_A_READ = 2
# These faults quote a value, which may be one that only the referee knows.
_WITHOUT_THE_VALUE = {
    "range": "A number here is outside its range.",
    "missing-row": "A table has no row for a value here.",
}


def fault_text(fault: Diagnostic, pov: Viewpoint) -> str:
    """One line: the file, the line and the cause."""
    cause = fault.title
    if pov.viewer is not REFEREE:
        cause = _WITHOUT_THE_VALUE.get(fault.code, cause)
    return printable(f"{fault.span}: {cause}" if fault.span else cause)


def _overlook(fault: Diagnostic) -> None:
    pass


class SafeEvaluator(Sight):
    """Its work comes out of `left`, never out of the game's, and its faults go to `report`.

    A condition on sight that faults counts as false, so that a fault shows nothing hidden.
    """

    def __init__(
        self,
        sight: Sight,
        left: int | None = None,
        report: Callable[[Diagnostic], None] = _overlook,
    ) -> None:
        self.program, self.zones, self.evaluate = sight.program, sight.zones, sight.evaluate
        self.piles = sight.piles
        self._each = self.program.limits.work
        # By default, one thing that runs away leaves a whole budget for the rest.
        self.left = 2 * self._each if left is None else left
        self.report = report
        self._runaways: dict[object, Diagnostic] = {}

    def reporting_to(self, report: Callable[[Diagnostic], None]) -> SafeEvaluator:
        """A copy that goes on from where this one is."""
        other = SafeEvaluator(self, self.left, report)
        other._runaways = self._runaways.copy()
        return other

    def audience(self, state: State, place: p.Place) -> int:
        if place.sight is not None:
            return place.sight
        found = self.read(state, place.holder.sight, place.offset)
        return place.least if found is None else found

    def shows(self, state: State, display: t.Formula, subject: int, pov: Viewpoint) -> bool:
        return not display.sight or pov.among(self.read(state, display.sight, subject) or 0)

    def displays(self, state: State, pov: Viewpoint, unseen: int) -> Iterator[Any]:
        """The value of every display, with None for those that are kept from the viewer."""
        cards = cards_of((1 << len(self.program.cards)) - 1 & ~unseen)
        for display in takewhile(lambda _: self.left > 0, self.program.game.displays):
            seats = [seat or 0 for seat in self.program.subjects(display)]
            for subject in seats or cards:
                shown = self.shows(state, display, subject, pov)
                yield self.read(state, display, subject) if shown else None

    def read(
        self, state: State, entry: object, *args: Any, measure: Callable[[Any], int] | None = None
    ) -> Any:
        """The value of one of the program's definitions or formulas, or None if it faults.

        `measure` gives the further work that a value will cause.
        """
        self.left -= _WORK_A_READ
        if entry in self._runaways:
            return self.report(self._runaways[entry])
        assert self.evaluate is not None
        work, depth = state[p.WORK], state[p.DEPTH]
        given = state[p.WORK] = max(0, min(self._each, self.left))
        state[p.DEPTH] = 0
        try:
            value = self.evaluate(state, entry, *args)
            if measure and value is not None:
                state[p.WORK] -= measure(value)
            return value
        except RulesError as failure:
            return self.report(self._noted(entry, failure, state))
        finally:
            self.left -= given - max(state[p.WORK], 0)
            state[p.WORK], state[p.DEPTH] = work, depth

    def aside(self, state: State, site: int, report: Callable[[Diagnostic], None]) -> Any:
        """A guard for the compiled statements at a site, or None if they have run away before."""
        if site in self._runaways:
            return report(self._runaways[site])
        return self._guard(state, site, report)

    @contextmanager
    def _guard(
        self, state: State, site: int, report: Callable[[Diagnostic], None]
    ) -> Iterator[None]:
        work = state[p.WORK]
        given = state[p.WORK] = max(0, min(self._each, self.left))
        try:
            yield
        except RulesError as failure:
            report(self._noted(site, failure, state))
        except RecursionError:
            span = self.program.sites[site].span
            report(self._noted(site, self.program.limits.exceeded("call_depth", span), state))
        finally:
            self.left -= given - max(state[p.WORK], 0)
            state[p.WORK] = work

    def _noted(self, key: object, failure: RulesError, state: State) -> Diagnostic:
        """What has passed a limit once is not tried again, as it would use up all that is left."""
        fault = failure.diagnostics[0]
        if state[p.WORK] < 0:
            slow = self.program.limits.exceeded(
                "work", fault.span, "This takes too long to work out"
            )
            fault = slow.diagnostics[0]
        if fault.code == "limit":
            self._runaways[key] = fault
        return fault
