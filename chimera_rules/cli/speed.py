"""Says why games were not played natively, or not played well, and what to do about it."""

from __future__ import annotations

from chimera_rules.analysis import training_advice
from chimera_rules.cli.output import Screen, plain
from chimera_rules.engine.game import Ruleset
from chimera_rules.engine.inspect import NoCompiler


def explain_slowness(obstacle: Exception | None) -> None:
    if obstacle is None:
        return
    cause = str(obstacle)
    if isinstance(obstacle, NoCompiler):
        cause += f" {obstacle.REMEDY}"
    elif isinstance(obstacle, OSError):
        cause = f"The cache cannot be used: {cause}. Name another folder in CHIMERA_RULES_CACHE."
    line = f"These games could be played many times faster, with the same results. {cause}"
    Screen(stderr=True).unwrapped(plain(line, "dim"))


def explain_weakness(rules: Ruleset) -> None:
    if advice := training_advice(rules):
        Screen(stderr=True).unwrapped(plain(advice, "dim"))
