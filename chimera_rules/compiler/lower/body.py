"""The program and the function being built."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from attrs import frozen

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir.program import Program, Shape, Site, Slot
from chimera_rules.compiler.lower.fold import Folder
from chimera_rules.compiler.lower.ranges import ANY, inside
from chimera_rules.diagnostics import Span

# Python compiles 20 nested blocks at most, and the emitter may add two.
_DEEPEST_LOOP = 18


@frozen
class Lowerings:
    """Expressions and statements hold each other, so the parts reach the whole through these."""

    value: Callable[[Body, t.Expr], ir.Expr]
    block: Callable[[Body, t.Block], None]


class Unit:
    def __init__(self, program: Program, folder: Folder, lowerings: Lowerings) -> None:
        self.lowerings = lowerings
        self.program = program
        self.folder = folder
        self.size = 0
        # The zones and variables that not everyone always sees. A card's are hidden with it.
        places = program.places.values()
        self.secret = {x.holder for x in places if x.sight != -1 or x.holder.per == "card"}
        self.copied: set[t.Routine] = set()
        self.shapes: dict[Hashable, int] = {}
        self.families: dict[t.Holder, tuple[ir.Const, ir.Const]] = {}
        self.seen_tops = [place for place in program.places.values() if place.top]
        self.barred: dict[t.Action, bool] = {}
        self.fixed_domains: dict[t.Action, tuple[Any, ...] | None] = {}
        # Tables save time in play, and so are done without once their own work runs out:
        # that for those made at loading, and that for those filled in as they are read.
        self._work_ahead = program.limits.code_size
        self._afforded: dict[Hashable, bool] = {}
        self.work_to_remember = 2 * program.limits.code_size
        self.bits = ir.Const(tuple(1 << card for card in range(len(program.cards))))
        self.names = tuple(card.first for card in program.cards)
        self.owners = tuple(card.owner for card in program.cards)
        self._functions: dict[Hashable, ir.Function] = {}
        self._pending: deque[tuple[ir.Function, Callable[[Body], None]]] = deque()
        self._sites: dict[Hashable, int] = {}

    def affords(self, table: Hashable, work: int) -> bool:
        """Whether to make this table at loading."""
        if table not in self._afforded:
            self._afforded[table] = work <= self._work_ahead
            self._work_ahead -= work * self._afforded[table]
        return self._afforded[table]

    def site(self, span: Span, kind: str, name: str = "", **details: Any) -> int:
        key = (span, kind, name)
        if key not in self._sites or "offer" in details or "template" in details:
            self._sites[key] = len(self.program.sites)
            self.program.sites.append(Site(span, kind, name, **details))
        return self._sites[key]

    def shape(self, name: str, span: Span, slot: Slot | None = None) -> int:
        """The number of one of the language's own kinds of move."""
        key, shapes = (name, slot.type if slot else None), self.program.shapes
        if key not in self.shapes:
            self.shapes[key] = len(shapes)
            shapes.append(Shape(name, span, (slot,) if slot else ()))
        elif slot:
            known = shapes[self.shapes[key]].slots[0]
            known.bounds = (
                min(known.bounds[0], slot.bounds[0]),
                max(known.bounds[1], slot.bounds[1]),
            )
        return self.shapes[key]

    def function(
        self, key: Hashable, name: str, span: Span, build: Callable[[Body], None]
    ) -> ir.Function:
        """The function for `key`. `build` fills it in later, so that lowering stays shallow."""
        if key not in self._functions:
            made = ir.Function(len(self.program.functions), name, span, self.site(span, "call"))
            self._functions[key] = made
            self.program.functions.append(made)
            self._pending.append((made, build))
        return self._functions[key]

    def finish(self) -> None:
        while self._pending:
            function, build = self._pending.popleft()
            body = Body(self, function)
            build(body)
            function.body = tuple(body.out)


