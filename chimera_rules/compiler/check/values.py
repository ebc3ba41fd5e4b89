"""Enums and options: the names that stand for one fixed value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from chimera_rules.compiler import tree as t
from chimera_rules.compiler import types
from chimera_rules.compiler.check.coercion import named_type
from chimera_rules.compiler.check.expressions import expect
from chimera_rules.compiler.check.names import BUILT_IN
from chimera_rules.compiler.check.scope import BROKEN, Scope
from chimera_rules.compiler.types import CARD, CARDS, Type
from chimera_rules.diagnostics import Label, Span
from chimera_rules.syntax import nodes as n

if TYPE_CHECKING:
    from chimera_rules.compiler.check.checker import Checker


def resting_value(type_: Type) -> t.Const | None:
    """What a variable, trait or option of this type holds unless told otherwise."""
    if type_.optional or type_ is types.UNKNOWN:
        return t.Const(None, type_)
    if type_.enum:
        return t.Const(next(iter(type_.enum.members)), type_)
    if type_.bounds:
        low, high = type_.bounds
        return t.Const(0 if low <= 0 <= high else low, type_)
    blanks = {"number": 0, "seat": 0, "bool": False, "list": ()}
    return t.Const(blanks[type_.kind], type_) if type_.kind in blanks else None


class Values:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self.enums: dict[n.Declaration, Type] = {}
        self._literals: dict[str, tuple[t.Const | t.Design, Span]] = {}

    def declare_enums(self) -> None:
        for declared in self._checker.linked.of_kind("enum"):
            assert isinstance(declared, n.Enum)
            numeric = any(member.number is not None for member in declared.parts)
            enum = types.Enum(declared.name.word, {}, numeric)
            type_ = self.enums[declared] = Type("enum", enum=enum)
            value = -1
            for member in declared.parts:
                value = value + 1 if member.number is None else member.number
                word = member.name.word if member.name else str(value)
                if value in enum.members:
                    title = f"'{enum.name}' already has a member worth {value}."
                    self._checker.report("duplicate", title, member.span)
                enum.members[value] = types.Member(word, value, member.spellings or (word,))
                if member.name:
                    self.add_literal(member.name, t.Const(value, type_))

    def add_literal(self, name: n.Name, meaning: t.Const | t.Design) -> None:
        checker = self._checker
        checker.refuse_reserved(name)
        declared = checker.linked.declarations.get(("value", name.word, None))
        other = self._literals.get(name.word)
        first = other[1] if other else declared.name.span if declared else None
        if first or name.word in BUILT_IN:
            labels = (Label(first, "also here"),) if first else ()
            title = f"'{name.word}' already means something else."
            hint = "Give it a name of its own. A table can lead from one enum to another."
            if isinstance(meaning, t.Design):
                hint = "Cards are named by the sentences after an enum's members. Change one."
            checker.report("duplicate", title, name.span, hint, *labels)
        self._literals.setdefault(name.word, (meaning, name.span))

    def literal(self, name: n.Name) -> t.Expr | None:
        """An enum's member, or a card that `cards` made."""
        meaning = self._literals.get(name.word, (None,))[0]
        if isinstance(meaning, t.Design):
            return t.Op("card", (), CARD, name.span, meaning)
        return meaning

    def literal_names(self) -> list[str]:
        return list(self._literals)

    def declare_options(self) -> None:
        scope = Scope(self._checker)
        for declared in self._checker.linked.of_kind("option"):
            assert isinstance(declared, n.Typed)
            type_, word = named_type(declared.type, scope), declared.name.word
            if type_.kind not in ("number", "bool", "enum", "unknown"):
                title = "An option is a number, a member of an enum, or yes or no."
                type_ = scope.fail("type", title, declared.type.span).type
            default = resting_value(type_) or BROKEN
            option = t.Option(word, declared.name.span, declared.sentence, type_, default)
            self._checker.game.options[word] = option

    def check_options(self) -> None:
        for declared in self._checker.linked.of_kind("option"):
            assert isinstance(declared, n.Typed)
            option = self._checker.game.options[declared.name.word]
            if declared.default:
                option.default = expect(declared.default, option.type, Scope(self._checker))

    def constant(self, declared: n.Declaration, span: Span) -> t.Expr | None:
        """The value of an option, enum, card or family of cards."""
        cards = self._checker.cards
        if declared.kind == "option":
            word = declared.name.word
            return t.Op("option", (), self._checker.game.options[word].type, span, word)
        if declared.kind == "enum":
            type_ = self.enums[declared]
            assert type_.enum is not None
            return t.Const(tuple(type_.enum.members), types.list_of(type_))
        if declared.kind in ("card", "die"):
            return t.Op("card", (), CARD, span, cards.designs[declared][0])
        if declared.kind in ("cards", "type"):
            family = cards.designs_of(declared)
            members = (design for design in self._checker.game.designs if design in family)
            return t.Op(
                "list", tuple(t.Op("card", (), CARD, span, d) for d in members), CARDS, span
            )
        return None
