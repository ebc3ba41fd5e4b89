"""The order in which a ruleset is checked."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.check.actions import Actions
from chimera_rules.compiler.check.cards import Cards
from chimera_rules.compiler.check.coercion import coerce, mismatch
from chimera_rules.compiler.check.definitions import Definitions
from chimera_rules.compiler.check.examples import example
from chimera_rules.compiler.check.expressions import expect, expression
from chimera_rules.compiler.check.names import ATTRIBUTES, BUILT_IN, call, of_card, value
from chimera_rules.compiler.check.reporter import Reporter
from chimera_rules.compiler.check.routines import Attachment
from chimera_rules.compiler.check.scope import Scope
from chimera_rules.compiler.check.state import State, formula_routine, per_word
from chimera_rules.compiler.check.steps import Steps
from chimera_rules.compiler.check.values import Values
from chimera_rules.compiler.link import SPACES, Linked
from chimera_rules.compiler.types import BOOL, CARD, NUMBER, SEAT, SEATS, TEXT, Type
from chimera_rules.diagnostics import (
    RulesError,
    Span,
    closest,
)
from chimera_rules.limits import Limits
from chimera_rules.syntax import nodes as n

MAIN_STEP = "play_game"
# What the engine reads by name: the type of the argument, if any, and of the result.
_KNOWN: dict[str, tuple[Type | None, Type | None]] = {
    "players": (None, NUMBER),
    "seat_count": (None, NUMBER),
    "winners": (None, SEATS),
    "decider of": (SEAT, NUMBER.maybe),
    "side of": (SEAT, SEAT.maybe),
    "name of": (SEAT, TEXT.maybe),
    "colour of": (CARD, TEXT.maybe),
    "back of": (CARD, None),
}


class Checker(Reporter):
    """After `check`, `game` is complete if `diagnostics` is empty, and a symbol table if not."""

    def __init__(self, linked: Linked, limits: Limits) -> None:
        super().__init__(linked)
        self.limits = limits
        header = linked.root.header
        name = header.subject.word if header else linked.root.source.name
        self.game = t.Game(name, (header and header.title) or name)
        self.values = Values(self)
        self.cards = Cards(self)
        self.state = State(self)
        self.definitions = Definitions(self)
        self.steps = Steps(self)
        self.actions = Actions(self)
        self._scores: dict[n.Formula, t.Formula] = {}
        self._pending: deque[Callable[[], None]] = deque()
        self._size = 0

    def check(self, wanted: Callable[[n.Example], bool]) -> None:
        """Checks everything but the examples that are not `wanted`."""
        broken = any(file.diagnostics for file in self.linked.files)
        if broken and ("step", MAIN_STEP, None) not in self.linked.declarations:
            # The broken line may be the one that names the base, so any name could be missing.
            if not self.linked.is_unread(MAIN_STEP):
                return
        try:
            self._declare()
            self._check_bodies()
            for declared in self.linked.of_kind("example"):
                if isinstance(declared, n.Example) and wanted(declared):
                    self.game.examples.append(example(declared, self))
            for sweep in (self.steps.check_unused, self.definitions.check_unused):
                self.finish()
                sweep()
            self.finish()
        except RulesError as failure:
            self.diagnostics += failure.diagnostics
        order = {file.source: position for position, file in enumerate(self.linked.files)}
        self.diagnostics.sort(
            key=lambda d: (order.get(d.span.source, 0), d.span.start) if d.span else (0, 0)
        )

    def _declare(self) -> None:
        for declared in self.linked.declarations.values():
            if declared.kind not in ("require", "example"):
                self.refuse_reserved(declared.name)
            taken = BUILT_IN | ATTRIBUTES if of_card(declared) else BUILT_IN
            if SPACES[declared.kind] == "value" and declared.name.word in taken:
                title = f"'{declared.name.word}' is part of the language."
                self.report("reserved", title, declared.name.span, "Choose another name.")
        self.values.declare_enums()
        self.values.declare_options()
        self.cards.declare()
        self.state.declare()
        self.actions.declare()
        for declared in self.linked.declarations.values():
            if isinstance(declared, n.Routine) and declared.hook:
                self._attach(Attachment(declared, declared.hook))
            elif isinstance(declared, n.Card):
                self._attach_abilities(declared)

    def _attach(self, attachment: Attachment) -> None:
        modifies = attachment.declared.kind == "modifier"
        (self.definitions if modifies else self.steps).attach(attachment)

    def _attach_abilities(self, card: n.Card) -> None:
        carriers = self.cards.designs_of(card)
        for ability in card.abilities:
            declared = ability.declaration
            if isinstance(declared, n.Rule):
                self.actions.carry(declared, carriers, ability.always)
            elif isinstance(declared, n.Routine) and declared.hook:
                own = declared.kind == "trigger" and declared.hook.timing == "on"
                always = ability.always or own
                self._attach(Attachment(declared, declared.hook, carriers, always, card.name.word))

    def _check_bodies(self) -> None:
        game = self.game
        self._scores = {
            d: self._formula(d, ("seat", "side"), NUMBER) for d in self._formulas("score")
        }
        game.scores = list(self._scores.values())
        game.displays = [
            self._formula(d, ("seat", "card"), None) for d in self._formulas("display")
        ]
        game.invariants = [self._formula(d, (), BOOL) for d in self._formulas("invariant")]
        game.requirements = [self._formula(d, (), BOOL) for d in self._formulas("require")]
        self.values.check_options()
        self.cards.check_traits()
        self.state.check()
        self.actions.check()
        self._check_known()
        for declared, trait in self.cards.traits.items():
            card, span = t.Local("card", CARD), declared.name.span
            printed: t.Expr = t.Op("trait", (card,), trait.type, span, trait)
            if trait.label:
                printed = self.definitions.call(declared, [(card, span)], span, Scope(self))
            game.shown_traits[trait] = formula_routine(trait.name, span, [card], printed)

    def _formulas(self, kind: str) -> list[n.Formula]:
        return [found for found in self.linked.of_kind(kind) if isinstance(found, n.Formula)]

    def _formula(
        self, declared: n.Formula, pers: tuple[str, ...], wanted: Type | None
    ) -> t.Formula:
        scope, per = Scope(self), per_word(declared.per, pers, self)
        word, type_ = ("card", CARD) if per == "card" else ("seat", SEAT)
        subject = scope.implicit(word, type_) if per else t.Local(word, type_)
        node = declared.value or n.Number(declared.span, 0)
        found = expect(node, wanted, scope) if wanted else expression(node, scope)
        name = declared.name
        return t.Formula(
            name.word, name.span, declared.sentence, per, subject, found, declared.clauses
        )

    def _public(self, word: str) -> n.Name:
        """A name as the engine looks it up: never a private one."""
        source = self.linked.root.source
        found = self.linked.declarations.get(("value", word, None))
        return found.name if found else n.Name(Span(source, 0, 0), word)

    def known_call(self, word: str, args: list[t.Expr], span: Span) -> t.Expr:
        return call(self._public(word), [(arg, span) for arg in args], span, Scope(self))

    def _check_known(self) -> None:
        scope = Scope(self)
        for word, (subject, result) in _KNOWN.items():
            name = self._public(word)
            parameters = [t.Local("subject", subject)] if subject else []
            if self.linked.find("value", name) is None:
                self._lacks(word, "Write 'option players: 2 to 4'." if word == "players" else None)
                continue
            found = (
                self.known_call(word, [*parameters], name.span) if subject else value(name, scope)
            )
            if result:
                found = coerce(found, result, name.span, scope)
            elif not found.type.scalar or found.type.kind == "card":
                mismatch(found, "a number, word or sentence", name.span, scope)
            self.game.known[word] = formula_routine(word, name.span, parameters, found)
        main = self.linked.declarations.get(("step", MAIN_STEP, None))
        if isinstance(main, n.Routine) and not main.parameters:
            step, span = self.steps.instance(main, (), None), main.name.span
            answers = tuple(t.Local("answer", type_) for type_ in step.results or ())
            body = (t.Perform(span, answers, step, ()), t.EndGame(span))
            self.game.known[MAIN_STEP] = t.Routine(MAIN_STEP, span, (), False, (), body)
        elif main:
            self.report("arguments", f"'{MAIN_STEP}' takes no values.", main.name.span)
        else:
            hint = f"Write 'step {MAIN_STEP}:', or extend a game that has it."
            if not self.linked.root.header:
                hint += " If this file is an overlay, apply it to a game with --with."
            self._lacks(MAIN_STEP, hint)

    def _lacks(self, word: str, hint: str | None) -> None:
        root = self.linked.root
        span = root.header.span if root.header else Span(root.source, 0, 0)
        names = {d.name.word: d.name for d in self.linked.of_kind("step", "option", "define")}
        meant = closest(word, (name for name in names if abs(len(name) - len(word)) < 2))
        if meant and names[meant].span.source is root.source:
            span, hint = names[meant].span, f"Should this be '{word}'?"
        if not self.linked.is_unread(word):
            self.report("not-a-game", f"A game needs '{word}', and this one has none.", span, hint)

    def score_lines(self, names: tuple[n.Name, ...] | None) -> tuple[t.Formula, ...]:
        if names is None:
            return tuple(line for declared, line in self._scores.items() if declared.value)
        lines = []
        for name in names:
            if isinstance(found := self.linked.find("score", name), n.Formula):
                lines.append(self._scores[found])
            else:
                known = self.linked.names("score", name.span.source)
                advice = f"Declare it: score {name.word} per seat"
                hint = None if closest(name.word, known) else advice
                self.unknown("score", name, f"There is no score '{name.word}'.", (), hint)
        return tuple(lines)

    def later(self, work: Callable[[], None]) -> None:
        self._pending.append(work)

    def finish(self) -> None:
        while self._pending:
            self._pending.popleft()()

    @contextmanager
    def inside(self, declared: n.Declaration, use: Span | None) -> Iterator[None]:
        """Checks a body. `use` is the call that gave it its argument types."""
        self._size += (declared.span.end - declared.span.start) // 8 + 1
        if len(self._uses) > self.limits.nesting // 2:
            raise self.limits.exceeded("nesting", declared.name.span)
        if self._size > self.limits.code_size:
            raise self.limits.exceeded("code_size", declared.name.span)
        self._uses.append(use)
        yield
        self._uses.pop()

    def bounded(self, expr: t.Expr, span: Span) -> t.Expr:
        """An expression that will be copied into others, provided that it is small."""
        if next(islice(t.walk(expr), self.limits.line_tokens, None), None):
            raise self.limits.exceeded("line_tokens", span)
        return expr
