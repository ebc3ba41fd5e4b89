"""Writing to the terminal. Text from a rules file is never read as markup or escape codes."""

from __future__ import annotations

import codecs
import io
import json
import os
import sys
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from chimera_rules.diagnostics import Diagnostic, printable

_STYLES = {
    "place": "bold",
    "title": "bold red",
    "gutter": "dim",
    "mark": "bold red",
    "hint": "cyan",
    "text": "",
}
_STAND_INS = dict(zip("♣♦♥♠─×±", "CDHS-x~", strict=True))


def tolerate_any_encoding() -> None:
    codecs.register_error("stand_in", _stand_in)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="stand_in" if stream.writable() else "replace")


def _stand_in(failure: UnicodeError) -> tuple[str, int]:
    """One character for another, so that columns stay aligned."""
    assert isinstance(failure, UnicodeEncodeError)
    return _STAND_INS.get(failure.object[failure.start], "?"), failure.start + 1


def plain(text: object, style: str = "") -> Text:
    return Text(printable(str(text)), style)


class Screen(Console):
    """Once its reader has gone it is `quiet`, and the command still ends with its own status."""

    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False)

    def on_broken_pipe(self) -> None:
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())

    def unwrapped(self, text: Text | str = "") -> None:
        self.print(text, soft_wrap=True)

    def lines(self, lines: list[Text]) -> None:
        for line in lines:
            line.rstrip()
        if lines:
            self.unwrapped(Text("\n").join(lines))

    def wipe(self) -> None:
        """Takes what has been shown out of sight, and out of the scrollback where there is one."""
        if self.is_dumb_terminal:
            self.line(self.height)
        elif self.is_terminal:
            self.clear()
            self.file.write("\x1b[3J")

    def json(self, data: object) -> None:
        self.unwrapped(json.dumps(data, indent=2))

    def diagnostics(self, diagnostics: Iterable[Diagnostic]) -> None:
        for number, diagnostic in enumerate(diagnostics):
            if number:
                self.line()
            self.diagnostic(diagnostic)

    def diagnostic(self, diagnostic: Diagnostic) -> None:
        lines = diagnostic.lines()
        self.lines([Text().join(plain(x, _STYLES[part]) for part, x in line) for line in lines])
