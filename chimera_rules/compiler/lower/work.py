"""Places the charges that stop rules from running without end.

Whatever is surely cheap is not counted as it runs. Its cost goes to the loop or function
around it, which is charged once.
"""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir.operations import OPERATIONS, Cost
from chimera_rules.compiler.ir.program import Program

# Costs are in IR nodes. A unit of work is about a microsecond.
_NODES_A_UNIT = 32
_RUNTIME_CALL = 32
_FREE = 8_000
_SMALL_TEST = 8
# What an event will cost whoever reads the log.
_LOG_ENTRY = 320


def charge_work(program: Program) -> None:
    costs: dict[ir.Function, int] = {}
    operations = {name: _cost(found.cost, program) for name, found in OPERATIONS.items()}
    for function in _callees_first(program.functions):
        meter = _Meter(costs, operations, program)
        body, cost = meter.block(function.body)
        if function.remembered:
            costs[function] = 1
        elif cost <= _FREE and not meter.recursive and not function.seldom:
            # The runtime counts a unit each time it tries a test, which covers a small one.
            if function.tried and (extra := _units(cost) // _SMALL_TEST):
                body = (ir.Charge(ir.Const(extra), function.site), *body)
            function.body, function.cost, costs[function] = body, _units(cost), cost
        else:
            function.body = (ir.Charge(ir.Const(_units(cost)), function.site), *body)
            costs[function] = 1


def _cost(cost: Cost, program: Program) -> int:
    nodes = {
        Cost.CALL: _RUNTIME_CALL,
        Cost.ITEMS: _RUNTIME_CALL,
        Cost.ZONES: 2 * program.zone_count,
        Cost.CARDS: 2 * len(program.cards),
        Cost.CHUNKS: 8 * (program.chunks - 1),
    }
    return sum(nodes[part] for part in cost)


def _units(cost: int) -> int:
    return cost // _NODES_A_UNIT + 1


def _callees_first(functions: Sequence[ir.Function]) -> list[ir.Function]:
    order: list[ir.Function] = []
    entered: set[ir.Function] = set()
    pending = [(function, False) for function in reversed(functions)]
    while pending:
        function, leaving = pending.pop()
        if leaving:
            order.append(function)
        elif function not in entered:
            entered.add(function)
            pending.append((function, True))
            pending += [(c, False) for s in ir.statements(function.body) for c in ir.callees(s)]
    return order


def _surely_waits(block: ir.Block) -> bool:
    """Each decision brings a fresh allowance, so a loop that always reaches one is safe."""
    return any(isinstance(statement, ir.Decide) for statement in block)


class _Meter:
    def __init__(
        self, costs: dict[ir.Function, int], operations: dict[str, int], program: Program
    ) -> None:
        self._operations = operations
        self._costs = costs
        self._zones = program.zone_count
        self._cards = len(program.cards)
        # Whether the function calls one whose cost is not yet known, and so closes a cycle.
        self.recursive = False

    def block(self, block: ir.Block) -> tuple[ir.Block, int]:
        """The block with its charges, and the most that it can cost apart from those."""
        out: list[ir.Statement] = []
        total = 0
        for statement in block:
            if isinstance(statement, ir.Observed):
                out.append(self._observed(statement))
                total += _LOG_ENTRY + self._zones + self._cards if statement.level == "log" else 0
                continue
            total += self._own_cost(statement) + self._nested(statement, out)
        return tuple(out), total

    def _observed(self, statement: ir.Observed) -> ir.Observed:
        if statement.site is None:
            return statement
        body, cost = self.block(statement.body)
        return evolve(statement, body=(ir.Charge(ir.Const(_units(cost)), statement.site), *body))

    def _own_cost(self, statement: ir.Statement) -> int:
        cost = 1 + (len(statement.values) // 4 if isinstance(statement, ir.Fill) else 0)
        for expr in ir.expressions(statement):
            cost += 1
            if isinstance(expr, ir.Prim):
                cost += self._operations[expr.op]
        for callee in ir.callees(statement):
            self.recursive |= callee not in self._costs
            cost += self._costs.get(callee, 1)
        return cost

    def _nested(self, statement: ir.Statement, out: list[ir.Statement]) -> int:
        if isinstance(statement, ir.If):
            (then, a), (otherwise, b) = map(self.block, ir.blocks(statement))
            out.append(ir.If(statement.condition, then, otherwise))
            return max(a, b)
        if isinstance(statement, ir.While):
            (setup, a), (body, b) = map(self.block, ir.blocks(statement))
            if not _surely_waits(body):
                each_round = _units(a + b + self._own_cost(statement))
                body = (ir.Charge(ir.Const(each_round), statement.site), *body)
            out.append(evolve(statement, setup=setup, body=body))
            return a
        if not isinstance(statement, ir.Each):
            out.append(statement)
            return 0
        body, cost = self.block(statement.body)
        loop, cost = evolve(statement, body=body), cost + 1
        if _surely_waits(body) or cost * statement.longest <= _FREE:
            out.append(loop)
            return cost if _surely_waits(body) else cost * statement.longest
        if any(isinstance(found, ir.Decide | ir.Invoke) for found in ir.statements(body)):
            out.append(evolve(loop, body=(ir.Charge(ir.Const(_units(cost)), loop.site), *body)))
            return 0
        items = ir.Var(0)
        amount = ir.prim("div", ir.prim("mul", ir.prim("len", items), cost), _NODES_A_UNIT)
        out += [ir.Set(items, loop.items), ir.Charge(ir.prim("add", amount, 1), loop.site)]
        out.append(evolve(loop, items=items))
        return 0