class Body:
    """`bindings` maps the checked tree's locals to folded values, whose locals are in `vars`."""

    def __init__(self, unit: Unit, function: ir.Function) -> None:
        self.unit = unit
        self.program = unit.program
        self.folder = unit.folder
        self.ranges = unit.folder.ranges
        self.function = function
        # These lower a folded expression, and a block of statements.
        self.value: Callable[[t.Expr], ir.Expr] = partial(unit.lowerings.value, self)
        self.run: Callable[[t.Block], None] = partial(unit.lowerings.block, self)
        self.out: list[ir.Statement] = []
        self.bindings: dict[t.Local, t.Expr] = {}
        self.vars: dict[t.Local, ir.Var] = {}
        # The zone that a card is probably in, and the card that surely still is.
        self.untouched: t.Expr | None = None
        self.origins: dict[t.Expr, t.Expr] = {}
        # For a card, a list of just that card, where one is at hand.
        self.alone: dict[t.Expr, ir.Expr] = {}
        # Cards that were picked by their place in a zone, such as the top one.
        self.placed: set[t.Expr] = set()
        # The steps being copied in, each with the variables for its answer.
        self.inlining: list[tuple[t.Routine, tuple[ir.Var, ...] | None]] = []
        # Values that have been worked out for the expression being lowered.
        self.shared: dict[t.Expr, ir.Expr] = {}
        self.may_wait = False
        self.loops = 0
        self.size = 0
        self._count = 0

    def fold(self, expr: t.Expr) -> t.Expr:
        return self.folder.fold(expr, self.bindings)

    def lowered(self, expr: t.Expr) -> ir.Expr:
        """The value of an expression that is not yet folded."""
        return self.value(self.fold(expr))

    def checked(self, result: ir.Expr, expr: t.Op | t.Query) -> ir.Expr:
        """The result of some arithmetic, with a test for overflow if it could overflow."""
        if inside(self.ranges.unchecked(expr), ANY):
            return result
        return ir.prim("within", result, *ANY, self.unit.site(expr.span, "overflow"))

    def emit(self, statement: ir.Statement) -> None:
        if isinstance(statement, ir.Invoke | ir.Decide):
            self.untouched = None
        self.size += 1
        self.unit.size += 1
        if self.unit.size > self.program.limits.code_size // 8:
            raise self.program.limits.exceeded("code_size", self.function.span)
        self.out.append(statement)

    def do(self, op: str, *args: ir.Expr | int | None) -> None:
        self.emit(ir.Do(ir.prim(op, *args)))

    def note(self, level: str, event: str, *args: ir.Expr | int | None) -> None:
        self.emit(ir.Observed(level, (ir.Do(ir.prim(event, ir.STATE, *args)),)))

    def store(self, address: ir.Expr | int, value: ir.Expr) -> None:
        self.emit(ir.Store(ir.Const(address) if isinstance(address, int) else address, value))

    def var(self, cards: str | None = None) -> ir.Var:
        self._count += 1
        return ir.Var(self._count, cards)

    def temp(self, value: ir.Expr, cards: str | None = None) -> ir.Var:
        var = self.var(cards)
        self.emit(ir.Set(var, value))
        return var

    def atom(self, value: ir.Expr, cards: str | None = None) -> ir.Expr:
        """The value, in a form that is cheap to use twice."""
        return value if isinstance(value, ir.Const | ir.Var) else self.temp(value, cards)

    def declare(self, local: t.Local, bounds: tuple[int, int] | None = None) -> ir.Var:
        """A variable for a local of the checked tree."""
        fresh = self.folder.variable(local, bounds) if bounds else t.Local(local.name, local.type)
        fresh.assigned = local.assigned
        self.bindings[local] = fresh
        return self.hold(fresh)

    def hold(self, local: t.Local, cards: str | None = None) -> ir.Var:
        """A variable for a local of a folded expression."""
        var = self.vars[local] = self.var(cards or ir.card_tag(local.type))
        return var

    def take(self, parameters: Sequence[t.Local]) -> None:
        self.function.parameters = tuple(map(self.declare, parameters))

    @contextmanager
    def block(self, *, still: bool = False) -> Iterator[list[ir.Statement]]:
        """Collects statements. In a `still` block, the game cannot stop to ask."""
        saved = self.out, self.may_wait
        self.out, self.may_wait = [], self.may_wait and not still
        yield self.out
        self.out, self.may_wait = saved

    @contextmanager
    def when(self, condition: ir.Expr) -> Iterator[None]:
        with self.block() as then:
            yield
        if not isinstance(condition, ir.Const):
            self.emit(ir.If(condition, tuple(then)))
        elif condition.value:
            self.out += then

    @contextmanager
    def repeated(self, span: Span, *, still: bool = False) -> Iterator[list[ir.Statement]]:
        self.loops += 1
        if not still:
            self.untouched = None
        if self.loops > _DEEPEST_LOOP:
            raise self.program.limits.exceeded("nesting", span)
        with self.block(still=still) as body:
            yield body
        self.loops -= 1

    @contextmanager
    def each(
        self, var: ir.Var, items: ir.Expr, longest: int, span: Span, *, still: bool = True
    ) -> Iterator[None]:
        with self.repeated(span, still=still) as body:
            yield
        self.emit(ir.Each(var, items, tuple(body), self.unit.site(span, "loop"), longest))
