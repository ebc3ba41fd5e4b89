"""chimera-rules test"""

from __future__ import annotations

import typer

from chimera_rules.cli import options
from chimera_rules.cli.examples import outcome_data, show_failures
from chimera_rules.cli.output import Screen, plain
from chimera_rules.compiler.options import accept
from chimera_rules.verify.examples import Outcome, run_examples
from chimera_rules.wording import counted


def command(
    game: options.GameName,
    settings: options.Settings = None,
    overlays: options.Overlays = None,
    as_json: options.Json = False,
) -> None:
    """Run a ruleset's examples."""
    fixed, screen = options.given(settings), Screen()
    with options.failing_as_json(as_json, examples=[]):
        rules = options.read(game, overlays, examples=True)
        accept(rules.game, fixed)
    outcomes = list(run_examples(rules, fixed))
    failed = [outcome for outcome in outcomes if outcome.failure]
    if as_json:
        screen.json(
            {"ok": not failed, "examples": list(map(outcome_data, outcomes)), "diagnostics": []}
        )
    else:
        show_failures(screen, failed)
        screen.unwrapped(plain(_summary(game, len(outcomes), len(failed)), _style(outcomes)))
    raise typer.Exit(bool(failed))


def _summary(game: str, total: int, failed: int) -> str:
    if not total:
        return f"{game} has no examples."
    if failed:
        return f"{game}: {failed} of {counted(total, 'example')} failed."
    return f"{game}: {counted(total, 'example')} passed."


def _style(outcomes: list[Outcome]) -> str:
    return "bold red" if any(o.failure for o in outcomes) else "green" if outcomes else "yellow"
