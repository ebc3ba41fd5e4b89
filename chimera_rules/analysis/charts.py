"""Draws reports, as bars with their confidence intervals."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from chimera_rules.analysis.totals import Data
from chimera_rules.diagnostics import error
from chimera_rules.wording import listing

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = (".png", ".svg", ".pdf")
_COLOURS = ("#4477aa", "#ee9944")


class _Panel(NamedTuple):
    title: str
    rows: str
    key: str
    figure: str
    scale: int = 1


_BOTS = (
    _Panel("Games won by each bot (%)", "bots", "bot", "win_rate", 100),
    _Panel("Each bot's lead over its rivals (points)", "bots", "bot", "lead"),
)
_SEATS = (
    _Panel("Games won from each seat (%)", "players", "player", "win_rate", 100),
    _Panel("Each seat's lead over its rivals (points)", "players", "player", "lead"),
    _Panel("Mean score of each seat", "players", "player", "mean_score"),
    _Panel("Each score line's share (%)", "score_lines", "name", "share", 100),
)


def check(path: Path) -> None:
    """Refuses before the games are played, and not after."""
    if path.suffix.lower() not in _FORMATS:
        raise error("bad-argument", f"A chart's name ends in {listing(_FORMATS)}.")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        hint = 'In a clone of chimera-rules: pip install ".[plot]"'
        raise error("missing-extra", "Drawing a chart needs matplotlib.", None, hint) from None


def draw(reports: Mapping[str, Data], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    first = next(iter(reports.values()))
    panels = (*(_BOTS if len(first["bots"]) > 1 else ()), *_SEATS)
    # A name is text, even if it has dollar signs in it.
    with rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(9, 1.3 * len(panels) + 0.8), layout="constrained")
        grid = figure.subplots(len(panels) // 2, 2)
        for axes, panel in zip(grid.flat, panels, strict=True):
            _bars(axes, panel, reports)
        handles, labels = grid.flat[0].get_legend_handles_labels()
        figure.legend(handles, labels, loc="outside lower center", ncols=2, frameon=False)
        figure.suptitle(f"{first['games']:,} games, with 95% confidence intervals")
        figure.savefig(path, dpi=100)


def _bars(axes: Axes, panel: _Panel, reports: Mapping[str, Data]) -> None:
    names = list(dict.fromkeys(row[panel.key] for r in reports.values() for row in r[panel.rows]))
    width = 0.7 / len(reports)
    for number, (label, report) in enumerate(reports.items()):
        rows, shift = report[panel.rows], (number - (len(reports) - 1) / 2) * width
        places = [names.index(row[panel.key]) + shift for row in rows]
        values = [row[panel.figure] * panel.scale for row in rows]
        axes.bar(places, values, width, color=_COLOURS[number], label=label)
        for place, row in zip(places, rows, strict=True):
            if interval := row[f"{panel.figure}_ci"]:
                axes.vlines(place, *(end * panel.scale for end in interval), color="black")
    ticks = [str(name).replace("_", " ") for name in names]
    crowded = sum(map(len, ticks)) > 40
    axes.set_xticks(
        range(len(names)), ticks, rotation=30 * crowded, ha="right" if crowded else "center"
    )
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set_title(panel.title, fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
