"""Lowers queries over lists to loops, masks and tables."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir.nodes import prim
from chimera_rules.compiler.lower import bitset, masks, tabulate
from chimera_rules.compiler.lower.body import Body
from chimera_rules.compiler.lower.lists import Gathering
from chimera_rules.limits import LARGEST, SMALLEST

_MOST_WEIGHTS = 6


def query(b: Body, expr: t.Query) -> ir.Expr:
    if expr.kind == "sum" and masks.is_set(b, expr.source) and (total := _weighed(b, expr)):
        return total
    if expr.kind == "some" and masks.has_mask(b, expr.source):
        bits = masks.mask(b, expr.source)
        found = masks.narrow(b, bits, expr.item, expr.where, expr.span, one=True)
        return prim("not", prim("not", found))
    if expr.kind in ("some", "first"):
        some = expr.kind == "some"
        result = b.temp(ir.Const(False if some else None), ir.card_tag(expr.type))
        with _matches(b, expr) as item:
            b.emit(ir.Set(result, ir.Const(True) if some else item))
            b.emit(ir.Break())
        return result
    if expr.kind in ("highest", "lowest"):
        return _best(b, expr)
    key = _key(b, expr)
    if expr.kind == "sum":
        result = b.temp(ir.Const(0))
        with _matches(b, expr) as item:
            found = _value(b, expr, key, item)
            b.emit(ir.Set(result, b.checked(prim("add", result, found), expr)))
        return result
    gathered = Gathering(b, b.ranges.length(expr.source), ir.card_tag(expr.type))
    with _matches(b, expr) as item:
        found = item if expr.value is None else _value(b, expr, key, item)
        gathered.add(prim("tuple", found, item) if expr.kind == "sorted" else found)
    return prim("by_key", gathered.done()) if expr.kind == "sorted" else gathered.done()


def _weighed(b: Body, expr: t.Query) -> ir.Expr | None:
    """A sum over cards that have only a few fixed values: the count of each, times its value."""
    assert expr.value is not None
    parts = tabulate.split(b, expr.value, expr.item)
    table = (
        tabulate.table(b, parts, expr.item, as_mask=False) if parts and not parts.inputs else None
    )
    if (
        not isinstance(table, ir.Const)
        or not 0 < len(weights := set(table.value) - {0}) <= _MOST_WEIGHTS
    ):
        return None
    bits = b.atom(masks.narrow(b, masks.mask(b, expr.source), expr.item, expr.where, expr.span))
    terms: list[ir.Expr] = []
    for weight in sorted(weights):
        cards = sum(1 << card for card, value in enumerate(table.value) if value == weight)
        count = prim("popcount", prim("band", bits, cards))
        terms.append(count if weight == 1 else prim("mul", count, weight))
    return b.checked(ir.joined("add", terms), expr)


@contextmanager
def _matches(b: Body, expr: t.Query) -> Iterator[ir.Var]:
    """Runs its block for each item that meets the query's condition."""
    where = expr.where
    if masks.is_unordered(b, expr.source):
        bits = masks.narrow(
            b, masks.mask(b, expr.source), expr.item, where, expr.span, one=expr.kind == "first"
        )
        items, where = bitset.cards(b, bits), None
    else:
        order_matters = expr.kind not in ("sum", "some")
        items = b.value(expr.source) if order_matters else masks.any_order(b, expr.source)
    item = b.hold(expr.item)
    with b.each(item, items, b.ranges.length(expr.source), expr.span):
        with b.when(ir.Const(True) if where is None else b.value(where)):
            yield item


def _key(b: Body, expr: t.Query) -> ir.Expr | None:
    """The query's value for every card, if that can be looked up."""
    if expr.value is None or not bitset.is_cards(expr.source):
        return None
    parts = tabulate.split(b, expr.value, expr.item)
    return b.atom(tabulate.table(b, parts, expr.item, as_mask=False)) if parts else None


def _value(b: Body, expr: t.Query, key: ir.Expr | None, item: ir.Var) -> ir.Expr:
    assert expr.value is not None
    return b.value(expr.value) if key is None else prim("at", key, item)


def _best(b: Body, expr: t.Query) -> ir.Expr:
    assert expr.value is not None
    key, (low, high) = _key(b, expr), b.ranges.of(expr.value)
    worst = low - 1 if expr.kind == "highest" else high + 1
    beatable = SMALLEST // 2 <= worst <= LARGEST
    result = b.temp(ir.Const(None), ir.card_tag(expr.type))
    best = b.temp(ir.Const(worst if beatable else None))
    site = _tie_site(b, expr)
    with _matches(b, expr) as item:
        found = b.atom(_value(b, expr, key, item))
        if site is not None:
            b.note("trace", "weighed", site, item, found)
        pair = (best, found) if expr.kind == "highest" else (found, best)
        better = prim("lt", *pair)
        with b.when(better if beatable else prim("or", prim("eq", best, None), better)):
            b.emit(ir.Set(best, found))
            b.emit(ir.Set(result, item))
    if site is not None:
        b.note("trace", "picked", site, result)
    return result


def _tie_site(b: Body, expr: t.Query) -> int | None:
    """Ties are reported among cards and seats, unless a `then` has put them in order."""
    ordered = isinstance(expr.source, t.Query) and expr.source.kind == "sorted"
    if ordered or expr.item.type.kind not in ("card", "seat") or expr.value is expr.item:
        return None
    return b.unit.site(expr.span, "pick", expr.item.type.kind)
