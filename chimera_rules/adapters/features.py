"""The places of an observation, which follow from the rules, and how a value fills them."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from chimera_rules.adapters.formulas import Formulas
from chimera_rules.compiler import tree as t
from chimera_rules.compiler.types import BOOL, SEAT, Type
from chimera_rules.diagnostics import error
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Ruleset
from chimera_rules.engine.inspect import Formatter, Memo

Values = Iterator[tuple[str, int]]
# The name of a method of Features, and its arguments.
Part = tuple[Any, ...]
Entries = tuple[tuple[int, float], ...]

MOST_FEATURES = 1_000_000
# Of a list of numbers, only the length and this many items are kept. So too with marked backs.
LIST_ITEMS = 16
_PROMPT_BUCKETS = 32
_TABLE = {"viewer": SEAT, "actor": SEAT, "seat": SEAT, "over": BOOL}


class Features:
    """`names` has the places in order. The parts of a view that fill them are the attributes."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.program = program = inspect.program(rules)
        self._words, game = Formatter(program), program.game
        self.variables = {
            place: place.holder.type
            for place in program.places.values()
            if isinstance(place.holder, t.Variable)
            and place.holder.per != "card"
            and not place.holder.private
        }
        self.displays = {
            (shown, seat): _display(shown.name, seat)
            for shown in game.displays
            for seat in program.subjects(shown)
        }
        self.carried = [v for v in game.variables if v.per == "card" and not v.private]
        self.marks = [v for v in self.carried if v.on_back]
        self.traits = {x: read for x, read in game.shown_traits.items() if x.type.kind == "number"}
        self.zones = {
            x.address: str(x) for x in program.places.values() if program.is_zone(x.address)
        }
        # The mask of the cards that have each back, and the name of each card that is in the game.
        self._backs: dict[Any, int] = {}
        self.cards: dict[int, str] = {}
        back, copies = game.known["back of"].results, Counter[str]()
        for number, card in enumerate(program.cards):
            if card.home is not None:
                shown = self._words.plain(card.back, back[0]) if back else None
                self._backs[shown] = self._backs.get(shown, 0) | 1 << number
                self.cards[number] = next_copy(card.design.name, copies)
        names = list(islice(self._names(), MOST_FEATURES + 1))
        if len(names) > MOST_FEATURES:
            raise error("limit", f"A view of {rules.title} takes over {MOST_FEATURES:,} numbers.")
        self.names = list(dict.fromkeys(names))
        self.have_clashes = len(self.names) < len(names)
        self._numbers = {name: number for number, name in enumerate(self.names)}
        # For each zone, the place that counts its hidden cards with each back, and their mask.
        self.hidden = {
            zone: [(self._numbers[_hidden(name, back)], mask) for back, mask in self._backs.items()]
            for zone, name in self.zones.items()
        }
        # For a method below and its arguments, the places that it fills and their values.
        self.entries: Memo[Part, Entries] = Memo(self._entries, len)
        self.formulas = Formulas()

    def __reduce__(self) -> tuple[Any, ...]:
        return Features, (self.rules,)

    def _names(self) -> Iterator[str]:
        for name, type_ in (*_TABLE.items(), *self.variables.items()):
            yield from self._names_of(str(name), type_)
        for (shown, _), name in self.displays.items():
            yield from self._names_of(name, shown.value.type)
        yield from (f"score[{player}]" for player in range(self.program.players))
        yield from (f"prompt {bucket}" for bucket in range(_PROMPT_BUCKETS))
        for zone in self.zones.values():
            yield from (_hidden(zone, back) for back in self._backs)
            for place, mark in product(range(1, LIST_ITEMS + 1), self.marks):
                yield from self._names_of(f"{zone} place {place}.{mark.name}", mark.type)
        for name in self.cards.values():
            yield from (f"{name} in {zone}" for zone in self.zones.values())
            yield from (f"{name} position", f"{name} is up")
            for part in self._card_parts():
                yield from self._names_of(f"{name}.{part.name}", part.type)

    def _card_parts(self) -> list[t.Variable | t.Trait]:
        return [*self.carried, *self.traits]

    def _names_of(self, name: str, type_: Type) -> Iterator[str]:
        item = type_.item or type_
        if type_.item or item.kind in ("number", "bool"):
            yield name
        if item.kind == "number":
            yield f"{name} is set"
            yield from (f"{name} item {n + 1}" for n in range(LIST_ITEMS if type_.item else 0))
        elif type_.item or item.kind != "bool":
            yield from (f"{name} = {choice}" for choice in self._choices(item))

    def _choices(self, type_: Type) -> list[Any]:
        if type_.enum:
            return [self._words.plain(value, type_) for value in type_.enum.members]
        choices: dict[str, list[Any]] = {
            "bool": [False, True],
            "seat": list(range(self.program.seats)),
            "zone": list(self.zones.values()),
            "card": [design.name for design in self.program.game.designs],
        }
        return choices.get(type_.kind, [])

    def _entries(self, part: Part) -> Entries:
        method, *arguments = part
        sums = Counter[str]()
        for name, value in getattr(self, method)(*arguments):
            sums[name] += value
        return tuple([(self._numbers[name], float(n)) for name, n in sums.items() if n])

    def _value(self, name: str, type_: Type, value: Any, unseen: int) -> Values:
        return _values_of(name, type_, Formatter(self.program, unseen).plain(value, type_))

    def table(self, *values: Any) -> Values:
        for (name, type_), value in zip(_TABLE.items(), values, strict=True):
            yield from _values_of(name, type_, value)

    def variable(self, address: int, value: Any, unseen: int) -> Values:
        place = self.program.places[address]
        return self._value(str(place), self.variables[place], value, unseen)

    def display(self, shown: t.Formula, seat: int | None, value: Any, unseen: int) -> Values:
        return self._value(self.displays[shown, seat], shown.value.type, value, unseen)

    def scores(self, scores: tuple[int, ...]) -> Values:
        return ((f"score[{player}]", score) for player, score in enumerate(scores))

    def prompt(self, text: str | None) -> Values:
        for word in (text or "").split():
            yield f"prompt {zlib.crc32(word.encode()) % _PROMPT_BUCKETS}", 1

    def marked(
        self, zone: int, marks: tuple[tuple[int, tuple[Any, ...]], ...], unseen: int
    ) -> Values:
        for position, values in marks:
            for mark, value in zip(self.marks, values, strict=True):
                name = f"{self.zones[zone]} place {position}.{mark.name}"
                yield from self._value(name, mark.type, value, unseen)

    def card(
        self, card: int, zone: int, position: int, up: int, values: tuple[Any, ...], unseen: int
    ) -> Values:
        name = self.cards[card]
        yield from ((f"{name} in {self.zones[zone]}", 1), (f"{name} position", position))
        yield f"{name} is up", up
        for part, value in zip(self._card_parts(), values, strict=True):
            yield from self._value(f"{name}.{part.name}", part.type, value, unseen)


def _values_of(name: str, type_: Type, value: Any) -> Values:
    if value is None or (type_.item or type_).kind == "text":
        return
    if type_.item:
        yield name, len(value)
        for place, item in enumerate(value, 1):
            if item is not None and type_.item.kind != "number":
                yield f"{name} = {item}", 1
            elif item is not None and place <= LIST_ITEMS:
                yield f"{name} item {place}", item
    elif type_.kind == "number":
        yield from ((name, value), (f"{name} is set", 1))
    else:
        yield (name, value) if type_.kind == "bool" else (f"{name} = {value}", 1)


def next_copy(name: str, copies: Counter[str]) -> str:
    """Grey_Owl, then Grey_Owl/2, as moves name them."""
    copies[name] += 1
    return name if copies[name] == 1 else f"{name}/{copies[name]}"


def _display(name: str, seat: int | None) -> str:
    return f"display {name}" if seat is None else f"display {name}[{seat}]"


def _hidden(zone: str, back: Any) -> str:
    return f"hidden in {zone}" if back is None else f"hidden in {zone} with back {back}"
