"""IR functions as C functions.

One that can wait takes a frame and a move, and jumps to the frame's point. It gives back the next
frame to run, or 0 once a decision is pending. Its own start is a point too, which no state holds.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import filterfalse, pairwise

from chimera_rules.backends.native.expressions import Expressions, listed, number, variable
from chimera_rules.backends.native.words import Words
from chimera_rules.backends.python.machine import Machine
from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir import program as p

Lines = Iterator[str]
_NO_ANSWER = ir.Return((ir.Const(None),))


def entry_points(program: p.Program) -> list[ir.Function]:
    """The functions that the runtime calls."""
    game = program.game
    named: list[object] = [game.known["winners"], game.known["decider of"], game.sides]
    named += game.invariants
    named += [x.holder.sight for x in program.places.values() if program.is_zone(x.address)]
    for pattern in program.patterns:
        named += [key for key in (*pattern.every_key(), pattern.test) if not isinstance(key, tuple)]
    offers = [program.out_of_turn, *(site.offer for site in program.sites)]
    measures = [function for _, function, changes in program.measures if changes]
    return [*dict.fromkeys(filter(None, [*map(program.entries.get, named), *offers, *measures]))]


def source(machine: Machine, words: Words) -> str:
    """The program's code. Its constants are added to `words`."""
    return "\n".join(_Emitter(machine, words).unit()) + "\n"


def _indented(lines: Iterable[str]) -> Lines:
    return (f"    {line}" for line in lines)


def _braced(head: str, lines: Iterable[str]) -> list[str]:
    return [f"{head} {{", *_indented(lines), "}"]


def _played(block: ir.Block) -> Iterator[ir.Statement]:
    """The statements at any depth, but for those that only report."""
    for statement in block:
        if not isinstance(statement, ir.Observed):
            yield statement
            for inner in ir.blocks(statement):
                yield from _played(inner)


def _variables(statement: ir.Statement) -> list[ir.Var]:
    found = [expr for expr in ir.expressions(statement) if isinstance(expr, ir.Var)]
    if isinstance(statement, ir.Set | ir.Each):
        return [*found, statement.var]
    if isinstance(statement, ir.Decide):
        return [*found, statement.move]
    return [*found, *statement.results] if isinstance(statement, ir.Invoke) else found


