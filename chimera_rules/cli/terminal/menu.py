"""The numbered list of moves."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from attrs import frozen
from rich.text import Text

from chimera_rules.cli.output import plain
from chimera_rules.cli.terminal.paint import Lines, Painter, across, flush_right, widest
from chimera_rules.cli.terminal.scene import Scene
from chimera_rules.engine.actions.action import Action

_FEW_MOVES = 20
_MOST_OF_AN_ACTION = 40
_GAP = 3


@frozen
class Entry:
    """`value` is the number that a player might type for this move, as for a bid."""

    move: Action
    words: str
    value: int | None
    # Whether the cards of the move spell that value.
    spelt: bool = False

    @property
    def is_number(self) -> bool:
        return len(self.move.args) == 1 and type(self.move.args[0]) is int


def _entry(move: Action, scene: Scene, *, verb: bool) -> Entry:
    label = scene.reworded(move.label)
    rest = label.removeprefix(move.name.replace("_", " ") + " ")
    words = label if verb else rest
    if move.probability is not None and type(move.args[0]) is not int:
        # The 7 that someone types for a card they have drawn is never entry 7.
        number = re.match(r"[0-9]{1,9}", rest)
        return Entry(move, words, int(number[0]) if number else None)
    first = move.args[0] if move.args else None
    if type(move.value) is int:
        return Entry(move, words.removesuffix(f" = {move.value}"), move.value, spelt=True)
    if type(first) is int and (len(move.args) == 1 or rest.startswith(str(first))):
        return Entry(move, words, first)
    return Entry(move, words, _known_by_number(first, scene))


def _needs_verbs(moves: Sequence[Action]) -> bool:
    """Whether the moves would be unclear without the names of their actions."""
    worded = [move for move in moves if move.args]
    if len({move.name for move in worded}) != 1 or len(worded) == 1:
        return len(moves) > 1
    # An action may be written so that it reads on from its name, as in "raise to 4".
    openings = {move.split()[1] for move in worded if " " in move}
    values = {str(move.args[0]) for move in worded} | {move.split()[-1] for move in worded}
    return len(openings) == 1 and openings.isdisjoint(values) and openings.pop().islower()


def _known_by_number(name: object, scene: Scene) -> int | None:
    """Where all the cards of a zone end alike, as in a hand of one suit, 9♠ is "the 9"."""
    for zone in scene.zones.values():
        labels = {card["name"]: card["label"] for card in zone.seen}
        if name in labels and len({label[-1] for label in labels.values()}) == 1:
            number = re.match(r"[0-9]{1,9}", labels[name])
            return int(number[0]) if number else None
    return None


def _in_table_order(entries: list[Entry], scene: Scene) -> list[Entry]:
    """Each action's moves together: by the value they spell, or as their cards lie."""
    actions = list(dict.fromkeys(entry.move.name for entry in entries))
    cards = [card["name"] for zone in scene.zones.values() for card in zone.seen]
    places = {name: place for place, name in enumerate(dict.fromkeys(cards))}

    def key(entry: Entry) -> tuple[int, int]:
        first = str(entry.move.args[0] if entry.move.args else "").partition("/")[0]
        place = (entry.value or 0) if entry.spelt else places.get(first, len(places))
        return actions.index(entry.move.name), 0 if entry.is_number else place

    return sorted(entries, key=key)


def _is_long_count(entries: list[Entry]) -> bool:
    """Whether the moves are many numbers, evenly spaced."""
    if len(entries) <= _FEW_MOVES or not all(entry.is_number for entry in entries):
        return False
    return len({b.move.args[0] - a.move.args[0] for a, b in pairwise(entries)}) == 1


