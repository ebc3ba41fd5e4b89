"""chimera-rules simulate"""

from __future__ import annotations

from chimera_rules.analysis import simulate
from chimera_rules.cli import figures, options, simulation
from chimera_rules.cli.output import Screen


def command(
    game: options.GameName,
    settings: options.Settings = None,
    overlays: options.Overlays = None,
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
    """Measure a game by letting bots play it many times."""
    with options.failing_as_json(as_json):
        rules = options.load(game, overlays, settings)
        with simulation.arranged({game: rules}, games, bots, workers, scheduler, rows, plot) as run:
            report = simulate(rules, seed=seed, rotate=rotate, **run).to_dict()
    if as_json:
        Screen().json({"ok": not report["faulted"], **report})
    else:
        Screen().lines(figures.report_lines(game, report))
    simulation.conclude({game: report}, plot, as_json)
