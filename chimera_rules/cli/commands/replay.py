"""chimera-rules replay"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from chimera_rules import schema
from chimera_rules.cli import options
from chimera_rules.cli.files import SaveFile
from chimera_rules.cli.output import Screen, plain
from chimera_rules.diagnostics import error
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Game
from chimera_rules.engine.inspect import REFEREE, Viewer, Viewpoint
from chimera_rules.wording import counted

Save = Annotated[Path, typer.Argument(metavar="FILE", help="A saved game.")]
Player = Annotated[
    int | None,
    typer.Option("--player", metavar="N", min=0, help="Show only what this player saw."),
]


def command(file: Save, player: Player = None, as_json: options.Json = False) -> None:
    """Show a saved game, move by move."""
    screen = Screen()
    with options.failing_as_json(as_json):
        saved = SaveFile(file).read()
        if player is not None and player >= saved.rules.players:
            raise error("option", f"The players are numbered from 0 to {saved.rules.players - 1}.")
    viewer = REFEREE if player is None else player
    if as_json:
        screen.json(_data(saved, viewer))
    else:
        _show(saved, viewer, screen)


def _stages(saved: Game) -> Iterator[Game]:
    """The game at its start and after each move."""
    game = inspect.restarted(saved)
    yield game
    for move in saved.history:
        game.apply(move)
        yield game


def _logged(saved: Game, viewer: Viewer) -> Iterator[tuple[Game, list[schema.Event]]]:
    """Each stage, with what the viewer has just seen."""
    pov, runtime = Viewpoint(viewer, inspect.program(saved)), inspect.machine(saved).runtime
    mark = 0
    for game in _stages(saved):
        records = inspect.records(game, mark)
        yield game, [event.to_dict() for event in inspect.events(records, pov, runtime)]
        mark += len(records)


def _data(saved: Game, viewer: Viewer) -> dict[str, Any]:
    stages = _logged(saved, viewer)
    game, start = next(stages)
    moves, actor = [], game.actor
    for move, (game, events) in zip(saved.history, stages, strict=True):
        text = str(move) if viewer in (REFEREE, actor) else None
        moves.append({"player": actor, "move": text, "events": events, "scores": game.scores})
        actor = game.actor
    return {
        "ok": True,
        "game": saved.rules.name,
        "options": saved.rules.options,
        "start": start,
        "moves": moves,
        "over": saved.is_over,
        "scores": saved.scores,
        "winners": saved.winners,
    }


def _show(saved: Game, viewer: Viewer, screen: Screen) -> None:
    from chimera_rules.cli.terminal import board
    from chimera_rules.cli.terminal.paint import Painter
    from chimera_rules.table.narration import Narrator
    from chimera_rules.table.seating import Seating

    count = len(saved.history)
    width = len(str(count)) + 2
    paint, drawn_at = Painter(saved.rules, screen, margin=width), None
    narrator = Narrator(viewer, Seating(inspect.program(saved), viewer))
    screen.print(plain(f"{saved.rules.title}: {counted(count, 'move')}.", "bold"))
    for number, game in enumerate(_stages(saved)):
        table, passages, _ = narrator.news(game)
        lines = paint.story(passages)
        # The table is drawn at the first decision, whenever the score changes, and at the end.
        if number == count or (game.scores != drawn_at and game.seat is not None):
            lines += board.draw(table, paint)
            drawn_at = game.scores
        heads = [f"{number}." if number and not row else "" for row in range(len(lines))]
        screen.lines([plain(h.ljust(width)) + line for h, line in zip(heads, lines, strict=True)])
    screen.lines([plain(""), *board.scores(table, paint), *paint.wrap(board.result(table))])
