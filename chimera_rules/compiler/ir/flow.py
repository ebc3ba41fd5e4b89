"""Which functions wait or recur, and which variables are live across a wait."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from chimera_rules.compiler.ir import nodes as ir

Vars = frozenset[ir.Var]
_NONE: Vars = frozenset()
_LONGEST_CHAIN = 12


class CallGraph:
    def __init__(self, functions: Sequence[ir.Function]) -> None:
        callers: dict[ir.Function, set[ir.Function]] = {function: set() for function in functions}
        callees: dict[ir.Function, set[ir.Function]] = {function: set() for function in functions}
        asking = []
        for function in functions:
            for statement in ir.statements(function.body):
                if isinstance(statement, ir.Decide):
                    asking.append(function)
                for callee in ir.callees(statement):
                    callers[callee].add(function)
                    callees[function].add(callee)
        self.waiting = set(asking)
        for function in asking:
            asking += callers[function] - self.waiting
            self.waiting |= callers[function]
        # Whatever cannot be peeled off from either end lies on a cycle, or between two.
        self.recursive = _unpeeled(callers, callees) & _unpeeled(callees, callers)

    def waits(self, statement: ir.Statement) -> bool:
        if isinstance(statement, ir.Invoke):
            return statement.function in self.waiting
        return isinstance(statement, ir.Decide)


_Edges = dict[ir.Function, set[ir.Function]]


def _unpeeled(inward: _Edges, outward: _Edges) -> set[ir.Function]:
    left = {function: len(edges) for function, edges in inward.items()}
    free = [function for function, count in left.items() if not count]
    for function in free:
        for other in outward[function]:
            left[other] -= 1
            if not left[other]:
                free.append(other)
    return set(inward) - set(free)


class Liveness:
    """For each statement, the variables it may read before writing, and those it surely writes."""

    def __init__(self) -> None:
        self._known: dict[ir.Statement, tuple[Vars, Vars]] = {}

    def before(self, block: ir.Block, after: Vars) -> Vars:
        for statement in reversed(block):
            reads, writes = self._effect(statement)
            after = reads if isinstance(statement, ir.Return) else reads | (after - writes)
        return after

    def _writes(self, block: ir.Block) -> Vars:
        return _NONE.union(*(self._effect(statement)[1] for statement in block))

    def _effect(self, statement: ir.Statement) -> tuple[Vars, Vars]:
        if statement not in self._known:
            reads = frozenset(e for e in ir.expressions(statement) if isinstance(e, ir.Var))
            writes = _NONE
            match statement:
                case ir.Set():
                    writes = frozenset({statement.var})
                case ir.Decide():
                    writes = frozenset({statement.move})
                case ir.Invoke():
                    writes = frozenset(statement.results)
                case ir.If():
                    reads |= self.before(statement.then, _NONE) | self.before(
                        statement.otherwise, _NONE
                    )
                    writes = self._writes(statement.then) & self._writes(statement.otherwise)
                case ir.While():
                    reads = self.before(statement.setup, reads | self.before(statement.body, _NONE))
                case ir.Each():
                    reads |= self.before(statement.body, _NONE) - {statement.var}
                case ir.Observed():
                    reads = self.before(statement.body, _NONE)
            self._known[statement] = reads, writes
        return self._known[statement]


def _chain(items: tuple[Any, ...]) -> tuple[Any, ...]:
    return (items[0], _chain(items[1:])) if items else ()


def _chained(items: ir.Expr) -> ir.Expr | None:
    """A short fixed list as pairs of an item and the rest, which are cheaper to step through."""
    match items:
        case ir.Const(value=tuple() as fixed) if len(fixed) <= _LONGEST_CHAIN:
            return ir.Const(_chain(fixed))
        case ir.Prim(op="at", args=(ir.Const(value=lists), index)):
            if all(len(fixed) <= _LONGEST_CHAIN for fixed in lists):
                return ir.prim("at", ir.Const(tuple(map(_chain, lists))), index)
    return None


def with_plain_loops(block: ir.Block, graph: CallGraph, numbers: list[int]) -> ir.Block:
    """Rewrites each loop that waits so that its progress is a variable, which a frame can hold."""
    out: list[ir.Statement] = []
    for found in block:
        if isinstance(found, ir.If):
            arms = (with_plain_loops(arm, graph, numbers) for arm in ir.blocks(found))
            out.append(ir.If(found.condition, *arms))
        elif isinstance(found, ir.While):
            out.append(evolve(found, body=with_plain_loops(found.body, graph, numbers)))
        elif isinstance(found, ir.Each) and any(map(graph.waits, ir.statements(found.body))):
            numbers.append(-len(numbers) - 1)
            left = ir.Var(numbers[-1], "many" if found.var.cards == "one" else None)
            items = None if left.cards else _chained(found.items)
            rest = ir.prim("at" if items else "tail", left, 1)
            step = ir.Set(found.var, ir.prim("at", left, 0)), ir.Set(left, rest)
            body = step + with_plain_loops(found.body, graph, numbers)
            out += [ir.Set(left, items or found.items), ir.While((), left, body, found.site)]
        else:
            out.append(found)
    return tuple(out)
