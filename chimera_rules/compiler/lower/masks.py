"""Sets of cards as bit masks, and conditions on one card as operations on them."""

from __future__ import annotations

from itertools import pairwise

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir import program as p
from chimera_rules.compiler.ir.nodes import prim
from chimera_rules.compiler.lower import tabulate, values
from chimera_rules.compiler.lower.body import Body
from chimera_rules.diagnostics import Span

_MOST_CHUNKS = 5


def is_cards(expr: t.Expr) -> bool:
    return expr.type.element.kind == "card" and not expr.type.element.optional


def is_unordered(b: Body, expr: t.Expr) -> bool:
    """Whether the list is exactly its mask: no card twice, and in the pack's order."""
    if not is_cards(expr):
        return False
    match expr:
        case t.Const():
            return all(first < second for first, second in pairwise(expr.value))
        case t.Local():
            return b.vars[expr].cards == "mask"
        case t.Query(kind="each"):
            return is_unordered(b, expr.source)
        case t.Op(op="contents"):
            zone = values.zone_of(expr.args[0])
            return zone is not None and zone.order is None
        case t.Op(op="without", args=(whole, unwanted)):
            return is_unordered(b, whole) and is_cards(unwanted)
    return False


def is_set(b: Body, expr: t.Expr) -> bool:
    """Whether no card can be in the list twice."""
    match expr:
        case t.Op(op="contents"):
            return True
        case t.Query(kind="each" | "sorted"):
            return is_set(b, expr.source)
        case t.Op(op="without" | "reverse"):
            return is_set(b, expr.args[0])
    return is_unordered(b, expr)


def has_mask(b: Body, expr: t.Expr) -> bool:
    """Whether the mask is to be had without going through the list."""
    if isinstance(expr, t.Op) and expr.op == "concat":
        return all(has_mask(b, part) for part in expr.args)
    return is_set(b, expr) or (is_cards(expr) and isinstance(expr, t.Const))


def mask(b: Body, expr: t.Expr) -> ir.Expr:
    match expr:
        case t.Const():
            return ir.Const(sum(1 << card for card in set(expr.value) if card is not None))
        case t.Local() if b.vars[expr].cards == "mask":
            return b.vars[expr]
        case t.Query(kind="each" | "sorted") if is_cards(expr):
            return narrow(b, mask(b, expr.source), expr.item, expr.where, expr.span)
        case t.Op(op="contents"):
            return prim("load", values.value(b, expr.args[0]))
        case t.Op(op="concat", args=(first, second)):
            return prim("bor", mask(b, first), mask(b, second))
        case t.Op(op="without", args=(whole, unwanted)):
            return prim("band", mask(b, whole), others(b, mask(b, unwanted)))
        case t.Op(op="reverse" | "distinct"):
            return mask(b, expr.args[0])
    return prim("mask", values.gone_through(b, expr))


def bit(b: Body, card: t.Expr) -> ir.Expr:
    """The card's bit, or 0 for none."""
    found = values.value(b, card)
    if isinstance(found, ir.Const):
        return ir.Const(0 if found.value is None else 1 << found.value)
    if card.type.optional:
        return prim("at", ir.Table("bits", ()), found)
    return bit_of(b, found)


def bit_of(b: Body, card: ir.Expr) -> ir.Expr:
    return prim("at", b.unit.bits, card)


def others(b: Body, bits: ir.Expr) -> ir.Expr:
    """Every card but these."""
    everything = (1 << len(b.program.cards)) - 1
    return (
        ir.Const(bits.value ^ everything)
        if isinstance(bits, ir.Const)
        else prim("bxor", bits, everything)
    )


def in_game(b: Body) -> int:
    return sum(1 << number for number, card in enumerate(b.program.cards) if card.home)


def of_designs(b: Body, among: t.Op) -> ir.Expr:
    assert isinstance(among.data, frozenset)
    return ir.Const(b.folder.pack.mask(among.data))


def cards(b: Body, bits: ir.Expr) -> ir.Expr:
    return spread(b, bits, "card_chunk") or prim("cards", bits)