class Menu:
    """A number that could be taken for a move's value is listed as #3, and never as plain 3."""

    def __init__(self, moves: Sequence[Action], scene: Scene, paint: Painter) -> None:
        self._paint = paint
        self._scene = scene
        verbs = _needs_verbs(moves)
        self.entries = _in_table_order([_entry(m, scene, verb=verbs) for m in moves], scene)
        self._numbers = {entry.move: number for number, entry in enumerate(self.entries, 1)}
        self.takes_numbers = any(entry.is_number for entry in self.entries)
        self._values = {entry.value for entry in self.entries}
        # A player may also try for a value that is out of reach.
        bids = [e.value for e in self.entries if e.value and not isinstance(e.move.args[0], str)]
        self._highest = max(bids, default=-1)

    def could_be_value(self, number: int) -> bool:
        """Whether a player who types this number might mean something other than its entry."""
        entry = self.numbered(number)
        if self.takes_numbers or 0 <= number <= self._highest:
            return True
        return number in self._values and not (entry and entry.value == number)

    def numbered(self, number: int) -> Entry | None:
        return self.entries[number - 1] if 1 <= number <= len(self.entries) else None

    def _key(self, entry: Entry) -> str:
        if entry.is_number:
            return "" if str(entry.value) in entry.words.split() else str(entry.value)
        number = self._numbers[entry.move]
        return f"#{number}" if self.could_be_value(number) else str(number)

    def _cells(self, entries: Sequence[Entry], *, values: bool = True) -> Lines:
        keys = flush_right([plain(self._key(entry), "cyan") for entry in entries])
        words = [e.words + (f" = {e.value}" if e.spelt and values else "") for e in entries]
        return [
            Text.assemble(key, " " * bool(key), self._paint(each))
            for key, each in zip(keys, words, strict=True)
        ]

    def listed(self, entries: Sequence[Entry]) -> Lines:
        """In as few rows as fit. More than two are read down the columns."""
        paint = self._paint
        least = -(-len(entries) * 5 // paint.width)
        for rows in range(max(1, least), len(entries) + 1):
            starts = range(0, len(entries), rows)
            down = [entries[start : start + rows] for start in starts]
            along = [entries[place :: len(starts)] for place in range(len(starts))]
            columns = [self._cells(column) for column in (down if rows > 2 else along)]
            if sum(widest(column) + _GAP for column in columns) <= paint.width:
                return [Text.assemble("  ", line) for line in across(columns, _GAP)]
        return [line for cell in self._cells(entries) for line in paint.wrap(cell, "  ")]

    def overview(self) -> Lines:
        """All the moves if that takes few rows, or else a sample of them."""
        paint, entries = self._paint, self.entries
        if all(entry.spelt for entry in entries) and len(entries) > _FEW_MOVES:
            advice = "Type the cards, a choice's number, or a value to list its ways."
            return self._by_value() + paint.wrap(plain(advice, "dim"))
        lines: Lines = []
        shown: list[Entry] = []
        left_out = 0
        for _, run in groupby(entries, key=lambda entry: entry.move.name):
            own = list(run)
            if _is_long_count(own):
                first, second, last = (self._scene.reworded(own[n].move.label) for n in (0, 1, -1))
                lines += paint.wrap(paint(f"{first}, {second}, ..., {last}"), "  ")
            else:
                shown += own[:_MOST_OF_AN_ACTION]
                left_out += len(own[_MOST_OF_AN_ACTION:])
        advice = f"There are {left_out} more. Type part of a move, or 'moves' to list them all."
        return lines + self.listed(shown) + (paint.wrap(plain(advice, "dim")) if left_out else [])

    def _by_value(self) -> Lines:
        groups: dict[int | None, list[Entry]] = {}
        for entry in self.entries:
            groups.setdefault(entry.value, []).append(entry)
        name = self.entries[0].move.name.replace("_", " ")
        values = flush_right([plain(f"{name} {value}:", "bold") for value in groups])
        lines: Lines = []
        for shown in range(1, max(map(len, groups.values())) + 1):
            columns = [self._column(list(groups.values()), place) for place in range(shown)]
            more = [len(group) - shown for group in groups.values()]
            rest = [plain(f"+{count}" if count > 0 else "", "dim") for count in more]
            wider = across([values, *columns, rest])
            if lines and widest(wider) > self._paint.width:
                break
            lines = wider
        return lines

    def _column(self, groups: list[list[Entry]], place: int) -> Lines:
        cells = iter(self._cells([g[place] for g in groups if place < len(g)], values=False))
        return [next(cells) if place < len(group) else Text() for group in groups]
