"""What a frame saves, in functions small enough to work out by eye."""

from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir.resume import ResumePoints

A, B, C, MOVE = map(ir.Var, (1, 2, 3, 4))
ONE = ir.Const(1)


def function(*body, parameters=()):
    return ir.Function(0, "f", None, 0, parameters, body)


def saved(statement, *functions):
    found = ResumePoints(functions)
    return found.points[found.numbers[statement]].saved


def test_a_frame_saves_what_is_read_later_and_not_set_first():
    wait = ir.Decide(MOVE, 0, ())
    after = ir.Set(B, MOVE), ir.Return((A, B))
    assert saved(wait, function(wait, *after, parameters=(A, B, C))) == (A,)


def test_what_a_decision_keeps_comes_first_and_only_once():
    wait = ir.Decide(MOVE, 0, (C, ONE))
    assert saved(wait, function(wait, ir.Return((A, C)), parameters=(A, C))) == (C, ONE, A)


def test_a_variable_set_in_only_one_branch_is_saved():
    wait = ir.Decide(MOVE, 0, ())
    branch = ir.If(MOVE, (ir.Set(A, ONE), ir.Set(B, ONE)), (ir.Set(B, ONE),))
    assert saved(wait, function(wait, branch, ir.Return((A, B)), parameters=(A, B))) == (A,)


def test_a_loop_saves_its_progress_and_what_its_next_round_reads():
    wait = ir.Decide(MOVE, 0, ())
    loop = ir.Each(C, B, (ir.Store(A, C), wait), 0, 5)
    progress, *others = saved(wait, function(loop, parameters=(A, B)))
    assert progress not in (A, B, C) and others == [A]


def test_only_a_call_that_can_wait_has_a_point():
    asking, quiet = function(ir.Decide(MOVE, 0, ())), function()
    waits, returns = ir.Invoke((B,), asking, ()), ir.Invoke((), quiet, ())
    caller = function(returns, waits, ir.Return((A, B)), parameters=(A,))
    assert saved(waits, caller, asking, quiet) == (A,)
    assert returns not in ResumePoints([caller, asking, quiet]).numbers
