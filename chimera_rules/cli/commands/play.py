"""chimera-rules play"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from chimera_rules.analysis.bots import BOT_NAMES, named_bot
from chimera_rules.cli import options
from chimera_rules.cli.files import SaveFile
from chimera_rules.cli.output import Screen
from chimera_rules.cli.speed import explain_weakness
from chimera_rules.diagnostics import error
from chimera_rules.engine import inspect
from chimera_rules.table.bots import adviser
from chimera_rules.wording import counted

Humans = Annotated[
    int | None,
    typer.Option("--humans", metavar="N", min=1, help="How many people share the keyboard."),
]
BotName = Annotated[
    str | None,
    typer.Option("--bot", metavar="BOT", help=f"{BOT_NAMES}."),
]
Watch = Annotated[bool, typer.Option("--watch", help="Let bots play, with every card shown.")]
Trace = Annotated[bool, typer.Option("--trace", help="Show each step and rule as it fires.")]
Manual = Annotated[
    bool, typer.Option("--manual", help="Type in the cards and dice of a real table.")
]
Pause = Annotated[
    bool, typer.Option("--pause", help="Wait before a bot's move if you may move out of turn.")
]
Save = Annotated[
    Path | None, typer.Option("--save", metavar="FILE", help="Save the game after every move.")
]
Resume = Annotated[
    Path | None, typer.Option("--resume", metavar="FILE", help="Go on with a saved game.")
]


def command(
    game: Annotated[str | None, options.GAME] = None,
    settings: options.Settings = None,
    overlays: options.Overlays = None,
    seed: options.Seed = None,
    humans: Humans = None,
    bot: BotName = None,
    watch: Watch = False,
    trace: Trace = False,
    manual: Manual = False,
    save: Save = None,
    resume: Resume = None,
    pause: Pause = False,
) -> None:
    """Play a game in the terminal.

    You are player 0, and bots take the other places.
    """
    from chimera_rules.cli.terminal.loop import Bots, PlayLoop

    if watch and humans:
        raise typer.BadParameter("Only bots play with --watch.", param_hint="'--humans'")
    file = None
    if resume:
        if game or settings or overlays or manual:
            advice = "A save holds its own rules, so leave out GAME, -o, --with and --manual."
            raise typer.BadParameter(advice, param_hint="'--resume'")
        file = SaveFile(resume)
        started = file.read()
    elif game is not None:
        started = options.load(game, overlays, settings).new_game(seed, manual_chance=manual)
    else:
        raise typer.BadParameter("Name a game, or a save with --resume.", param_hint="'GAME'")
    players, manual = started.rules.players, inspect.start(started).manual
    if watch and manual:
        raise typer.BadParameter("Someone has to type the cards in.", param_hint="'--watch'")
    people = 0 if watch else humans or (players if manual else 1)
    if people > players:
        title = f"This game has {counted(players, 'player')}, too few for {people} people."
        raise error("option", title)
    if save and not (file and file.is_at(save)):
        file = SaveFile(save)
    # Searching for every seat would make a watched match take minutes.
    bot = bot or ("random" if watch else "strong")
    player = adviser(seed) if bot in ("search", "strong") else named_bot(bot, seed)
    bots = Bots(player, adviser(seed))
    if people < players and bot != "random":
        explain_weakness(started.rules)
    if file:
        file.write(started)
    PlayLoop(
        started, Screen(), humans=people, bots=bots, trace=trace, pausing=pause, file=file
    ).run()
