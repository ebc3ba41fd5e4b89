"""Colours the cards in a line of text, and fits pieces of text to the screen."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.text import Text

from chimera_rules.cli.output import Screen, plain
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Ruleset
from chimera_rules.table.narration import Passage
from chimera_rules.table.view import is_wordy

Lines = list[Text]

# Shades that show on dark and light screens. Any other colour, black too, is the terminal's own.
_SHADES = {
    "red": "red",
    "green": "green",
    "yellow": "dark_goldenrod",
    "orange": "dark_orange3",
    "blue": "dodger_blue2",
    "purple": "magenta",
    "magenta": "magenta",
    "cyan": "cyan",
}


class Painter:
    """Knows what is printed on the cards, which is no secret, and nothing of where they are."""

    def __init__(self, rules: Ruleset, screen: Screen, *, margin: int = 0) -> None:
        self._screen = screen
        self._margin = margin
        program = inspect.program(rules)
        cards = program.cards
        self._styles = {
            card.design.label: f"bold {_SHADES.get(str(card.colour).lower(), '')}" for card in cards
        }
        labels = "|".join(map(re.escape, sorted(self._styles, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<!\w)(?:{labels or '(?!)'})(?!\w)")
        self.wordy = is_wordy(program)
        self.familiar: frozenset[str] = frozenset()

    def knowing(self, names: set[str]) -> Painter:
        """The same painter, for someone who need not be told what these cards do."""
        other = copy.copy(self)
        other.familiar = frozenset(names)
        return other

    @property
    def width(self) -> int:
        return max(20, self._screen.width - 1 - self._margin)

    def __call__(self, words: str, style: str = "") -> Text:
        text = plain(words, style)
        for found in self._pattern.finditer(text.plain):
            text.stylize(self._styles[found[0]], *found.span())
        return text

    def wrap(self, text: Text, head: Text | str = "") -> Lines:
        """Later lines are indented as far as the head is wide."""
        head = Text.assemble(head)
        if head.cell_len > self.width * 2 // 3:
            return self.wrap(head) + self.wrap(text, "    ")
        lines = text.wrap(self._screen, self.width - head.cell_len)
        return _hung(head, list(lines))

    def fault(self, text: str) -> Lines:
        return self.wrap(plain(f"Not shown: {text}", "red"))

    def story(self, passages: Iterable[Passage]) -> Lines:
        return [line for passage in passages for line in self._passage(passage)]

    def _passage(self, passage: Passage) -> Lines:
        words = passage.sentences[0]
        match passage.kind:
            case "action":
                return self.flow(map(self, passage.sentences))
            case "trace":
                return self.wrap(plain(words, "dim"), "    ")
            case "fault":
                return self.fault(words)
            case "score":
                return self.wrap(plain(words, "green"))
        if passage.clauses:
            return self.wrap(self(words), plain(f"[{', '.join(passage.clauses)}] ", "dim"))
        return self.wrap(self(words), "  " * passage.minor)

    def flow(self, pieces: Iterable[Text], gap: str = "   ", head: Text | str = "") -> Lines:
        """Like `wrap`, but breaks between pieces where it can."""
        head = Text.assemble(head)
        room = self.width - head.cell_len
        if room < self.width // 3:
            return self.wrap(head) + self.flow(pieces, gap, "    ")
        lines: Lines = []
        for piece in pieces:
            if lines and lines[-1].cell_len + len(gap) + piece.cell_len <= room:
                lines[-1] = Text.assemble(lines[-1], gap, piece)
            else:
                lines += piece.wrap(self._screen, room)
        return _hung(head, lines)

    def abreast(self, blocks: Iterable[Lines], gap: int = 6) -> Lines:
        """Blocks side by side, as many as fit."""
        shelves: list[list[Lines]] = []
        for block in blocks:
            if shelves and widest(across([*shelves[-1], block], gap)) <= self.width:
                shelves[-1].append(block)
            else:
                shelves.append([block])
        return [line for shelf in shelves for line in across(shelf, gap)]


def _hung(head: Text, lines: Lines) -> Lines:
    indent = " " * head.cell_len
    return [Text.assemble(indent if n else head, line) for n, line in enumerate(lines)]


def widest(lines: Iterable[Text]) -> int:
    return max((line.cell_len for line in lines), default=0)


def padded(text: Text, width: int, *, right: bool = False) -> Text:
    space = " " * (width - text.cell_len)
    return Text.assemble(space, text) if right else Text.assemble(text, space)


def flush_right(lines: Lines) -> Lines:
    return [padded(line, widest(lines), right=True) for line in lines]


def across(columns: Sequence[Lines], gap: int = 2) -> Lines:
    widths = list(map(widest, columns))
    lines = [
        Text(" " * gap).join(map(padded, row, widths))
        for row in zip_longest(*columns, fillvalue=Text())
    ]
    for line in lines:
        line.rstrip()
    return lines
