"""The symbol table that every part of the checker shares."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Protocol

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.check.reporter import Reporter
from chimera_rules.compiler.linked import Linked
from chimera_rules.compiler.types import NAMED, Enum, Type
from chimera_rules.diagnostics import Source, Span
from chimera_rules.limits import Limits
from chimera_rules.syntax import nodes as n

COMBINATION = "Combination"
Located = tuple[t.Expr, Span]


class Calls(Protocol):
    """The checker's one recursion: a call checks the body that it calls, which has calls too."""

    def call(self, declared: n.Declaration, args: list[Located], span: Span) -> t.Op | None:
        """The call, with its routine as `data`. None if it is wrong, which has been reported."""


class Context(Reporter):
    definitions: Calls
    steps: Calls

    def __init__(self, linked: Linked, limits: Limits) -> None:
        super().__init__(linked)
        self.limits = limits
        header = linked.root.header
        name = header.subject.word if header else linked.root.source.name
        self.game = t.Game(name, (header and header.title) or name)
        # What each declaration has become.
        self.enums: dict[n.Declaration, Type] = {}
        self.options: dict[n.Declaration, t.Option] = {}
        self.traits: dict[n.Declaration, t.Trait] = {}
        self.holders: dict[n.Declaration, t.Variable | t.Zone] = {}
        self.combinations: dict[n.Declaration, t.Combination] = {}
        # The type whose members are the combinations.
        self.kinds = Type("enum", enum=Enum(COMBINATION, {}, numeric=False))
        self.actions: dict[n.Declaration, t.Action] = {}
        self.scores: dict[n.Formula, t.Formula] = {}
        # For a card, a family or a type: its designs. For a step: the variables that it resets.
        self.designs: dict[n.Declaration, list[t.Design]] = {}
        self.resets: dict[n.Declaration, list[t.Variable]] = {}
        # The steps and events that have a hook or a trigger.
        self.hooked: set[n.Declaration] = set()
        # Members of enums and of families of cards, under the same owners as declarations.
        self.literals: dict[tuple[str, Source | None], tuple[t.Const | t.Design, Span]] = {}
        # Each use of a name, and where it is declared. A rule on two actions means two things.
        self.references: list[tuple[Span, Span]] = []
        self._pending: deque[Callable[[], None]] = deque()
        self._size = 0

    def resolve(self, space: str, name: n.Name) -> n.Declaration | None:
        """What the name means here. Unlike `linked.find`, this counts as a use of it."""
        found = self.linked.find(space, name)
        if found:
            self.references.append((name.span, found.name.span))
        return found

    def literal(self, name: n.Name) -> t.Const | t.Design | None:
        found = self.literals.get((name.word, self.linked.owner("value", name)))
        if found:
            self.references.append((name.span, found[1]))
        return found[0] if found else None

    def action(self, name: n.Name) -> t.Action | None:
        declared = self.resolve("action", name)
        if declared is None:
            self.unknown("action", name, f"There is no action '{name.word}'.")
        return self.actions[declared] if declared else None

    def hookable(self, name: n.Name) -> n.Declaration | None:
        found = self.resolve("step", name) or self.resolve("action", name)
        source, action = name.span.source, self.linked.find("action", name)
        if action and action is not found and not source.bundled and self.linked.is_strict(source):
            title = f"'{name.word}' is both a step and an action, so this could mean either."
            self.report("duplicate", title, name.span, "Give one of them another name.")
        if found is None:
            title = f"There is no step, event or action '{name.word}'."
            self.unknown("step", name, title, self.linked.names("action", name.span.source))
        return found

    def key_type(self, key: n.Expr) -> Type | None:
        """The type that a table's key names. Other keys are values, such as `players`."""
        if not isinstance(key, n.Name):
            return None
        declared = self.resolve("value", key)
        return self.enums.get(declared) if declared else self.built_in_type(key.word)

    def built_in_type(self, word: str) -> Type | None:
        return self.kinds if word == COMBINATION and self.combinations else NAMED.get(word)

    def key_types(self, table: n.Table) -> list[Type]:
        return [type_ for key in table.keys or () if (type_ := self.key_type(key))]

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
            meaning = "This is nested too deeply, since a definition within another counts twice"
            raise self.limits.exceeded("nesting", declared.name.span, meaning)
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
