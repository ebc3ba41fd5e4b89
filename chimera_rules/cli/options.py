"""The arguments and options that commands share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from chimera_rules.cli.output import Screen
from chimera_rules.compiler.frontend import Rules
from chimera_rules.diagnostics import RulesError, printable
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Ruleset

GAME = typer.Argument(metavar="GAME", help="A bundled game, or a file that ends in .rules.")
GameName = Annotated[str, GAME]
Overlays = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="OVERLAY", help="Apply an overlay. May be repeated."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--option", "-o", metavar="NAME=VALUE", help="Set an option of the game. May be repeated."
    ),
]
Seed = Annotated[
    int | None, typer.Option("--seed", metavar="N", help="The same seed gives the same game.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def given(settings: list[str] | None) -> dict[str, object]:
    """What -o has set. The last word on an option stands."""
    found: dict[str, object] = {}
    for setting in settings or ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals):
            advice = f"'{printable(setting)}' should be NAME=VALUE, such as players=4."
            raise typer.BadParameter(advice, param_hint="'-o'")
        found[name] = value
    return found


def read(game: str, overlays: list[str] | None, *, examples: bool = False) -> Rules:
    return inspect.read(game, overlays or (), examples=examples)


def load(game: str, overlays: list[str] | None, settings: list[str] | None) -> Ruleset:
    chosen = given(settings)
    return inspect.ruleset(read(game, overlays), chosen)


@contextmanager
def failing_as_json(as_json: bool, **others: object) -> Iterator[None]:
    """With --json, an error too is a JSON object."""
    try:
        yield
    except RulesError as failure:
        if not as_json:
            raise
        found = [diagnostic.to_dict() for diagnostic in failure.diagnostics]
        Screen().json({"ok": False, **others, "diagnostics": found})
        raise typer.Exit(1) from None
