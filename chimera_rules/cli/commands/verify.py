"""chimera-rules verify"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from chimera_rules.cli import options


def command(
    game: options.GameName,
    settings: options.Settings = None,
    overlays: options.Overlays = None,
    games: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many games to play, if not 100.")
    ] = None,
    hunt: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="How many quick games look only for failures."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed plays the same games.")] = 0,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write a failing game.")
    ] = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Also walk the whole tree, if it is small.")
    ] = False,
    mutate: Annotated[
        bool, typer.Option("--mutate", help="List small changes to the rules that go unnoticed.")
    ] = False,
    suggest: Annotated[
        bool, typer.Option("--suggest", help="Write examples and invariants for you to check.")
    ] = False,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Change only this file. May be repeated."),
    ] = None,
    cited: Annotated[
        bool, typer.Option("--cited", help="Change only what cites a clause.")
    ] = False,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Make only this many of the changes.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Find a game that breaks a ruleset, and shrink it."""
    if (only or cited or sample) and not (mutate or suggest):
        raise typer.BadParameter("--only, --cited and --sample go with --mutate or --suggest.")
    # The verifier is slow to import, and the other commands do not need it.
    from chimera_rules.cli import verifying

    fixed, scope = options.given(settings), verifying.Scope(only or [], cited, sample)
    job = verifying.Job(
        game, overlays, fixed, games, hunt, seed, exhaustive, mutate, suggest, scope
    )
    raise typer.Exit(not verifying.run(job, save, as_json=as_json))
