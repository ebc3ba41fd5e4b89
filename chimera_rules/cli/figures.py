"""Prints the results of `simulate` and `compare`."""

from __future__ import annotations

from rich.text import Text

from chimera_rules.analysis.totals import Data
from chimera_rules.cli.output import plain
from chimera_rules.cli.terminal.paint import Lines, across, flush_right
from chimera_rules.wording import counted

_TITLES = {
    "mean_score": "Score",
    "win_rate": "Wins",
    "lead": "Lead",
    "mean_points": "Points a game",
    "share": "Share",
    "length": "Moves a game",
    "branching": "Choices a move",
}
_RATES = ("win_rate", "share")


def _number(value: float, name: str, sign: str = "") -> str:
    return f"{value:{sign}z.1%}" if name in _RATES else f"{value:{sign}z.2f}"


def _figure(row: Data, name: str, measure: str | None = None) -> str:
    """A rate's interval is lopsided, so its ends are given."""
    measure, interval = measure or name, row[f"{name}_ci"]
    value = _number(row[name], measure, "+" * (name in ("lead", "difference")))
    if interval is None:
        return value
    if name in _RATES:
        return f"{value} ({100 * interval[0]:.1f}-{100 * interval[1]:.1f})"
    return f"{value} ± {_number((interval[1] - interval[0]) / 2, measure)}"


def _grid(headings: list[str], rows: list[list[str]]) -> Lines:
    columns = [
        [plain(heading, "cyan"), *map(plain, cells)]
        for heading, *cells in zip(headings, *rows, strict=True)
    ]
    return [Text(), *across([columns[0], *map(flush_right, columns[1:])], 3)] if rows else []


def _table(heading: str, names: list[str], rows: list[Data], figures: tuple[str, ...]) -> Lines:
    cells = [
        [name, *(_figure(row, figure) for figure in figures)]
        for name, row in zip(names, rows, strict=True)
    ]
    return _grid([heading, *(_TITLES[figure] for figure in figures)], cells)


def _heading(title: str, games: int, report: Data) -> Lines:
    lines = [plain(f"{title}: {counted(games, 'game')}, seed {report['seed']}.", "bold")]
    if report["interrupted"]:
        lines.append(plain("Interrupted. These are the games that had finished.", "yellow"))
    return lines + [plain("Intervals are for 95% confidence.", "dim")] * (games > 1)


def report_lines(name: str, report: Data) -> Lines:
    lines = _heading(name, report["games"], report)
    if not report["games"]:
        return lines
    players, bots, scored = report["players"], report["bots"], report["score_lines"]
    standing = ("mean_score", "win_rate", "lead")
    seats = [f"{row['player']} {row['bot'] or ''}".strip() for row in players]
    lines += _table("Player", seats, players, standing)
    if len(bots) > 1:
        lines += _table("Bot", [row["bot"] for row in bots], bots, standing)
    lines += _table("Score line", [row["name"] for row in scored], scored, ("mean_points", "share"))
    notes = [f"{_TITLES[name]}: {_figure(report, name)}" for name in ("length", "branching")]
    notes.append("A lead is a score less the mean score of the other sides.")
    if report["lowest_wins"]:
        notes.append("The lowest score wins, so a lead below 0 is good.")
    if len(bots) > 1 and players[0]["bot"]:
        notes.append("To tell a seat's advantage from a bot's, add --rotate.")
    return [*lines, Text(), *map(plain, notes)]


def comparison_lines(a: str, b: str, comparison: Data) -> Lines:
    lines = _heading(f"A is {a}, B is {b}", comparison["games"], comparison["a"])
    if not comparison["games"]:
        return lines
    real = [row for row in comparison["differences"] if row["beyond_noise"]]
    rows = [
        [
            _subject(row),
            *(_number(row[side], row["measure"]) for side in "ab"),
            _figure(row, "difference", row["measure"]),
        ]
        for row in real
    ]
    rest = len(comparison["differences"]) - len(real)
    ending = (
        f"Within noise: {counted(rest, 'other measure')}."
        if real
        else "Nothing differs beyond noise."
    )
    return [*lines, *_grid(["Beyond noise", "A", "B", "B - A"], rows), Text(), plain(ending)]


def _subject(row: Data) -> str:
    title = _TITLES[row["measure"]]
    return title if row["group"] == "game" else f"{title}, {row['group']} {row['subject']}"
