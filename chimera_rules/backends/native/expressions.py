"""IR expressions as C. Every name in it is made here, and every constant is a number."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from chimera_rules.backends.native.words import NONE, Unsupported, Words, card_tag, record, runs_of
from chimera_rules.backends.python.machine import Machine
from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir.operations import OPERATIONS, Cost, Kind
from chimera_rules.limits import LARGEST

# Masks of more cards than this do not fit in a number.
SMALL_PACK = 63
_PLAIN = {Kind.NUMBER, Kind.ADDRESS}
_UNUSED = {Kind.STATE, Kind.SITE}
_COMPARISONS = {"lt": "<", "le": "<="}


def variable(var: ir.Var) -> str:
    return f"v{var.number}".replace("-", "_")


def number(value: int) -> str:
    return "NONE" if value == NONE else f"({value:d})" if value < 0 else f"{value:d}"


def word(value: int) -> str:
    """A value. A list reads better by its place and length."""
    kind, count, start = (value - NONE) >> 54, value >> 32 & 0x3FFFFF, value & 0xFFFFFFFF
    return f"list_at({start:d}, {count:d})" if count and not kind else number(value)


def listed(items: Sequence[str]) -> str:
    return f"short_list(g, (V[]){{{', '.join(items)}}}, {len(items)})" if items else "0"


def _is(expr: ir.Expr, op: str) -> bool:
    return isinstance(expr, ir.Prim | ir.Table) and expr.op == op


def _is_plain(expr: ir.Expr) -> bool:
    """Whether it is surely nothing on the heap."""
    if isinstance(expr, ir.Const):
        return expr.value in (None, ()) or (isinstance(expr.value, int) and expr.value <= LARGEST)
    return isinstance(expr, ir.Prim) and OPERATIONS[expr.op].result in _PLAIN


class Expressions:
    """Notes the functions that the code calls, and how many temporaries it needs."""

    def __init__(self, machine: Machine, words: Words) -> None:
        self._machine = machine
        self._program = machine.program
        self._words = words
        self.small = len(self._program.cards) <= SMALL_PACK
        self._bits = tuple(1 << card for card in range(len(self._program.cards)))
        self._effects: dict[ir.Expr, bool] = {}
        self._tables: dict[object, int] = {}
        self.called: dict[ir.Function, None] = {}
        self.referred: dict[ir.Function, None] = {}
        self.temporaries = 0

    def temporary(self) -> str:
        self.temporaries += 1
        return f"t{self.temporaries}"

    def constant(self, value: Any) -> str:
        try:
            return word(self._words.value(value))
        except Unsupported:
            return "unsure(g)"

    def test(self, expr: ir.Expr) -> str:
        """As a condition."""
        if isinstance(expr, ir.Prim) and expr.op in ("and", "or"):
            return f"({(' && ' if expr.op == 'and' else ' || ').join(map(self.test, expr.args))})"
        found = self.value(expr)
        is_truth = isinstance(expr, ir.Prim) and expr.op in ("not", "eq", "in", *_COMPARISONS)
        return found if is_truth else f"is_true({found})"

    def value(self, expr: ir.Expr) -> str:
        if isinstance(expr, ir.Var):
            return variable(expr)
        if isinstance(expr, ir.Const):
            return self.constant(expr.value)
        if isinstance(expr, ir.Reference):
            self.referred[expr.function] = None
            return number(expr.function.number)
        if isinstance(expr, ir.Table):
            assert expr.op == "all_moves"
            if expr not in self._tables:
                moves = runs_of(self._machine.runtime.all_moves(*expr.args))
                self._tables[expr] = self._words.value(moves)
            return word(self._tables[expr])
        if isinstance(expr, ir.Call):
            return self.call(expr.function, expr.args)
        return self._special(expr) or self._operation(expr)

    def in_order(self, args: Sequence[ir.Expr], use: Callable[[list[str]], str]) -> str:
        """C works out arguments in any order, so those for which it matters are held first."""
        found = [self.value(arg) for arg in args]
        effects = [place for place, arg in enumerate(args) if self._has_effect(arg)]
        steps = []
        for place in effects[:-1]:
            steps.append(f"{(held := self.temporary())} = {found[place]}")
            found[place] = held
        return f"({', '.join([*steps, use(found)])})" if steps else use(found)

    def _has_effect(self, expr: ir.Expr) -> bool:
        if not isinstance(expr, ir.Prim):
            return isinstance(expr, ir.Call)
        if expr not in self._effects:
            own = Cost.CALL in OPERATIONS[expr.op].cost and ir.STATE in expr.args
            self._effects[expr] = own or any(map(self._has_effect, expr.args))
        return self._effects[expr]

    def call(self, function: ir.Function, args: Sequence[ir.Expr]) -> str:
        if function.domain is not None and function.remembered:
            return self._looked_up(function, args)
        self.called[function] = None
        name = f"{'remembered' if function.remembered else 'f'}{function.number}"
        return self.in_order(args, lambda found: f"{name}({', '.join(['g', *found])})")

    def _looked_up(self, function: ir.Function, args: Sequence[ir.Expr]) -> str:
        """Python has the answers already. Along each side of their table, none comes last."""
        assert function.domain is not None
        numbers = [[x for x in values if x is not None] or [0] for values in function.domain]
        sides = [(*range(min(each), max(each) + 1), None) for each in numbers]
        if function not in self._tables:
            known = self._machine.answers(function)
            self._tables[function] = self._words.value([known.get(key) for key in product(*sides)])
        index = "0"
        for arg, side, values in zip(args, sides, function.domain, strict=True):
            place = self.value(arg)
            if None in values:
                held = self.temporary()
                place = f"({held} = {place}) == NONE ? {number((side[-2] or 0) + 1)} : {held}"
            index = f"({index}) * {len(side)} + (({place}) - {number(side[0] or 0)})"
        return f"op_at(g, {word(self._tables[function])}, {index})"

    def _operation(self, expr: ir.Prim) -> str:
        kinds = OPERATIONS[expr.op].kinds(len(expr.args))
        args = [arg for arg, kind in zip(expr.args, kinds, strict=True) if kind not in _UNUSED]
        fixed = len(args) - (len(expr.args) - len(OPERATIONS[expr.op].parameters) + 1)

        def call(found: list[str]) -> str:
            if OPERATIONS[expr.op].variadic:
                found = [*found[:fixed], listed(found[fixed:])]
            if expr.op == "sentence":
                found.insert(0, self._sentence(expr.args[1]))
            return f"op_{expr.op}({', '.join(['g', *found])})"

        return self.in_order(args, call)

    def _special(self, expr: ir.Prim) -> str | None:
        op, args, value = expr.op, expr.args, self.value
        if OPERATIONS[op].result is Kind.NEVER:
            return "fault(g)"
        if op in _COMPARISONS or (op == "eq" and any(map(_is_plain, args))):
            sign = _COMPARISONS.get(op, "==")
            return self.in_order(args, lambda found: f"({found[0]} {sign} {found[1]})")
        match op, args:
            case "not", _:
                return f"!{self.test(args[0])}"
            case "if", _:
                return f"({self.test(args[0])} ? (V){value(args[1])} : {value(args[2])})"
            case "or", (first, ir.Var() as other):
                held = self.temporary()
                chosen = f"either(is_true({held}), {held}, {variable(other)})"
                return f"({held} = {value(first)}, {chosen})"
            case "and" | "or", _:
                held, sign = self.temporary(), "!" * (op == "and")
                return f"({sign}is_true({held} = {value(args[0])}) ? {held} : {value(args[1])})"
            case "mod", (inner, ir.Const(int(size))) if size > 0 and size.bit_count() == 1:
                return f"({value(inner)} & {size - 1:d})"
            case "load", _:
                return f"S[{value(args[0])}]"
            case "tuple", _:
                return self.in_order(args, listed)
            case "collector", _:
                return "0"
            case "collect", (ir.Var() as var, item):
                return f"{variable(var)} = collected(g, {variable(var)}, {value(item)})"
            case "concat", (items, ir.Prim(op="tuple", args=(item,))):
                return self.in_order((items, item), lambda x: f"appended(g, {x[0]}, {x[1]})")
            case "at", (items, index):
                return self._at(items, index)
            case "within", (inner, low, high, _):
                return f"op_within(g, {value(inner)}, {self._end(low)}, {self._end(high)})"
            case "interval", (low, high):
                return f"op_interval(g, {self._end(low)}, {self._end(high)})"
        return None

    def _end(self, expr: ir.Expr) -> str:
        """The end of a range is no value, so it may be as low as a number can."""
        return number(expr.value) if isinstance(expr, ir.Const) else self.value(expr)

    def _at(self, items: ir.Expr, index: ir.Expr) -> str | None:
        if isinstance(items, ir.Table) and items.op == "move_lists":
            return f"free_moves(g, {items.args[0]:d}, {self.value(index)})"
        if _is(items, "bits"):
            held = self.temporary()
            return f"(({held} = {self.value(index)}) == NONE ? 0 : bit(g, {held}))"
        if isinstance(index, ir.Const) and index.value == -1:
            return f"last_of(g, {self.value(items)})"
        if self.small and isinstance(items, ir.Const) and items.value == self._bits:
            return f"((V)1 << {self.value(index)})"
        return None

    def _sentence(self, site: ir.Expr) -> str:
        assert isinstance(site, ir.Const)
        template = self._program.sites[site.value].template
        assert template is not None
        blanks = [
            record(
                "Blank",
                is_list=type_.item is not None,
                cards=card_tag(ir.card_tag(type_)),
                width=None if item.kind == "text" else self._program.width(item),
            )
            for type_ in template.types
            for item in [type_.item or type_]
        ]
        text, length = self._words.text_number(template), sum(map(len, template.pieces))
        return self.constant(record("Sentence", number=text, length=length, blanks=blanks))
