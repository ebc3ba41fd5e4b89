"""Masks, which have a bit for each card of the pack."""

from __future__ import annotations

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir import program as p
from chimera_rules.compiler.ir.nodes import prim
from chimera_rules.compiler.lower.body import Body

_MOST_CHUNKS = 5


def is_cards(expr: t.Expr) -> bool:
    return expr.type.element.kind == "card" and not expr.type.element.optional


def bit(b: Body, card: t.Expr) -> ir.Expr:
    """The card's bit, or 0 for none."""
    found = b.value(card)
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
        return ir.joined("concat", pieces)

    bits = b.atom(bits, "mask")
    if len(starts) <= 2:
        return joined(bits, 0, len(starts))
    # Halves are small enough to work on quickly, and one of them is often empty.
    low = b.temp(prim("band", bits, (1 << starts[2]) - 1))
    high = b.temp(prim("shr", bits, starts[2]))
    first, second = joined(low, 0, 2), joined(high, 2, len(starts))
    return prim("if", high, prim("if", low, prim("concat", first, second), second), first)
