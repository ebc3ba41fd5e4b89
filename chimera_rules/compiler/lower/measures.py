"""Tables of what a game's definitions say of each card, which a bot learns to play by."""

from __future__ import annotations

from functools import partial

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.lower import tabulate
from chimera_rules.compiler.lower.body import Body, Unit
from chimera_rules.diagnostics import RulesError

_MOST = 12


def add_measures(unit: Unit) -> None:
    """No rule needs them, so they come last, and a game with no room for them goes without."""
    program = unit.program
    routines, count = program.game.measures[:_MOST], len(program.functions)
    try:
        for routine in routines:
            if parts := _parts(Body(unit, program.functions[0]), routine):
                build = partial(_build, routine)
                function = unit.function((routine, "measure"), routine.name, routine.span, build)
                program.measures.append((routine, function, bool(parts.inputs)))
        unit.finish()
    except RulesError:
        del program.functions[count:], program.measures[:]


def _parts(b: Body, routine: t.Routine) -> tabulate.Parts | None:
    formula = routine.formula
    return tabulate.split(b, b.fold(formula), routine.parameters[0]) if formula else None


def _build(routine: t.Routine, b: Body) -> None:
    parts = _parts(b, routine)
    assert parts is not None
    b.emit(ir.Return((tabulate.table(b, parts, routine.parameters[0], as_mask=False),)))
