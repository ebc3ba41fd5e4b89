"""Which functions wait or recur, and which variables are live across a wait."""

from __future__ import annotations

from collections.abc import Sequence
from graphlib import TopologicalSorter

from chimera_rules.compiler.ir import nodes as ir

Vars = frozenset[ir.Var]
_NONE: Vars = frozenset()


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
        self._callees = callees
        self.waiting = set(asking)
        for function in asking:
            asking += callers[function] - self.waiting
            self.waiting |= callers[function]
        # Whatever cannot be peeled off from either end lies on a cycle, or between two.
        self.recursive = _unpeeled(callers, callees) & _unpeeled(callees, callers)

    def longest_chain(self) -> int:
        """At least as many calls as can be under way at once, those that recur aside."""
        lengths: dict[ir.Function, int] = {}
        plain = {f: set() if f in self.recursive else own for f, own in self._callees.items()}
        for function in TopologicalSorter(plain).static_order():
            lengths[function] = 1 + max(map(lengths.__getitem__, plain[function]), default=0)
        # A chain may go on below the functions that recur, as far again.
        return max(lengths.values()) * (1 + bool(self.recursive))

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