def spread(b: Body, bits: ir.Expr, table: str, *args: int) -> ir.Expr | None:
    """A sequence with an item for each bit, joined from tables, if the pack is small enough."""
    starts = range(0, len(b.program.cards), p.CHUNK)
    if not 0 < len(starts) <= _MOST_CHUNKS:
        return None
    if args and not b.unit.affords((table, *args), len(starts) << p.CHUNK - 1):
        return None

    def joined(word: ir.Expr, first: int, stop: int) -> ir.Expr:
        pieces: list[ir.Expr] = []
        for start in starts[first:stop]:
            chunk = prim("shr", word, start - starts[first]) if start > starts[first] else word
            if start != starts[:stop][-1]:
                chunk = prim("band", chunk, (1 << p.CHUNK) - 1)
            pieces.append(prim("at", ir.Table(table, (*args, start)), chunk))
        return values.joined("concat", pieces)

    bits = b.atom(bits, "mask")
    if len(starts) <= 2:
        return joined(bits, 0, len(starts))
    # Halves are small enough to work on quickly, and one of them is often empty.
    low = b.temp(prim("band", bits, (1 << starts[2]) - 1))
    high = b.temp(prim("shr", bits, starts[2]))
    first, second = joined(low, 0, 2), joined(high, 2, len(starts))
    return prim("if", high, prim("if", low, prim("concat", first, second), second), first)


def conjuncts(condition: t.Expr | None) -> list[t.Expr]:
    if isinstance(condition, t.Op) and condition.op == "and":
        return [part for side in condition.args for part in conjuncts(side)]
    return [] if condition is None else [condition]


def narrow(
    b: Body,
    bits: ir.Expr,
    card: t.Local,
    condition: t.Expr | None,
    span: Span,
    *,
    one: bool = False,
) -> ir.Expr:
    """The cards of `bits` that meet the condition; just some of them, if `one` is enough."""
    tests = conjuncts(condition)
    for position, test in enumerate(tests):
        if _is_direct(b, test, card):
            bits = prim("band", bits, _direct(b, test, card))
        elif not t.mentions(test, card):
            bits = b.temp(bits, "mask")
            with b.when(bits), b.when(prim("not", values.value(b, test))):
                b.emit(ir.Set(bits, ir.Const(0)))
        else:
            return _sift(b, bits, card, tests[position:], span, one)
    return bits


def _sift(
    b: Body, bits: ir.Expr, card: t.Local, tests: list[t.Expr], span: Span, one: bool
) -> ir.Expr:
    bits = b.atom(bits, "mask")
    kept, var = b.temp(ir.Const(0), "mask"), b.hold(card)
    with b.when(bits), b.each(var, cards(b, bits), len(b.program.cards), span):
        test = tests[0]
        for other in tests[1:]:
            test = t.Op("and", (test, other), test.type, span)
        with b.when(values.value(b, test)):
            b.emit(ir.Set(kept, prim("bor", kept, bit_of(b, var))))
            if one:
                b.emit(ir.Break())
    return kept


def _is_direct(b: Body, test: t.Expr, card: t.Local) -> bool:
    """Whether the cards that pass can be found without trying each."""

    def fixed(expr: t.Expr) -> bool:
        return not t.mentions(expr, card) and b.ranges.is_safe(expr)

    if fixed(test) or tabulate.split(b, test, card):
        return True
    match test:
        case t.Op(op="and" | "or" | "not"):
            return all(_is_direct(b, part, card) for part in test.args)
        case t.Op(op="up", args=(subject,)):
            return subject is card
        case t.Op(op="in", args=(subject, items)):
            return subject is card and is_cards(items) and fixed(items)
    return False


def _direct(b: Body, test: t.Expr, card: t.Local) -> ir.Expr:
    if not t.mentions(test, card):
        return prim("if", values.value(b, test), others(b, ir.Const(0)), 0)
    assert isinstance(test, t.Op)
    if test.op == "among" and test.args[0] is card:
        return of_designs(b, test)
    if test.op == "in" and test.args[0] is card and is_cards(test.args[1]):
        return mask(b, test.args[1])
    if test.op == "eq" and card in test.args and not all(t.mentions(a, card) for a in test.args):
        return bit(b, test.args[test.args[0] is card])
    if test.op == "up":
        return prim("load", p.UP)
    if test.op != "not" and (parts := tabulate.split(b, test, card)):
        return tabulate.table(b, parts, card, as_mask=True)
    operands = [_direct(b, part, card) for part in test.args]
    return others(b, *operands) if test.op == "not" else prim(f"b{test.op}", *operands)
