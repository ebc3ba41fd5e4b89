"""chimera-rules replay"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from chimera_rules.cli import options
from chimera_rules.cli.files import SaveFile
from chimera_rules.cli.output import Screen, counted, plain
from chimera_rules.diagnostics import error
from chimera_rules.engine.game import Game
from chimera_rules.engine.views.viewpoint import REFEREE, Viewer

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


def _stages(saved: Game, viewer: Viewer) -> Iterator[tuple[Game, list[dict[str, Any]]]]:
    """The game at its start and after each move, with what the viewer has just seen."""
    origin, machine = saved._origin, saved._machine
    game, mark = Game(saved.rules, machine, origin, origin.state(machine)), 0
    for move in (None, *saved.history):
        if move is not None:
            game.apply(move)
        events, mark = game._events(viewer, mark)
        yield game, [event.to_dict() for event in events]


def _data(saved: Game, viewer: Viewer) -> dict[str, Any]:
    stages = _stages(saved, viewer)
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
    from chimera_rules.cli.terminal import table
    from chimera_rules.cli.terminal.narration import in_sight, narration
    from chimera_rules.cli.terminal.paint import Painter
    from chimera_rules.cli.terminal.scene import Scene

    count = len(saved.history)
    width = len(str(count)) + 2
    paint, known, drawn_at = Painter(saved.rules, screen, margin=width), set[str](), None
    screen.print(plain(f"{saved.rules.title}: {counted(count, 'move')}.", "bold"))
    for number, (game, events) in enumerate(_stages(saved, viewer)):
        scene = Scene(game.view(viewer).to_dict())
        lines = narration(events, known, scene, paint)
        known = in_sight(scene)
        # The table is drawn at the first decision, whenever the score changes, and at the end.
        if number == count or (game.scores != drawn_at and game.seat is not None):
            lines += table.table(scene, paint)
            drawn_at = game.scores
        heads = [f"{number}." if number and not row else "" for row in range(len(lines))]
        screen.lines([plain(h.ljust(width)) + line for h, line in zip(heads, lines, strict=True)])
    ending = table.result(scene) if saved.is_over else plain("The game is not over.", "bold")
    screen.lines([plain(""), *table.scores(scene, paint), *paint.wrap(ending)])
