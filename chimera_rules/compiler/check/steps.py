"""Steps and events, and the hooks and triggers that run around them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.check.names import Located
from chimera_rules.compiler.check.routines import (
    Attachment,
    answering,
    declare_parameters,
    declared_types,
    dispatch,
    fit_arguments,
)
from chimera_rules.compiler.check.scope import NO, Scope
from chimera_rules.compiler.check.statements import block
from chimera_rules.compiler.types import BOOL, CARD, SEAT, UNKNOWN, Type
from chimera_rules.diagnostics import Span
from chimera_rules.syntax import nodes as n
from chimera_rules.syntax.walk import can_answer

if TYPE_CHECKING:
    from chimera_rules.compiler.check.checker import Checker


class Steps:
    """Each is checked once for each list of argument types that it is run with."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._made: dict[tuple[n.Declaration, tuple[Type, ...]], t.Routine] = {}
        self._attached: dict[n.Declaration, list[Attachment]] = {}

    def scope(self, declared: n.Declaration) -> Scope:
        return Scope(self._checker, pure=False, chance=True, clauses=declared.clauses)

    def hookable(self, name: n.Name) -> n.Declaration | None:
        linked = self._checker.linked
        found = linked.find("step", name) or linked.find("action", name)
        if found is None:
            title = f"There is no step, event or action '{name.word}'."
            self._checker.unknown("step", name, title, linked.names("action", name.span.source))
        return found

    def attach(self, attachment: Attachment) -> None:
        declared, name = attachment.declared, attachment.hook.target
        target = self.hookable(name)
        if target is None:
            return
        if declared.parameters:
            hint = (
                f"Name them after the step it follows: {attachment.hook.timing} {name.word}(...)."
            )
            title = "A hook takes its values from the step it is attached to."
            self._checker.report("arguments", title, declared.parameters[0].span, hint)
        if declared in self._checker.linked.hooks_from(target):
            title = f"'{declared.name.word}' cannot be attached to itself, even through others."
            self._checker.report("cycle", title, name.span)
            return
        wanted = "trigger" if target.kind == "event" else "step"
        if declared.kind != wanted and not attachment.bearer:
            title = f"The {target.kind} '{name.word}' takes a {wanted} here, not a {declared.kind}."
            self._checker.report("misplaced", title, name.span, f"Start this line with '{wanted}'.")
        self._attached.setdefault(target, []).append(attachment)

    def call(
        self, name: n.Name, args: list[Located], span: Span, scope: Scope
    ) -> tuple[t.Routine | None, tuple[t.Expr, ...]]:
        linked = self._checker.linked
        declared = linked.find("step", name)
        if not isinstance(declared, n.Routine):
            if linked.find("action", name):
                hint = f"Write 'ask seat to {name.word}'."
                scope.fail("misplaced", f"'{name.word}' is an action, not a step.", name.span, hint)
            else:
                self._checker.unknown("step", name, f"There is no step '{name.word}'.", _BARE_WORDS)
            return None, ()
        if declared.hook and declared.hook.parameters:
            title = f"'{name.word}' runs {declared.hook.timing} '{declared.hook.target.word}' only."
            scope.fail("misplaced", title, name.span)
            return None, ()
        signature = declared_types(declared.parameters, scope)
        fitted = fit_arguments(name.word, signature, args, span, scope)
        if fitted is None:
            return None, ()
        routine = self.instance(declared, fitted[1], span if None in signature else None)
        if routine.results is None:
            scope.fail(
                "cycle", f"'{name.word}' answers with a value, so it cannot run itself.", span
            )
            return None, ()
        return routine, fitted[0]

    def check_unused(self) -> None:
        used = {declared for declared, _ in self._made}
        for declared in self._checker.linked.of_kind("step", "event"):
            if isinstance(declared, n.Routine) and declared not in used and not declared.hook:
                signature = declared_types(declared.parameters, Scope(self._checker))
                self.instance(declared, tuple(type_ or UNKNOWN for type_ in signature), None)

    def instance(self, declared: n.Routine, kinds: tuple[Type, ...], use: Span | None) -> t.Routine:
        if found := self._made.get((declared, kinds)):
            return found
        checker, span = self._checker, declared.name.span
        routine = self._made[declared, kinds] = t.Routine(declared.name.word, span, (), False)

        def check_body() -> None:
            with checker.inside(declared, use):
                scope = self.scope(declared)
                routine.parameters = declare_parameters(declared.parameters, kinds, scope)
                if routine.results is None:
                    body, result = answering(declared, scope)
                    routine.results = (result,)
                else:
                    body = block(declared.body, scope)
                routine.body = (t.Mark(span, declared.kind, routine.name, declared.clauses), *body)
            checker.later(lambda: self.surround(routine, declared, use))

        # Only an answer's type is needed at once. Putting the rest off keeps the stack shallow.
        if declared.kind == "step" and can_answer(declared.body):
            check_body()
        else:
            routine.results = ()
            checker.later(check_body)
        return routine

    def surround(
        self, routine: t.Routine, declared: n.Declaration, use: Span | None = None
    ) -> None:
        """Puts the routine's hooks and triggers, and the resets that it causes, around its body."""
        attached = self._attached.get(declared, [])
        resets = self._checker.state.resets.get(declared)
        if not attached and not resets:
            return
        span = routine.span
        core = t.Routine(
            routine.name, span, routine.parameters, False, routine.results, routine.body
        )
        args = routine.parameters = tuple(t.Local(p.name, p.type) for p in core.parameters)
        named = args[1:] if isinstance(declared, n.Action | n.Encoding) else args
        answers = tuple(t.Local("answer", type_) for type_ in routine.results or ())

        def run(attachment: Attachment, card: t.Expr | None) -> list[t.Statement]:
            intercepts = declared.kind == "event" and attachment.hook.timing == "before"
            with self._checker.inside(attachment.declared, use):
                hook = self._hook(attachment, args, named, intercepts)
            given, where = (*([card] if card else []), *args), attachment.hook.span
            if not intercepts:
                return [t.Perform(where, (), hook, given)]
            cancelled = t.Local("cancelled", BOOL)
            for arg in args:
                arg.assigned = True
            perform = t.Perform(where, (cancelled, *args), hook, given)
            return [perform, t.If(where, cancelled, (t.Return(where),))]

        def stage(timing: str) -> list[t.Statement]:
            due = [found for found in attached if found.hook.timing == timing]
            return dispatch(due, named, run, Scope(self._checker))

        routine.body = (
            *stage("before"),
            *([t.Reset(span, tuple(resets), None)] if resets else []),
            t.Perform(span, answers, core, args),
            *stage("on"),
            *stage("after"),
            t.Return(span, answers),
        )

    def _hook(
        self,
        attachment: Attachment,
        args: Sequence[t.Local],
        named: Sequence[t.Local],
        intercepts: bool,
    ) -> t.Routine:
        """One that `intercepts` hands back whether it cancelled, and the changed arguments."""
        declared, span = attachment.declared, attachment.declared.name.span
        scope = self.scope(declared)
        this = () if attachment.carriers is None else (scope.implicit("this", CARD),)
        seat = (scope.implicit("seat", SEAT),) if len(named) < len(args) else ()
        kinds = [arg.type for arg in named]
        own = declare_parameters(attachment.hook.parameters, kinds, scope)
        if intercepts:
            scope.leave, scope.assignable, scope.cancellable = (NO, *own), frozenset(own), True
        body = (
            t.Mark(span, declared.kind, attachment.name, declared.clauses),
            *block(declared.body, scope),
            t.Return(span, scope.leave),
        )
        results = tuple(value.type for value in scope.leave)
        hook = t.Routine(attachment.name, span, (*this, *seat, *own), False, results, body)
        if declared in self._attached or declared in self._checker.state.resets:
            self._surround_hook(hook, declared, intercepts)
        return hook

    def _surround_hook(self, hook: t.Routine, declared: n.Routine, intercepts: bool) -> None:
        """A hook may have hooks of its own."""
        if intercepts:
            title = "Nothing can be attached to a trigger that runs before an event."
            self._checker.report("misplaced", title, declared.name.span)
        else:
            with self._checker.inside(declared, None):
                self.surround(hook, declared)


_BARE_WORDS = ("stop", "cancel", "tally")
