"""chimera-rules dump"""

from __future__ import annotations

import enum
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from chimera_rules.cli import options
from chimera_rules.cli.output import Screen
from chimera_rules.compiler import options as option_values
from chimera_rules.compiler import printer
from chimera_rules.compiler.frontend import compiling
from chimera_rules.compiler.ir.printer import listing
from chimera_rules.compiler.link import link
from chimera_rules.compiler.lower import lower
from chimera_rules.compiler.sources import Sources
from chimera_rules.diagnostics import Diagnostic, RulesError, printable
from chimera_rules.engine import inspect
from chimera_rules.limits import Limits
from chimera_rules.syntax.printer import outline


class Stage(enum.StrEnum):
    SYNTAX = enum.auto()
    LINKED = enum.auto()
    CHECKED = enum.auto()
    IR = enum.auto()
    PYTHON = enum.auto()
    C = enum.auto()


def command(
    game: options.GameName,
    stage: Annotated[Stage, typer.Option("--stage", help="How far to compile.")] = Stage.IR,
    settings: options.Settings = None,
    overlays: options.Overlays = None,
) -> None:
    """Print what the compiler makes of a ruleset."""
    given, limits = options.given(settings), Limits()
    sources = Sources(limits)
    root = sources.named(game)
    lines: Iterable[str]
    errors: Sequence[Diagnostic] = ()
    with compiling(limits, root.source):
        if stage is Stage.SYNTAX:
            lines, errors = outline(root), root.diagnostics
        elif stage is Stage.LINKED:
            linked = link(root, [*map(sources.named, overlays or ())], sources.resolve, limits)
            lines, errors = printer.declarations(linked), linked.diagnostics
        elif stage is Stage.CHECKED:
            lines = printer.checked(options.read(game, overlays).game)
        elif stage is Stage.C:
            lines = [inspect.c_source(options.load(game, overlays, settings))]
        else:
            checked = options.read(game, overlays).game
            program = lower(checked, option_values.accept(checked, given), limits)
            lines = listing(program) if stage is Stage.IR else [inspect.python_source(program)]
        text = "\n".join(lines)
    Screen().out("\n".join(map(printable, text.split("\n"))))
    if errors:
        raise RulesError(*errors)
