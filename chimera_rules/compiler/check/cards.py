"""Cards, dice, their types and the traits printed on them."""

from __future__ import annotations

import math
from itertools import product

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.check.coercion import coerce, named_type
from chimera_rules.compiler.check.context import Context
from chimera_rules.compiler.check.expressions import expect
from chimera_rules.compiler.check.scope import YES, Scope
from chimera_rules.compiler.check.values import add_literal
from chimera_rules.compiler.types import Member
from chimera_rules.syntax import nodes as n


class Cards:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._printed: dict[n.Card, dict[t.Trait, tuple[n.Name, n.Expr | None]]] = {}
        self._parents: dict[n.Card, list[n.Card]] = {}

    def declare(self) -> None:
        context, linked = self._context, self._context.linked
        for declared in linked.of_kind("trait"):
            assert isinstance(declared, n.Typed)
            type_ = named_type(declared.type, Scope(context))
            self._context.traits[declared] = t.Trait(
                linked.outward_name(declared), declared.sentence, type_
            )
        context.game.traits = list(self._context.traits.values())
        for declared in linked.of_kind("cards", "card", "die", "type"):
            self._context.designs[declared] = []
            if isinstance(declared, n.Card):
                self._read_properties(declared)
        for declared in linked.of_kind("cards", "card", "die"):
            if isinstance(declared, n.Cards):
                self._family(declared)
            elif isinstance(declared, n.Card):
                self._single(declared)
            context.game.designs += self._context.designs[declared]
            if len(context.game.designs) > context.limits.cards:
                raise context.limits.exceeded("cards", declared.name.span)
        self._mark_gaps()

    def _read_properties(self, card: n.Card) -> None:
        context = self._context
        printed = self._printed[card] = {}
        parents = self._parents[card] = []
        for name, value in card.properties:
            found = context.resolve("value", name)
            if isinstance(found, n.Card) and found.kind == "type" and value is None:
                parents.append(found)
            elif found in self._context.traits:
                if self._context.traits[found] in printed:
                    context.report("duplicate", f"'{name.word}' is given twice.", name.span)
                printed[self._context.traits[found]] = name, value
            else:
                known = [d.name.word for d in context.linked.of_kind("type", "trait")]
                context.unknown(None, name, f"There is no type or trait '{name.word}'.", known)

    def _lineage(self, card: n.Card) -> list[n.Card]:
        """The card and then its types, nearest first."""
        found = [card]
        for known in found:
            found += [
                parent for parent in dict.fromkeys(self._parents[known]) if parent not in found
            ]
        return found

    def _single(self, card: n.Card) -> None:
        lineage, word = self._lineage(card), card.name.word
        name = self._context.linked.outward_name(card)
        design = t.Design(name, word.replace("_", " "), card.name.span, (name,), card.sentence)
        design.die = card.kind == "die"
        design.types = tuple(parent.name.word for parent in lineage[1:])
        for declared in lineage:
            self._context.designs[declared].append(design)

    def _family(self, family: n.Cards) -> None:
        context = self._context
        traits: list[t.Trait] = []
        choices: list[list[Member]] = []
        for name in family.traits:
            found = context.resolve("value", name)
            trait = self._context.traits.get(found) if found else None
            if trait is None or trait.type.enum is None:
                known = [known.name for known in self._context.traits.values()]
                context.unknown(
                    None, name, f"'{name.word}' is not a trait with an enum type.", known
                )
                return
            traits.append(trait)
            choices.append(list(trait.type.enum.members.values()))
        spellings = math.prod(sum(len(m.spellings) for m in members) for members in choices)
        if math.prod(map(len, choices)) > context.limits.cards or spellings > context.limits.tokens:
            raise context.limits.exceeded("cards", family.name.span)
        for backwards in product(*reversed(choices)):
            members = backwards[::-1]
            names = tuple(map("".join, product(*(member.spellings for member in members))))
            design = t.Design(names[0], names[-1], family.name.span, names)
            self._context.designs[family].append(design)
            for trait, member in zip(traits, members, strict=True):
                trait.values[design] = t.Const(member.value, trait.type)
            for spelling in dict.fromkeys(names):
                add_literal(n.Name(family.name.span, spelling), design, context)

    def _mark_gaps(self) -> None:
        """A trait with no default is none, or an empty list, on the cards that lack it."""
        covered = {trait: set(trait.values) for trait in self._context.traits.values()}
        for card, printed in self._printed.items():
            for trait in printed:
                covered[trait].update(self._context.designs[card])
        for declared, trait in self._context.traits.items():
            assert isinstance(declared, n.Typed)
            if declared.default or len(covered[trait]) == len(self._context.game.designs):
                continue
            if trait.type.item or trait.type.kind == "bool":
                trait.default = t.Const(() if trait.type.item else False, trait.type)
            else:
                trait.type = trait.type.maybe
                trait.default = t.Const(None, trait.type)

    def check_traits(self) -> None:
        scope = Scope(self._context)
        for declared, trait in self._context.traits.items():
            if isinstance(declared, n.Typed) and declared.default:
                trait.default = expect(declared.default, trait.type, scope)
        checked: dict[n.Card, dict[t.Trait, t.Expr]] = {card: {} for card in self._printed}
        for card, printed in self._printed.items():
            for trait, (name, value) in printed.items():
                if value is not None:
                    checked[card][trait] = expect(value, trait.type, scope)
                elif trait.type.kind in ("bool", "unknown"):
                    checked[card][trait] = coerce(YES, trait.type, name.span, scope)
                else:
                    scope.fail("arguments", f"'{name.word}' needs a value after it.", name.span)
        for card in checked:
            if card.kind != "type":
                for declared in self._lineage(card):
                    for trait, value_ in checked[declared].items():
                        trait.values.setdefault(self._context.designs[card][0], value_)
