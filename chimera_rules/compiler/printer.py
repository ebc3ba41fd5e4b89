"""The linked declarations and the checked tree, as text for reading."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import fields, has

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.linked import Linked


def declarations(linked: Linked) -> Iterator[str]:
    """Each name that is left once the files are joined, and where it comes from."""
    for file in linked.files:
        yield f"file {file.source.name}"
    for (_, name, _), declared in linked.declarations.items():
        manner = "private " if declared.manner == "private" else ""
        earlier = linked.earlier.get(declared)
        changed = f", which changes {earlier.span}" if earlier else ""
        yield f"{manner}{declared.kind} {name}  # {declared.span}{changed}"
    for (_, name, _), declared in linked.dropped.items():
        yield f"dropped {name}  # {declared.span}"


def checked(game: t.Game) -> Iterator[str]:
    """The state, the moves, the formulas, and every routine that these can reach."""
    printer = _Printer()
    yield f"game {game.name}"
    for option in game.options.values():
        yield f"option {option.name}: {option.type} = {printer.show(option.default)}"
    yield from (f"trait {trait.name}: {trait.type}" for trait in game.traits)
    yield from (f"card {design.name}" for design in game.designs)
    for zone in game.zones:
        yield f"zone {zone.name}{printer.details(zone, 'per', 'order', 'sight', 'holds')}"
    for var in game.variables:
        yield f"var {var.name}: {var.type}{printer.details(var, 'per', 'sight', 'initial')}"
    for action in game.actions:
        yield f"action {action.name}{printer.details(action, 'routine', 'means')}"
        yield from (f"  argument {printer.show(argument)}" for argument in action.arguments)
        for duty in action.duties:
            parts = printer.details(duty, "guards", "condition", "if_able", "for_each")
            yield f"  rule {duty.rule.name}{parts}"
    formulas = {"require": game.requirements, "score": game.scores, "display": game.displays}
    for word, found in (formulas | {"invariant": game.invariants}).items():
        yield from (f"{word} {each.name}{printer.details(each, 'per', 'value')}" for each in found)
    printer.show((*game.known.values(), *game.shown_traits.values()))
    for routine in printer.routines:
        parameters = ", ".join(f"{local.name}: {local.type}" for local in routine.parameters)
        word = "define" if routine.pure else "step"
        yield f"\n{word} {printer.show(routine)}({parameters})  # {routine.span}"
        yield from printer.block(routine.body, "  ")


class _Printer:
    """It notes each routine that it names. One name may have a routine for each list of types."""

    def __init__(self) -> None:
        self.routines: list[t.Routine] = []
        self._numbers: dict[t.Routine, int] = {}

    def block(self, block: t.Block, indent: str) -> Iterator[str]:
        for statement in block:
            names = [field.name for field in fields(type(statement))[1:]]
            inner = [name for name in names if name in ("body", "then", "otherwise")]
            plain = (name for name in names if name not in inner)
            yield f"{indent}{type(statement).__name__}{self.details(statement, *plain)}"
            for name in inner:
                if name == "otherwise" and getattr(statement, name):
                    yield f"{indent}Else"
                yield from self.block(getattr(statement, name), f"{indent}  ")

    def details(self, subject: object, *names: str) -> str:
        values = {name: getattr(subject, name) for name in names}
        return "".join(f" {name}={self.show(value)}" for name, value in values.items() if value)

    def show(self, value: Any) -> str:
        match value:
            case t.Const(type=type_) if type_.enum and value.value in type_.enum.members:
                return type_.enum.members[value.value].name
            case t.Const():
                return repr(value.value)
            case t.Op():
                data = "" if value.data is None else f"<{self.show(value.data)}>"
                return f"{value.op}{data}({', '.join(map(self.show, value.args))})"
            case t.Query():
                parts = self.details(value, "source", "where", "value")
                return f"{value.kind}({value.item.name}{parts})"
            case t.Routine():
                if value not in self._numbers:
                    self._numbers[value] = len(self.routines)
                    self.routines.append(value)
                return f"{value.name}#{self._numbers[value]}"
            case t.Sentence() | t.Argument():
                return f"({self.details(value, *(f.name for f in fields(type(value)))).lstrip()})"
            case frozenset():
                return ", ".join(sorted(map(self.show, value)))
            case tuple():
                return f"[{', '.join(map(self.show, value))}]"
        return str(value.name) if has(type(value)) else repr(value)
