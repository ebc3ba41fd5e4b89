"""chimera-rules list"""

from __future__ import annotations

from typing import Any

from chimera_rules.cli import options
from chimera_rules.cli.output import Screen, plain
from chimera_rules.compiler.options import choices
from chimera_rules.compiler.sources import bundled_headers
from chimera_rules.verify.settings import player_counts
from chimera_rules.wording import listing


def command(as_json: options.Json = False) -> None:
    """List the bundled games and overlays."""
    headers = sorted(bundled_headers(), key=lambda header: header.subject.word)
    games = [_game(header.subject.word) for header in headers if header.word == "game"]
    overlays = [
        {"name": h.subject.word, "title": h.title, "game": h.game and h.game.word}
        for h in headers
        if h.word == "overlay"
    ]
    screen = Screen()
    if as_json:
        screen.json({"games": games, "overlays": overlays})
        return
    rows = [(g["name"], g["title"], _counts(g["players"]), _others(g["options"])) for g in games]
    _table(screen, ("Game", "Title", "Players", "Options"), rows)
    if overlays:
        screen.line()
        changes = [(o["name"], o["title"], o["game"] or "any game") for o in overlays]
        _table(screen, ("Overlay", "Title", "For"), changes)


def _game(name: str) -> dict[str, Any]:
    rules = options.read(name, None)
    return {
        "name": name,
        "title": rules.game.title,
        "players": player_counts(rules),
        "options": [
            {"name": option.name, "text": option.sentence, "choices": choices(option.type)}
            for option in rules.game.options.values()
        ],
    }


def _counts(counts: list[int]) -> str:
    if len(counts) > 1 and counts[-1] - counts[0] == len(counts) - 1:
        return f"{counts[0]}-{counts[-1]}"
    return listing(map(str, counts))


def _others(declared: list[dict[str, Any]]) -> str:
    return ", ".join(option["name"] for option in declared if option["name"] != "players")


def _table(screen: Screen, headings: tuple[str, ...], rows: list[Any]) -> None:
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for heading in headings:
        first = heading == headings[0]
        table.add_column(heading, style="cyan" * first, no_wrap=first, overflow="fold")
    for row in rows:
        table.add_row(*(plain(cell or "") for cell in row))
    screen.print(table)
