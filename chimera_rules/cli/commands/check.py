"""chimera-rules check"""

from __future__ import annotations

from collections.abc import Mapping

import typer

from chimera_rules.cli import options
from chimera_rules.cli.output import Screen, plain
from chimera_rules.diagnostics import RulesError
from chimera_rules.verify.settings import as_flags, settings_to_try
from chimera_rules.verify.startup import Fault, starting_faults
from chimera_rules.wording import counted


def command(
    game: options.GameName,
    settings: options.Settings = None,
    overlays: options.Overlays = None,
    as_json: options.Json = False,
) -> None:
    """Find the mistakes in a ruleset.

    Checks every name and type, then starts a game with each of many choices of options.
    """
    fixed = options.given(settings)
    tried: list[dict[str, object]] = []
    try:
        rules = options.read(game, overlays, examples=True)
        tried = settings_to_try(rules, fixed)
        faults = starting_faults(rules, tried)
    except RulesError as failure:
        faults = [Fault(diagnostic, {}) for diagnostic in failure.diagnostics]
    screen = Screen()
    if as_json:
        found = [{**f.diagnostic.to_dict(), "options": f.options} for f in faults]
        screen.json({"ok": not faults, "tried": tried, "diagnostics": found})
    elif faults:
        for fault in faults:
            _show(screen, fault, fixed)
        screen.unwrapped(plain(f"{game}: {counted(len(faults), 'error')}.", "bold red"))
    else:
        ways = f"A game starts with {counted(len(tried), 'choice')} of options."
        screen.unwrapped(plain(f"{game}: no errors.", "green") + " " + plain(ways))
    raise typer.Exit(bool(faults))


def _show(screen: Screen, fault: Fault, fixed: Mapping[str, object]) -> None:
    screen.diagnostic(fault.diagnostic)
    if fault.options.keys() - fixed:
        screen.unwrapped(plain(f"  This happens with {as_flags(fault.options)}"))
    screen.line()
