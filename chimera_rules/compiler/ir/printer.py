"""A program as text for reading, with names in place of addresses, sites and shapes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir import program as p
from chimera_rules.compiler.ir.operations import OPERATIONS, Kind
from chimera_rules.compiler.options import written

_LONGEST_CONSTANT = 8
_INFIX = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
    "mod": "mod",
    "concat": "++",
    "eq": "==",
    "lt": "<",
    "le": "<=",
    "and": "and",
    "or": "or",
    "in": "in",
    "band": "&",
    "bor": "|",
    "bxor": "^",
    "shr": ">>",
}


def listing(program: p.Program) -> Iterator[str]:
    printer = _Printer(program)
    yield f"game {program.game.name}: {program.players} players, {len(program.cards)} cards"
    yield from (f"option {name} = {value!r}" for name, value in program.options.items())
    yield "\nstate"
    for name, slots in groupby(sorted(printer.names), lambda at: printer.names[at].split("[")[0]):
        first, *others = slots
        values = tuple(program.initial[address] for address in (first, *others))
        shown = _constant(values if others else values[0], is_mask=program.is_zone(first))
        yield f"  {first:>4} {name} = {shown}"
    for function in program.functions:
        yield from printer.function(function)


def _slot_names(program: p.Program) -> dict[int, str]:
    names = dict(enumerate(p.SLOTS))
    for address, place in program.places.items():
        names[address] = str(place)
        if program.is_ordered(address):
            names[address + program.zone_count] = f"order of {place}"
    for seat in range(program.seats):
        names[program.totals + seat] = f"total[{seat}]"
        for number, line in enumerate(program.game.scores):
            names[program.line_address(number, seat)] = f"score {line.name}[{seat}]"
    return names


def _constant(value: Any, *, is_mask: bool = False) -> str:
    if isinstance(value, tuple):
        shown = [_constant(item, is_mask=is_mask) for item in value[:_LONGEST_CONSTANT]]
        more = [f"... {len(value)} in all"] if len(value) > len(shown) else []
        return f"[{', '.join(shown + more)}]"
    if isinstance(value, bool | None):
        return written(value)
    return hex(value) if is_mask and value > 1 else repr(value)


class _Printer:
    def __init__(self, program: p.Program) -> None:
        self._program = program
        self._resume = program.resume_points()
        self.names = _slot_names(program)

    def function(self, function: ir.Function) -> Iterator[str]:
        waits = function in self._resume.bodies
        notes = "".join((", waits" * waits, ", remembered" * function.remembered))
        parameters = self._each(function.parameters)
        yield f"\nfunction {_name(function)}({parameters})  # {function.span}{notes}"
        yield from self._block(self._resume.bodies.get(function, function.body), "  ")

    def _block(self, block: ir.Block, indent: str) -> Iterator[str]:
        for statement in block:
            if isinstance(statement, ir.Observed) and len(statement.body) == 1:
                yield from self._block(statement.body, f"{indent}{statement.level}: ")
                continue
            yield f"{indent}{self._statement(statement)}{self._point(statement)}"
            inner = f"{indent}  "
            if isinstance(statement, ir.If) and statement.otherwise:
                yield from self._block(statement.then, inner)
                yield f"{indent}else:"
                yield from self._block(statement.otherwise, inner)
            elif isinstance(statement, ir.While) and statement.setup:
                yield from self._block(statement.setup, inner)
                yield f"{inner}break unless {self._value(statement.condition)}"
                yield from self._block(statement.body, inner)
            else:
                for each in ir.blocks(statement):
                    yield from self._block(each, inner)

    def _point(self, statement: ir.Statement) -> str:
        if (number := self._resume.numbers.get(statement)) is None:
            return ""
        return f"  # point {number} saves [{self._each(self._resume.points[number].saved)}]"

    def _statement(self, node: ir.Statement) -> str:
        value = self._value
        match node:
            case ir.Set():
                return f"{value(node.var)} = {value(node.value)}"
            case ir.Store():
                return f"{self._slot(node.address)} := {value(node.value)}"
            case ir.Fill():
                return f"from {self._slot(ir.Const(node.address))} := {_constant(node.values)}"
            case ir.Do():
                return value(node.value)
            case ir.Charge():
                return f"charge {value(node.amount)}"
            case ir.If():
                return f"if {value(node.condition)}:"
            case ir.While():
                return "loop:" if node.setup else f"while {value(node.condition)}:"
            case ir.Each():
                return f"for {value(node.var)} in {value(node.items)}:"
            case ir.Invoke():
                results = f"{self._each(node.results)} = " if node.results else ""
                return f"{results}{_name(node.function)}({self._each(node.args)})"
            case ir.Decide():
                return f"{value(node.move)} = decide {self._site(node.site)}"
            case ir.Return():
                return f"return {self._each(node.values)}".rstrip()
            case ir.Observed():
                return f"{node.level}:"
        return "break" if isinstance(node, ir.Break) else "end the game"

    def _each(self, values: tuple[ir.Expr, ...]) -> str:
        return ", ".join(map(self._value, values))

    def _site(self, number: int) -> str:
        site = self._program.sites[number]
        place = f"{site.span.source.name}:{site.span.line}"
        return f"<{' '.join(filter(None, (site.kind, site.name, place)))}>"

    def _slot(self, address: ir.Expr) -> str:
        match address:
            case ir.Const(value=number) if number in self.names:
                return self.names[number]
            case ir.Prim(op="add", args=(index, ir.Const(value=base))):
                if self.names.get(base, "").endswith("[0]"):
                    return f"{self.names[base].removesuffix('[0]')}[{self._value(index)}]"
                if base == self._program.zone_count:
                    return f"order of {self._slot(index)}"
        return f"state[{self._value(address)}]"

    def _value(self, expr: ir.Expr, kind: Kind = Kind.ANY) -> str:
        match expr:
            case ir.Const(value=int() as number) if kind is Kind.SITE:
                return self._site(number)
            case ir.Const(value=int() as number) if kind is Kind.SHAPE:
                return f"<{self._program.shapes[number].name}>"
            case ir.Const(value=int()) | ir.Prim(op="add") if kind is Kind.ADDRESS:
                return f"&{self._slot(expr)}"
            case ir.Const():
                return _constant(expr.value, is_mask=kind is Kind.MASK and bool(expr.value))
            case ir.Var():
                return f"v{expr.number}" if expr.number >= 0 else f"rest{-expr.number}"
            case ir.Call():
                return f"{_name(expr.function)}({self._each(expr.args)})"
            case ir.Reference():
                return _name(expr.function)
            case ir.Table():
                return self._operation(expr.op, tuple(map(ir.Const, expr.args)))
        return self._operation(expr.op, expr.args)

    def _operation(self, op: str, args: tuple[ir.Expr, ...]) -> str:
        if op == "load":
            return self._slot(args[0])
        kinds = OPERATIONS[op].kinds(len(args))
        shown = [self._value(*pair) for pair in zip(args, kinds, strict=True)]
        if op in _INFIX or op == "at":
            a, b = (
                f"({text})" if isinstance(arg, ir.Prim) and arg.op in _INFIX else text
                for arg, text in zip(args, shown, strict=True)
            )
            return f"{a}[{shown[1]}]" if op == "at" else f"{a} {_INFIX[op]} {b}"
        listed = ", ".join(shown[kinds[:1] == [Kind.STATE] :])
        return f"[{listed}]" if op == "tuple" else f"{op}({listed})"


def _name(function: ir.Function) -> str:
    return f"{function.name.replace(' ', '_')}#{function.number}"
