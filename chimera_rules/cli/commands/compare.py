"""chimera-rules compare"""

from __future__ import annotations

from typing import Annotated

import typer

from chimera_rules.analysis import compare
from chimera_rules.cli import figures, options, simulation
from chimera_rules.cli.output import Screen

First = Annotated[str, typer.Argument(metavar="A", help="A game.")]
Second = Annotated[str, typer.Argument(metavar="B", help="Another game, or the same one.")]
SettingsOfB = Annotated[
    list[str] | None,
    typer.Option("--option-b", metavar="NAME=VALUE", help="Set an option of B alone."),
]
OverlaysOfB = Annotated[
    list[str] | None,
    typer.Option("--with-b", metavar="OVERLAY", help="Apply an overlay to B alone."),
]


def command(
    a: First,
    b: Second,
    settings: options.Settings = None,
    overlays: options.Overlays = None,
    settings_b: SettingsOfB = None,
    overlays_b: OverlaysOfB = None,
    games: simulation.Games = 1000,
    bots: simulation.Bots = "random",
    rotate: simulation.Rotate = False,
    seed: options.Seed = None,
    workers: simulation.Workers = None,
    scheduler: simulation.Scheduler = None,
    rows: simulation.Csv = None,
    plot: simulation.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Play two variants on the same seeds, and say what differs."""
    settings_b, overlays_b = settings_b or [], overlays_b or []
    name = " ".join([b, *(f"with {overlay}" for overlay in overlays_b), *settings_b])
    name += " again" * (name == a)
    with options.failing_as_json(as_json):
        variants = {
            a: options.load(a, overlays, settings),
            name: options.load(b, (overlays or []) + overlays_b, (settings or []) + settings_b),
        }
        with simulation.arranged(variants, games, bots, workers, scheduler, rows, plot) as run:
            found = compare(*variants.values(), seed=seed, rotate=rotate, **run).to_dict()
    if as_json:
        Screen().json({"ok": not (found["a"]["faulted"] or found["b"]["faulted"]), **found})
    else:
        Screen().lines(figures.comparison_lines(a, name, found))
    simulation.conclude({a: found["a"], name: found["b"]}, plot, as_json)
