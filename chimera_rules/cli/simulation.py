"""What `simulate` and `compare` share: options, workers, progress and files."""

from __future__ import annotations

import csv
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from chimera_rules.analysis import Fault, Outcome, charts
from chimera_rules.analysis.bots import BOT_NAMES
from chimera_rules.analysis.matches import Match
from chimera_rules.analysis.totals import Data
from chimera_rules.analysis.workers import cluster, local_pool
from chimera_rules.cli.files import accessing
from chimera_rules.cli.output import Screen, plain
from chimera_rules.cli.progress import progress
from chimera_rules.cli.speed import explain_slowness, explain_weakness
from chimera_rules.diagnostics import error
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Ruleset
from chimera_rules.wording import counted

Games = Annotated[int, typer.Option("--games", metavar="N", min=1, help="How many games to play.")]
Bots = Annotated[
    str,
    typer.Option(
        "--bots",
        metavar="BOT,...",
        help=f"{BOT_NAMES}. The last takes any places left.",
    ),
]
Rotate = Annotated[bool, typer.Option("--rotate", help="Move the bots on a seat each game.")]
Workers = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", min=1, max=1024, help="Cores to use. All by default."),
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
]
Csv = Annotated[Path | None, typer.Option("--csv", metavar="FILE", help="Write a row per game.")]
Plot = Annotated[Path | None, typer.Option("--plot", metavar="FILE", help="Draw a chart.")]


@contextmanager
def arranged(
    variants: Mapping[str, Ruleset],
    games: int,
    bots: str,
    workers: int | None,
    scheduler: str | None,
    rows: Path | None,
    plot: Path | None,
) -> Iterator[dict[str, Any]]:
    """The arguments for a run. Whatever can be refused is refused before a game is played."""
    if scheduler and workers:
        raise typer.BadParameter("A cluster has its own workers.", param_hint="'--workers'")
    names = [name.strip() for name in bots.split(",")]
    matches = [Match.of(rules, names, 0, False) for rules in variants.values()]
    accelerators = [] if scheduler else [*map(inspect.accelerator, variants.values())]
    native = all(accelerator.is_possible() for accelerator in accelerators)
    if plot:
        charts.check(plot)
        if plot.is_dir() or not os.access(plot.parent, os.W_OK):
            raise error("file", f"Cannot write {plot}.")
    with ExitStack() as stack:
        executor, cores = None, min(workers or inspect.cores(), games)
        if scheduler:
            executor, cores = stack.enter_context(cluster(scheduler))
        # Native games between random bots need only threads.
        elif cores > 1 and not (native and matches[0].is_random):
            executor = stack.enter_context(local_pool(cores))
        listeners = [stack.enter_context(_progress(games))]
        if rows:
            listeners.append(stack.enter_context(_table(rows, variants)))
        yield {
            "games": games,
            "bots": names,
            "executor": executor,
            "workers": cores,
            "on_game": lambda *outcomes: [listener(*outcomes) for listener in listeners],
        }
    explain_slowness(next((x.obstacle for x in accelerators if x.obstacle), None))
    for rules in variants.values() if not matches[0].is_random else ():
        explain_weakness(rules)


@contextmanager
def _progress(games: int) -> Iterator[Callable[..., None]]:
    numbers = count(1)
    with progress(lambda done: f"{round(done * games):,} of {games:,} games", quiet=2) as show:
        yield lambda *_: show(next(numbers) / games)


@contextmanager
def _table(path: Path, variants: Mapping[str, Ruleset]) -> Iterator[Callable[..., None]]:
    players = range(max(rules.players for rules in variants.values()))
    lines = (line for rules in variants.values() for line in inspect.program(rules).game.scores)
    columns = [
        *("variant", "game", "seed", "moves", "branching"),
        *(f"{name}_{player}" for name in ("bot", "score", "won") for player in players),
        *dict.fromkeys(f"line_{line.name}" for line in lines),
        "fault",
    ]
    with accessing(path, "write"):
        stream = path.open("w", encoding="utf-8", newline="")
    writer = csv.DictWriter(stream, columns)
    writer.writeheader()

    def write(*outcomes: Outcome | Fault) -> None:
        with accessing(path, "write"):
            for name, outcome in zip(variants, outcomes, strict=True):
                writer.writerow({"variant": name, **_row(outcome)})

    try:
        yield write
    finally:
        with accessing(path, "write"):
            stream.close()


def _row(outcome: Outcome | Fault) -> Data:
    row: Data = {"game": outcome.number, "seed": outcome.seed}
    if isinstance(outcome, Fault):
        return {**row, "fault": outcome.message.partition("\n")[0]}
    for player, (bot, score) in enumerate(zip(outcome.bots, outcome.scores, strict=True)):
        won = int(player in outcome.winners)
        row |= {f"bot_{player}": bot, f"score_{player}": score, f"won_{player}": won}
    row |= {f"line_{name}": sum(points) for name, points in outcome.lines.items()}
    return {**row, "moves": outcome.moves, "branching": round(outcome.branching, 3)}


def conclude(reports: Mapping[str, Data], plot: Path | None, as_json: bool) -> None:
    if not as_json:
        for name, report in reports.items():
            _show_faults(name, report)
    if plot and all(report["games"] for report in reports.values()):
        with accessing(plot, "write"):
            charts.draw(reports, plot)
    raise typer.Exit(any(report["faulted"] for report in reports.values()))


def _show_faults(name: str, report: Data) -> None:
    if not report["faulted"]:
        return
    screen = Screen(stderr=True)
    screen.unwrapped(plain(f"{name}: {counted(report['faulted'], 'game')} faulted.", "bold red"))
    told = set()
    for fault in report["faults"]:
        if fault["message"] in told:
            continue
        told.add(fault["message"])
        move = f", on the move '{fault['move']}'" if fault["move"] else ""
        lines = [f"Game {fault['number']}, with seed {fault['seed']}{move}:"]
        lines += fault["message"].split("\n")
        if fault["save"]:
            with accessing(Path(tempfile.gettempdir()), "write in"):
                handle, path = tempfile.mkstemp(".json", "fault-")
                with open(handle, "w", encoding="utf-8") as stream:
                    stream.write(fault["save"])
            lines.append(f"To see it: chimera-rules replay {path}")
        screen.lines([plain(line) for line in ("", *lines)])
