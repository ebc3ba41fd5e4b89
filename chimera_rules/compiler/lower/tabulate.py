"""Turns an expression about one card into a table over all cards.

`suit_of(card) = led` reads only what is printed on the card and one changing value. For
each value of `led`, the answers for the whole pack are worked out once and remembered.
Remembering is free of charge, so it is done for a bounded set of values, and the answers for
any other are worked out and charged each time. What a game is charged never depends on a cache.
"""

from __future__ import annotations

import math

from attrs import evolve, frozen

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir.nodes import prim
from chimera_rules.compiler.lower import bitset
from chimera_rules.compiler.lower.body import Body
from chimera_rules.compiler.lower.lists import Gathering
from chimera_rules.compiler.lower.ranges import ARITHMETIC, Range

_STATIC = frozenset({*ARITHMETIC, *"eq lt le not and or if case in trait among name owner".split()})
_MOST_INPUTS = 4
_FEW_VALUES = 30
_MOST_REMEMBERED = 20_000
# One table may take this part of the work that is left for remembering.
_SHARE = 8

Domain = tuple[tuple[int | None, ...], ...]


@frozen
class Parts:
    """`rest` reads only the card and the `inputs`, each of which stands for an expression."""

    rest: t.Op
    inputs: dict[t.Expr, t.Local]


def split(b: Body, expr: t.Expr, card: t.Local) -> Parts | None:
    inputs: dict[t.Expr, t.Local] = {}

    def visit(part: t.Expr) -> t.Expr | None:
        if isinstance(part, t.Const) or part is card:
            return part
        if not t.mentions(part, card):
            if not part.type.scalar or not b.ranges.is_safe(part):
                return None
            if part not in inputs:
                inputs[part] = b.folder.variable(t.Local("input", part.type), b.ranges.of(part))
            return inputs[part]
        if not isinstance(part, t.Op) or part.op not in _STATIC:
            return None
        args = [found for arg in part.args if (found := visit(arg)) is not None]
        return evolve(part, args=tuple(args)) if len(args) == len(part.args) else None

    rest = visit(expr)
    if isinstance(rest, t.Op) and len(inputs) <= _MOST_INPUTS and b.ranges.is_safe(rest):
        return Parts(rest, inputs)
    return None


def _domain(b: Body, parts: Parts) -> Domain | None:
    lists = []
    for local in parts.inputs.values():
        low, high = b.ranges.of(local)
        if high - low > _FEW_VALUES or local.type.kind == "text":
            return None
        members = local.type.enum.members if local.type.enum else range(low, high + 1)
        lists.append((*members, *[None] * local.type.optional))
    return tuple(lists) if math.prod(map(len, lists)) <= _FEW_VALUES else None


def _size(expr: t.Expr) -> int:
    lists = (part.value for part in t.walk(expr) if isinstance(part, t.Const) and part.type.item)
    return sum(1 for _ in t.walk(expr)) + sum(len(items or ()) for items in lists) // 8


def _windows(b: Body, parts: Parts, work: int) -> list[Range] | None:
    """For each input, the values to remember: all that it can take, or else those nearest 0."""
    inputs = list(parts.inputs.values())
    most = min(_MOST_REMEMBERED, b.unit.work_to_remember // _SHARE // work)
    if most < 2 ** len(inputs) or any(local.type.kind == "text" for local in inputs):
        return None
    ranges = [b.ranges.of(local) for local in inputs]
    sizes = [max(high - low + 1, 1) for low, high in ranges]
    while (
        count := math.prod(n + x.type.optional for n, x in zip(sizes, inputs, strict=True))
    ) > most:
        sizes[sizes.index(max(sizes))] //= 2
    b.unit.work_to_remember -= count * work
    starts = (
        max(low, min(-n // 8, high - n + 1)) for (low, high), n in zip(ranges, sizes, strict=True)
    )
    return [(start, start + size - 1) for start, size in zip(starts, sizes, strict=True)]


def _within(found: ir.Expr, local: t.Local, window: Range) -> ir.Expr:
    test = prim("and", prim("le", window[0], found), prim("le", found, window[1]))
    return prim("or", prim("eq", found, None), test) if local.type.optional else test


def table(b: Body, parts: Parts, card: t.Local, *, as_mask: bool) -> ir.Expr:
    """The value for every card: a mask of those that pass, or a sequence."""
    numbers, span = tuple(range(len(b.program.cards))), parts.rest.span
    size = len(numbers) * _size(parts.rest)
    if not parts.inputs and b.folder.can_spare(size):
        folded = [b.folder.fold(parts.rest, {card: t.Const(n, card.type.certain)}) for n in numbers]
        known = tuple(found.value for found in folded if isinstance(found, t.Const))
        if len(known) == len(numbers):
            return ir.Const(sum(1 << n for n in numbers if known[n]) if as_mask else known)

    def build(inner: Body) -> None:
        inner.function.parameters = tuple(map(inner.hold, parts.inputs.values()))
        bits, items = inner.temp(ir.Const(0)), Gathering(inner, len(numbers))
        with inner.each(var := inner.hold(card), ir.Const(numbers), len(numbers), span):
            found = inner.value(parts.rest)
            if as_mask:
                with inner.when(found):
                    inner.emit(ir.Set(bits, prim("bor", bits, bitset.bit_of(inner, var))))
            else:
                items.add(found)
        inner.emit(ir.Return((bits if as_mask else items.done(),)))

    def call(args: list[ir.Expr], *, remembered: bool, domain: Domain | None = None) -> ir.Expr:
        function = b.unit.function(object(), "table", span, build)
        function.remembered, function.seldom, function.domain = remembered, not remembered, domain
        return ir.Call(function, tuple(args))

    args, work = (
        [b.value(expr) for expr in parts.inputs],
        size // 16 + len(numbers) // 8 + 1,
    )
    domain = _domain(b, parts)
    if domain and b.unit.affords(object(), work * math.prod(map(len, domain))):
        return call(args, remembered=True, domain=domain)
    if (windows := _windows(b, parts, work)) is None:
        return call(args, remembered=False)
    tests = []
    for position, (local, window) in enumerate(zip(parts.inputs.values(), windows, strict=True)):
        if window != b.ranges.of(local):
            args[position] = b.atom(args[position])
            tests.append(_within(args[position], local, window))
    kept = call(args, remembered=True)
    return (
        prim("if", ir.joined("and", tests), kept, call(args, remembered=False)) if tests else kept
    )
