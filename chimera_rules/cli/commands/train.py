"""chimera-rules train"""

from __future__ import annotations

from typing import Annotated

import typer

from chimera_rules.analysis import train
from chimera_rules.cli import options
from chimera_rules.cli.output import Screen, plain
from chimera_rules.cli.progress import progress

Seconds = Annotated[
    float | None, typer.Option("--seconds", metavar="N", help="How long to play. 60 by default.")
]
Decisions = Annotated[
    int | None,
    typer.Option("--decisions", metavar="N", help="Play for so many decisions, which repeats."),
]
Variants = Annotated[
    int, typer.Option("--variants", metavar="N", help="Also play so many other choices of options.")
]
Afresh = Annotated[bool, typer.Option("--afresh", help="Begin without what has been learnt.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="Another seed plays other games.")]
_BAR = 30


def _bar(share: float) -> str:
    return f"[{'#' * int(share * _BAR):{_BAR}}] {share:4.0%}"


def command(
    game: options.GameName,
    settings: options.Settings = None,
    overlays: options.Overlays = None,
    seconds: Seconds = None,
    decisions: Decisions = None,
    variants: Variants = 2,
    afresh: Afresh = False,
    seed: Seed = 0,
) -> None:
    """Let the search bot learn a game by playing against itself.

    It goes on from what it knows of the game, or of the one that this extends.
    """
    rules = options.load(game, overlays, settings)
    try:
        with progress(_bar, quiet=0) as show:
            done = train(
                rules,
                seconds=seconds,
                decisions=decisions,
                variants=variants,
                afresh=afresh,
                seed=seed,
                progress=show,
            )
    except KeyboardInterrupt:
        Screen(stderr=True).unwrapped(plain("Interrupted. The bot is as it was before.", "yellow"))
        raise
    start = (
        f", those in {done.began_as} included" if done.began_as not in (None, rules.name) else ""
    )
    screen = Screen()
    screen.unwrapped(
        plain(f"The bot has learnt {rules.title} from {done.decisions:,} decisions{start}.")
    )
    screen.unwrapped(plain(f"What it knows is kept in {done.path}", "dim"))
