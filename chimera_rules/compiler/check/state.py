"""Zones and variables, and who sees them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.check.coercion import named_type, one_or_many
from chimera_rules.compiler.check.expressions import expect, expression, sort_key
from chimera_rules.compiler.check.scope import Scope
from chimera_rules.compiler.check.tables import joined
from chimera_rules.compiler.check.values import resting_value
from chimera_rules.compiler.types import BOOL, CARD, CARDS, NUMBER, SEAT, SEATS, list_of
from chimera_rules.diagnostics import Span, did_you_mean, listing
from chimera_rules.syntax import nodes as n

if TYPE_CHECKING:
    from chimera_rules.compiler.check.checker import Checker

EVERYONE = t.Const(-1, NUMBER)
NOBODY = t.Const(0, NUMBER)


def audience(node: n.Expr, scope: Scope) -> t.Expr:
    """Seats, as one bit each."""
    if isinstance(node, n.Name) and node.word in ("all", "nobody"):
        return EVERYONE if node.word == "all" else NOBODY
    seats = one_or_many(expression(node, scope), SEAT, node.span, scope)
    if seats.type.scalar:
        seats = t.Op("list", (seats,), SEATS, node.span)
    return t.Op("audience", (seats,), NUMBER, node.span)


def per_word(per: n.Name | None, allowed: tuple[str, ...], checker: Checker) -> str | None:
    if per is None or per.word in allowed:
        return per.word if per else None
    hint = did_you_mean(per.word, allowed) or f"Write {listing(f'per {w}' for w in allowed)}."
    checker.report("unknown-name", f"This cannot be 'per {per.word}'.", per.span, hint)
    return allowed[0]


def formula_routine(name: str, span: Span, parameters: list[t.Local], value: t.Expr) -> t.Routine:
    return t.Routine(
        name, span, tuple(parameters), True, (value.type,), (t.Return(span, (value,)),)
    )


class State:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self.holders: dict[n.Declaration, t.Variable | t.Zone] = {}
        # The variables that each step or event resets.
        self.resets: dict[n.Declaration, list[t.Variable]] = {}

    def declare(self) -> None:
        checker = self._checker
        for declared in checker.linked.of_kind("zone", "var"):
            name, private = declared.name, declared.manner == "private"
            if isinstance(declared, n.Zone):
                per = per_word(declared.per, ("seat", "side"), checker)
                zone = t.Zone(name.word, name.span, declared.sentence, per, private)
                checker.game.zones.append(zone)
                self.holders[declared] = zone
            elif isinstance(declared, n.Var):
                per = per_word(declared.per, ("seat", "side", "card"), checker)
                type_ = named_type(declared.type, Scope(checker))
                made = t.Variable(name.word, name.span, declared.sentence, per, private, type=type_)
                checker.game.variables.append(made)
                self.holders[declared] = made
                self._note_resets(declared, made)

    def _note_resets(self, declared: n.Var, variable: t.Variable) -> None:
        for quality in declared.qualities:
            if quality.word == "until" and isinstance(quality.value, n.Name):
                if step := self._checker.steps.hookable(quality.value):
                    self.resets.setdefault(step, []).append(variable)

    def check(self) -> None:
        for declared, holder in self.holders.items():
            if isinstance(declared, n.Var) and isinstance(holder, t.Variable):
                self._variable(declared, holder)
            elif isinstance(declared, n.Zone) and isinstance(holder, t.Zone):
                self._zone(declared, holder)

    def _about(
        self, holder: t.Holder, build: Callable[[Scope], t.Expr], card: bool = False
    ) -> t.Routine:
        """A routine of the seat or card that the holder belongs to, and perhaps a card in it."""
        scope = Scope(self._checker)
        word, type_ = ("card", CARD) if holder.per == "card" else ("seat", SEAT)
        parameters = [scope.implicit(word, type_) if holder.per else t.Local(word, type_)]
        if card:
            parameters.append(scope.implicit("card", CARD))
        return formula_routine(holder.name, holder.span, parameters, build(scope))

    def _variable(self, declared: n.Var, variable: t.Variable) -> None:
        def initial(scope: Scope) -> t.Expr:
            if declared.initial:
                return expect(declared.initial, variable.type, scope)
            hint = f"Make its type '{variable.type} or none', and set it in a step."
            return resting_value(variable.type) or scope.fail(
                "type", f"'{variable.name}' has no value to start with.", variable.span, hint
            )

        variable.initial = self._about(variable, initial)
        variable.sight = self._about(
            variable, lambda s: self._sight(declared.qualities, variable, s)
        )

    def _sight(self, qualities: tuple[n.Quality, ...], holder: t.Holder, scope: Scope) -> t.Expr:
        seen: t.Expr | None = None
        for quality in qualities:
            if quality.word != "seen by":
                continue
            span = quality.span
            if isinstance(quality.value, n.Name) and quality.value.word == "owner":
                seats = self._owners(holder, span, scope)
            else:
                seats = audience(quality.value, scope)
            if quality.when:
                seats = t.Op("if", (expect(quality.when, BOOL, scope), seats, NOBODY), NUMBER, span)
            seen = t.Op("union", (seen, seats), NUMBER, span) if seen else seats
        if seen is None and isinstance(holder, t.Zone):
            viewers = ("all", "owner", "nobody") if holder.per else ("all", "nobody")
            hint = f"After the ':', add {listing(repr(f'seen by {who}') for who in viewers)}."
            return scope.fail("sight", f"Who sees '{holder.name}'?", holder.span, hint)
        return seen or EVERYONE

    def _owners(self, holder: t.Holder, span: Span, scope: Scope) -> t.Expr:
        if holder.per is None:
            title = f"'{holder.name}' has no owner, as it is not declared 'per seat'."
            return scope.fail("sight", title, span, "Name the seat, as in 'seen by 0'.")
        seats: t.Expr
        if holder.per == "card":
            owner = t.Op("owner", (scope.names["card"],), SEAT.maybe, span)
            seats = t.Op("list", (owner,), SEATS, span)
        elif holder.per == "seat":
            seats = t.Op("list", (scope.names["seat"],), SEATS, span)
        else:
            other, everyone = t.Local("seat", SEAT), t.Op("seats", (), SEATS, span)
            sides = tuple(
                self._checker.known_call("side of", [seat], span)
                for seat in (other, scope.names["seat"])
            )
            seats = t.Query(
                "each", other, everyone, t.Op("eq", sides, BOOL, span), None, SEATS, span
            )
        return t.Op("audience", (seats,), NUMBER, span)

    def _zone(self, declared: n.Zone, zone: t.Zone) -> None:
        zone.sight = self._about(zone, lambda scope: self._sight(declared.parts, zone, scope))
        if held := [quality.value for quality in declared.parts if quality.word == "holds"]:
            zone.holds = self._about(
                zone, lambda s: joined([expect(node, CARDS, s) for node in held], zone.span)
            )
        for quality in declared.parts:
            self._zone_quality(quality, zone)

    def _zone_quality(self, quality: n.Quality, zone: t.Zone) -> None:
        node, when = quality.value, quality.when
        if quality.word == "sorted by":
            keys = (node, *quality.then)
            zone.layout["sort"] = self._about(zone, lambda s: _sort_keys(keys, s), card=True)
        elif quality.word == "beside":
            zone.layout["beside"] = self._about(
                zone, lambda s: expect(node, CARD.maybe, s), card=True
            )
        elif quality.word == "in columns by":
            zone.layout["column"] = self._about(zone, lambda s: sort_key(node, s), card=True)
            if when:
                zone.layout["columns"] = self._about(zone, lambda s: expect(when, BOOL, s))
        elif quality.word == "arrangement" and isinstance(node, n.Name):
            if node.word in ("row", "pile"):
                if zone.order:
                    title = f"'{zone.name}' is already a {zone.order}."
                    self._checker.report("duplicate", title, node.span)
                zone.order = node.word
            elif node.word == "stacked":
                zone.stacked = True
            else:
                hint = did_you_mean(node.word, ("row", "pile", "stacked")) or (
                    "A zone may be a 'row' or a 'pile', and is 'seen by' all, owner or nobody."
                )
                title = f"A zone cannot be '{node.word}'."
                self._checker.report("unknown-name", title, node.span, hint)


def _sort_keys(nodes: tuple[n.Expr, ...], scope: Scope) -> t.Expr:
    keys = tuple(sort_key(node, scope) for node in nodes)
    return t.Op("list", keys, list_of(NUMBER), nodes[0].span)
