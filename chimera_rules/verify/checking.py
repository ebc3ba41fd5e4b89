"""Verifies a ruleset from a test."""

from __future__ import annotations

import os
from typing import Any

from chimera_rules.compiler.frontend import read_rules, resolver
from chimera_rules.diagnostics import RulesError, error
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Ruleset
from chimera_rules.verify.findings import Finding
from chimera_rules.verify.verification import GAMES, Report, Verifier


class Unsound(RulesError, AssertionError):
    """What `check` raises when the rules fail."""

    story = ""

    def __str__(self) -> str:
        return self.story


def check(
    rules: Ruleset | str | os.PathLike[str],
    /,
    *,
    games: int = GAMES,
    seed: int = 0,
    strict: bool = False,
    hunt: int | None = None,
) -> dict[str, Any]:
    """Verifies a ruleset as the command does, and gives its coverage.

    Options that were given to `load` are kept, and the others are varied. The result lists the
    `warnings` too, and if `strict` they raise as a failure does. `hunt` is a number of quick games.
    """
    __tracebackhide__ = True
    if type(games) is not int or games < 1 or type(seed) is not int:
        raise error("bad-argument", "'games' is a whole number above 0, and 'seed' a whole number.")
    if type(strict) is not bool:
        raise error("bad-argument", "'strict' is True or False.")
    if hunt is not None and (type(hunt) is not int or hunt < 0):
        raise error("bad-argument", "'hunt' is a number of games, 0 or more.")
    if isinstance(rules, Ruleset):
        was, fixed = inspect.checked(rules), inspect.given_options(rules)
        read = read_rules(was.root, was.overlays, resolver(was.links), was.limits, examples=True)
    else:
        read, fixed = inspect.read(rules, examples=True), {}
    verifier = Verifier(
        read, fixed, native=not isinstance(rules, Ruleset) or inspect.is_native(rules)
    )
    verifier.run_examples()
    verifier.play(games, seed)
    verifier.hunt(games, seed, hunt)
    report = verifier.report
    if not report.ok or (strict and report.warnings):
        raise _unsound(report, report.warnings if strict else [])
    return {**report.coverage.to_dict(), "warnings": [x.to_dict() for x in report.warnings]}


def _unsound(report: Report, warnings: list[Finding]) -> Unsound:
    found = [(o.example.name, each) for o in report.examples for each in o.failure]
    if failure := report.failure:
        found.append((failure.heading(), failure.diagnostic))
    told = [f"FAILED {name}\n{diagnostic}" for name, diagnostic in found]
    if failure:
        told += ["\n".join(failure.story()), failure.example or ""]
    for warning in warnings:
        told += [f"WARNING {warning.heading()}\n{warning.diagnostic}", "\n".join(warning.story())]
    unsound = Unsound(*(each for _, each in found), *(each.diagnostic for each in warnings))
    unsound.story = "\n\n".join(filter(None, told))
    return unsound
