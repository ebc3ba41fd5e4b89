"""chimera-rules new"""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from chimera_rules.cli import options, template
from chimera_rules.cli.files import accessing
from chimera_rules.cli.output import Screen, plain
from chimera_rules.compiler.sources import SUFFIX
from chimera_rules.diagnostics import Source, error, printable
from chimera_rules.engine import inspect
from chimera_rules.limits import Limits
from chimera_rules.syntax.parser import parse
from chimera_rules.syntax.text import tidy

Name = Annotated[str, typer.Argument(metavar="NAME", help="The file to write, without .rules.")]
Base = Annotated[
    str, typer.Option("--from", metavar="GAME", help="The game to start from: bundled, or a file.")
]


def command(name: Name, base: Base = "whist", as_json: options.Json = False) -> None:
    """Start a variant of a game, in a new file."""
    path = Path(name if name.lower().endswith(SUFFIX) else name + SUFFIX)
    words = re.findall(r"[^\W_]+", tidy(path.name[: -len(SUFFIX)]))
    if not words:
        raise typer.BadParameter("The name needs a letter or a digit.", param_hint="'NAME'")
    shown = shlex.quote(printable(str(path)))
    with options.failing_as_json(as_json):
        rules = options.load(base, None, None)
        header = inspect.checked(rules).root.header
        if header and header.word == "overlay":
            hint = f"Start from its game, and add the line: use {_reference(base, path)}"
            raise error("bad-argument", f"'{base}' is an overlay, not a game.", None, hint)
        title = " ".join(word[:1].upper() + word[1:] for word in words)
        text = template.variant(_identifier(words), title, _reference(base, path), rules, shown)
        _write(path, text)
    if as_json:
        Screen().json({"ok": True, "file": str(path)})
    else:
        steps = (f"  chimera-rules {verb} {shown}" for verb in ("check", "play", "verify"))
        Screen().lines([*map(plain, (f"Wrote {path}. Edit it, and then try:", *steps))])


def _identifier(words: list[str]) -> str:
    name = "_".join(words).lower()
    parsed = parse(Source("", f"game {name}\n"), Limits())
    return f"game_{name}" if parsed.diagnostics else name


def _reference(base: str, path: Path) -> str:
    """The base, as the new file must name it."""
    if not base.lower().endswith(SUFFIX):
        return base
    folder, real = Path(os.path.realpath(path.parent)), Path(os.path.realpath(base))
    if not real.is_relative_to(folder):
        title = "A game can build only on files in its own folder, or below it."
        raise error("outside-folder", title, None, f"Put the new file in {real.parent}.")
    reference = f"./{real.relative_to(folder).with_suffix('').as_posix()}"
    return f'"{reference}"' if re.search(r"[\s#]", reference) else reference


def _write(path: Path, text: str) -> None:
    with accessing(path, "write"):
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError:
            title = f"{path} exists already, and is left as it is."
            raise error("file", title, None, "Choose another name.") from None
