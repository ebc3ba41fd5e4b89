"""Finds in the rules the ways in which cards are alike, and those in which one is higher."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from chimera_rules.compiler.types import NUMBER, Type
from chimera_rules.engine.inspect import Machine, plans

MOST_WORDS = 31
_SMALL = 10**6


class Measure(NamedTuple):
    """A trait or a definition. If it has a `function`, its `table` is just how it starts."""

    name: str
    type: Type
    table: Sequence[Any]
    function: int | None = None


def _candidates(machine: Machine) -> Iterator[Measure]:
    program = machine.program
    for routine, function, changes in program.measures:
        assert routine.results is not None
        table = tuple(machine.call(program.initial.copy(), function))
        yield Measure(routine.name, routine.results[0], table, function.number if changes else None)
    for trait, table in program.printed.items():
        if trait.type.kind == "number" or trait.type.enum:
            yield Measure(trait.name, trait.type, table)


class Measures:
    """`kind` is such as suit, `order` such as rank, and `power` such as strength in a trick.

    Each is a place in `all`, or None. A definition is preferred to a trait, which it may overrule.
    """

    def __init__(self, machine: Machine) -> None:
        self._pack = [n for n, card in enumerate(machine.program.cards) if card.home]
        found: dict[object, Measure] = {}
        for each in _candidates(machine):
            values = tuple(each.table[card] for card in self._pack)
            if each.function is not None or len(set(values)) > 1:
                found.setdefault((each.function, each.type.numeric, values), each)
        kind = next((x for x in found.values() if not x.type.numeric), None)
        numbers = [x for x in found.values() if x.type.numeric]
        order = max(numbers, key=lambda x: self._variety(kind, x), default=None)
        others = [x for x in found.values() if x is not kind and x is not order]
        first = [x for x in (kind, order) if x]
        blank = Measure("nothing", NUMBER, (0,) * len(machine.program.cards))
        self.all = [*first, *others][: plans.MOST_MEASURES] or [blank]
        self.kind, self.order = (self.all.index(x) if x else None for x in (kind, order))
        changing = (n for n, x in self.others() if x.type.numeric and x.function is not None)
        self.power = next(changing, self.order)
        designs = {machine.program.cards[card].first for card in self._pack}
        self.tell_designs_apart = self._variety(kind, order) == len(designs)

    def _variety(self, *measures: Measure | None) -> int:
        return len({tuple(x.table[card] for x in measures if x) for card in self._pack})

    def others(self) -> list[tuple[int, Measure]]:
        return [(n, x) for n, x in enumerate(self.all) if n not in (self.kind, self.order)]

    def countable(self) -> list[int]:
        """Those such as points, which can be added up."""
        return [
            n
            for n, x in self.others()
            if x.type.kind == "number" and x.function is None
            if all(x.table[c] is not None and abs(x.table[c]) < _SMALL for c in self._pack)
        ]

    def relations(self) -> dict[str, plans.Relation]:
        """By name."""
        kind, order, power, found = self.kind, self.order, self.power, {}
        if kind is not None:
            alike = f"same {self.all[kind].name}"
            found[alike] = plans.Relation(kind, plans.SAME, kind, plans.SAME)
        if kind is not None and order is not None:
            tests = plans.AT_LEAST, plans.LOWER, plans.NEXT_UP, plans.NEXT_DOWN
            for words, test in zip(("as high", "lower", "next", "previous"), tests, strict=True):
                name = f"{alike}, {words} {self.all[order].name}"
                found[name] = plans.Relation(kind, plans.SAME, order, test)
        for words, measure, test in (
            ("same", order, plans.SAME),
            ("as high", power, plans.AT_LEAST),
        ):
            if measure is not None:
                name = f"{words} {self.all[measure].name}"
                found[name] = plans.Relation(measure, test, measure, test)
        return found

    def meaning(self, type_: Type) -> plans.Meaning | None:
        """The cards that each member stands for, by its type or else by how it is spelt."""
        if type_.enum is None or not all(0 <= n < MOST_WORDS for n in type_.enum.members):
            return None
        for number, measure in enumerate(self.all):
            if measure.type.enum is type_.enum:
                return plans.Meaning(number, ())
        kinds = None if self.kind is None else self.all[self.kind].type.enum
        if self.kind is None or kinds is None or type_.numeric:
            return None
        spelt = {word: x.value for x in kinds.members.values() for word in (x.name, *x.spellings)}
        values = tuple(spelt.get(member.name) for member in type_.enum.members.values())
        return plans.Meaning(self.kind, values) if len(set(values) - {None}) > 1 else None