class _Emitter:
    def __init__(self, machine: Machine, words: Words) -> None:
        self._program = program = machine.program
        self._resume = program.resume_points()
        self._graph = self._resume.graph
        self._values = Expressions(machine, words)
        self._main = program.entries[program.game.known["play_game"]]
        self._ends = any(
            isinstance(statement, ir.End)
            for function in program.functions
            if function not in self._graph.waiting
            for statement in _played(function.body)
        )
        self._function = self._main
        # The statement that each point of the function being written comes after.
        self._points: dict[int, ir.Decide | ir.Invoke] = {}
        self._offered: ir.Prim | None = None
        self._owners: dict[int, ir.Function] = {}

    def unit(self) -> Lines:
        values, entries = self._values, entry_points(self._program)
        values.called.update(dict.fromkeys([self._main, *entries]))
        written: dict[ir.Function, list[str]] = {}
        while left := [f for f in values.called | values.referred if f not in written]:
            written.update({function: self._definition(function) for function in left})
        if values.small:
            yield "#define SMALL_PACK"
        yield '#include "operations.h"\n'
        yield from (f"{self._signature(function)};" for function in written)
        for function in filter(lambda function: function.remembered, written):
            yield from self._remembering(function)
        for lines in written.values():
            yield ""
            yield from lines
        yield from self._call(filterfalse(self._waits, dict.fromkeys([*entries, *values.referred])))
        yield from self._resumption()

    def _signature(self, function: ir.Function, name: str = "f") -> str:
        own = ["frame", "move"] if self._waits(function) else map(variable, function.parameters)
        parameters = ", ".join(["Game *g", *(f"V {each}" for each in own)])
        return f"static V {name}{function.number}({parameters})"

    def _waits(self, function: ir.Function) -> bool:
        return function in self._graph.waiting

    def _start(self, function: ir.Function) -> int:
        return len(self._resume.points) + function.number

    def _remembering(self, function: ir.Function) -> list[str]:
        args = [*map(variable, function.parameters)]
        answer = f"f{function.number}({', '.join(['g', *args])})"
        return _braced(
            self._signature(function, "remembered"),
            [
                f"const V key[5] = {{{', '.join([number(-1 - function.number), *args])}}};",
                "const Memo *memo = recalled(g, key);",
                f"return memo ? memo->value : remember(g, key, {answer}, 0);",
            ],
        )

    def _call(self, functions: Iterable[ir.Function]) -> list[str]:
        cases = []
        for function in functions:
            args = ["g", *(f"arguments[{n}]" for n in range(len(function.parameters)))]
            cases.append(f"case {function.number}: return f{function.number}({', '.join(args)});")
        body = [*_braced("switch (function)", cases), "return unsure(g);"]
        return _braced("\nV call(Game *g, V function, const V *arguments)", body)

    def _resumption(self) -> list[str]:
        cases = [f"case {n}: return f{f.number}(g, frame, move);" for n, f in self._owners.items()]
        if not self._waits(self._main):
            run = f"f{self._main.number}(g)"
            cases.append(f"case {self._start(self._main)}: return {run}, op_at(g, frame, 1);")
        body = [*_braced("switch (op_at(g, frame, 0))", cases), "return unsure(g);"]
        return _braced("\nV resume(Game *g, V frame, V move)", body)

    def _definition(self, function: ir.Function) -> list[str]:
        waits = self._waits(function)
        self._function, self._points, self._values.temporaries = function, {}, 0
        block = self._resume.bodies[function] if waits else (*function.body, _NO_ANSWER)
        body = [*self._block(block)]
        if function in self._graph.recursive:
            body.insert(0, "check_frames(g, caller);" if waits else "descend(g);")
        names = {variable(var): None for found in _played(block) for var in _variables(found)}
        names |= {f"t{n + 1}": None for n in range(self._values.temporaries)}
        names |= dict.fromkeys(map(variable, function.parameters))
        for point in self._points:
            saved = self._resume.points[point].saved
            names |= {variable(var): None for var in saved if isinstance(var, ir.Var)}
        given = () if waits else [*map(variable, function.parameters)]
        own = [f"{name} = NONE" for name in names if name not in given]
        head = [f"V {', '.join(own)};"] if own else []
        return _braced(self._signature(function), [*head, *self._jumps() * waits, *body])

    def _jumps(self) -> list[str]:
        """Takes up the function at its frame's point."""

        def restored(saved: Iterable[ir.Expr]) -> str:
            pairs = ((n, var) for n, var in enumerate(saved, 2) if isinstance(var, ir.Var))
            return "".join(f"{variable(var)} = saved[{n}]; " for n, var in pairs)

        function = self._function
        if not self._waits(function):
            return []
        self._owners |= dict.fromkeys([self._start(function), *self._points], function)
        cases = [
            f"case {n}: {restored(self._resume.points[n].saved)}goto r{n};" for n in self._points
        ]
        cases.append(f"default: {restored(function.parameters)}break;")
        head = "const V *saved = items(g, frame), caller = saved[1];"
        return [head, *_braced("switch (saved[0])", cases)]

    def _block(self, block: ir.Block) -> Lines:
        for statement, after in pairwise((*block, None)):
            assert statement is not None
            if isinstance(after, ir.Decide) and (cards := self._card_moves(statement)):
                self._offered = cards
            else:
                yield from self._statement(statement)

    def _card_moves(self, statement: ir.Statement) -> ir.Prim | None:
        """What the statement offers, if that is just some cards, any of which may be picked."""
        match statement:
            case ir.Store(ir.Const(p.LEGAL), ir.Prim("or", (ir.Prim("card_moves") as cards, _))):
                assert isinstance(cards.args[0], ir.Const)
                action = self._program.shapes[cards.args[0].value].action
                return None if action and action.rare else cards
        return None

    def _statement(self, statement: ir.Statement) -> list[str]:
        value = self._values.value
        match statement:
            case ir.Set():
                return [f"{variable(statement.var)} = {value(statement.value)};"]
            case ir.Store():
                found, held = value(statement.value), self._values.temporary()
                return [f"{held} = {found}; S[{value(statement.address)}] = {held};"]
            case ir.If():
                return self._if(statement)
            case ir.Do():
                return [f"{value(statement.value)};"]
            case ir.Fill():
                words, count = self._values.constant(statement.values), len(statement.values)
                return [f"memcpy(S + {statement.address}, items(g, {words}), {count} * sizeof(V));"]
            case ir.Charge():
                return [f"charge(g, {value(statement.amount)});"]
            case ir.While():
                setup = [*self._block(statement.setup)]
                leave = f"if (!{self._values.test(statement.condition)}) break;"
                return _braced("for (;;)", [*setup, leave, *self._block(statement.body)])
            case ir.Each():
                return self._each(statement)
            case ir.Break():
                return ["break;"]
            case ir.Invoke():
                return self._invoke(statement)
            case ir.Decide():
                return self._decide(statement)
            case ir.End():
                return ["end_game(g);", self._leave("0")]
            case ir.Return():
                return self._return(statement)
        return []

    def _if(self, statement: ir.If) -> list[str]:
        test, copies = self._values.test(statement.condition), [*map(self._copy, statement.then)]
        if all(copies) and not statement.otherwise:
            held, pairs = self._values.temporary(), filter(None, copies)
            return [f"{held} = {test};", *(f"{a} = either({held}, {b}, {a});" for a, b in pairs)]
        lines = _braced(f"if ({test})", self._block(statement.then))
        otherwise = [*self._block(statement.otherwise)]
        return lines + (_braced("else", otherwise) if otherwise else [])

    def _copy(self, statement: ir.Statement) -> tuple[str, str] | None:
        """Where it puts what, if it only copies a value that is at hand."""
        match statement:
            case ir.Set(var, ir.Var() as found):
                return variable(var), variable(found)
            case ir.Store(ir.Const(address), ir.Const(bool(truth))):
                return f"S[{address:d}]", f"{truth:d}"
        return None

    def _each(self, statement: ir.Each) -> list[str]:
        values, items = self._values, statement.items
        held, var = values.temporary(), variable(statement.var)
        if values.small and isinstance(items, ir.Prim) and items.op in ("cards", "few_cards"):
            head = f"for ({held} = {values.value(items.args[0])}; {held}; {held} &= {held} - 1)"
            item = f"op_lowest(g, {held})"
        else:
            at = values.temporary()
            head = f"for ({held} = {values.value(items)}, {at} = 0; {at} < length({held}); {at}++)"
            item = f"op_at(g, {held}, {at})"
        return _braced(head, [f"{var} = {item};", *self._block(statement.body)])

    def _frame(self, statement: ir.Decide | ir.Invoke) -> tuple[int, str]:
        point = self._resume.numbers[statement]
        self._points[point] = statement
        saved = map(self._values.value, self._resume.points[point].saved)
        return point, listed([number(point), "caller", *saved])

    def _decide(self, statement: ir.Decide) -> list[str]:
        """A card is picked from its mask, and the moves are listed only if the game must stop."""
        (point, frame), cards, self._offered = self._frame(statement), self._offered, None
        stop, pick, lines = f"S[FRAME] = {frame}", "random_move(g, S[LEGAL])", []
        if cards:
            (shape, found), mask = map(self._values.value, cards.args), self._values.temporary()
            lines = [f"if (!({mask} = {found})) fault(g);"]
            stop += f", S[LEGAL] = op_card_moves(g, {shape}, {mask})"
            pick = f"random_card_move(g, {shape}, {mask})"
        return [
            *lines,
            f"if (!is_unattended(g)) return {stop}, 0;",
            f"move = {pick};",
            f"r{point}: S[WORK] = g->rules.work; {variable(statement.move)} = move;",
        ]

    def _invoke(self, statement: ir.Invoke) -> list[str]:
        values, function = self._values, statement.function
        if self._graph.waits(statement):
            values.called[function] = None
            (point, frame), result = self._frame(statement), "S[RESULT]"
            start = [number(self._start(function)), frame]
            called = values.in_order(statement.args, lambda args: listed([*start, *args]))
            lines = [f"return {called};", f"r{point}:;"]
        else:
            result = values.temporary()
            lines = [f"{result} = {values.call(function, statement.args)};"]
            lines += [f"if (S[OVER]) {self._leave('0')}"] * self._ends
        names = [*map(variable, statement.results)]
        if len(names) == 1:
            return [*lines, f"{names[0]} = {result};"]
        return lines + [f"{name} = op_at(g, {result}, {n});" for n, name in enumerate(names)]

    def _return(self, statement: ir.Return) -> list[str]:
        result = self._values.in_order(
            statement.values, lambda x: x[0] if len(x) == 1 else listed(x)
        )
        if not self._waits(self._function):
            return [self._leave(result)]
        return [f"S[RESULT] = {result};"] * bool(statement.values) + ["return caller;"]

    def _leave(self, result: str) -> str:
        if self._waits(self._function) or self._function not in self._graph.recursive:
            return f"return {result};"
        held = self._values.temporary()
        return f"return {held} = {result}, ascend(g), {held};"
