"""The addresses of zones and variables in the state."""

from __future__ import annotations

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir.nodes import prim
from chimera_rules.compiler.lower.body import Body


def offset(base: int, index: ir.Expr) -> ir.Expr:
    if isinstance(index, ir.Const):
        return ir.Const(base + index.value)
    return ir.prim("add", index, base) if base else index


def home(b: Body, seat: ir.Expr) -> ir.Expr:
    homes = tuple(map(b.program.home, range(b.program.seats)))
    if isinstance(seat, ir.Const):
        return ir.Const(homes[seat.value])
    return seat if homes == tuple(range(len(homes))) else prim("at", ir.Const(homes), seat)


def address(b: Body, holder: t.Holder, index: ir.Expr | None) -> ir.Expr:
    base = b.program.addresses[holder]
    if index is None:
        return ir.Const(base)
    return offset(base, home(b, index) if holder.per == "side" else index)


def zone_of(expr: t.Expr) -> t.Zone | None:
    """The declaration, where it is plain which zone this is."""
    return expr.data if isinstance(expr, t.Op) and isinstance(expr.data, t.Zone) else None
