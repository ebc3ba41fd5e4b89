"""Zones and variables, and who sees them."""

from __future__ import annotations

from collections.abc import Callable

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.check.coercion import named_type
from chimera_rules.compiler.check.context import Context
from chimera_rules.compiler.check.expressions import EVERYONE, NOBODY, audience, expect, sort_key
from chimera_rules.compiler.check.names import known_call
from chimera_rules.compiler.check.scope import Scope
from chimera_rules.compiler.check.tables import joined
from chimera_rules.compiler.check.values import resting_value
from chimera_rules.compiler.types import BOOL, CARD, CARDS, NUMBER, SEAT, SEATS, list_of
from chimera_rules.diagnostics import Span, did_you_mean
from chimera_rules.syntax import nodes as n
from chimera_rules.wording import listing


def per_word(per: n.Name | None, allowed: tuple[str, ...], context: Context) -> str | None:
    if per is None or per.word in allowed:
        return per.word if per else None
    hint = did_you_mean(per.word, allowed) or f"Write {listing(f'per {w}' for w in allowed)}."
    context.report("unknown-name", f"This cannot be 'per {per.word}'.", per.span, hint)
    return allowed[0]


def declare(context: Context) -> None:
    for declared in context.linked.of_kind("zone", "var"):
        name, private = declared.name, declared.manner == "private"
        word = context.linked.outward_name(declared)
        if isinstance(declared, n.Zone):
            per = per_word(declared.per, ("seat", "side"), context)
            zone = t.Zone(word, name.span, declared.sentence, per, private)
            context.game.zones.append(zone)
            context.holders[declared] = zone
        elif isinstance(declared, n.Var):
            per = per_word(declared.per, ("seat", "side", "card"), context)
            type_ = named_type(declared.type, Scope(context))
            made = t.Variable(word, name.span, declared.sentence, per, private, type=type_)
            context.game.variables.append(made)
            context.holders[declared] = made
            _note_resets(declared, made, context)


def _note_resets(declared: n.Var, variable: t.Variable, context: Context) -> None:
    for quality in declared.qualities:
        if quality.word == "until" and isinstance(quality.value, n.Name):
            if step := context.hookable(quality.value):
                context.resets.setdefault(step, []).append(variable)


def check(context: Context) -> None:
    for declared, holder in context.holders.items():
        if isinstance(declared, n.Var) and isinstance(holder, t.Variable):
            _variable(declared, holder, context)
        elif isinstance(declared, n.Zone) and isinstance(holder, t.Zone):
            _zone(declared, holder, context)


def _about(
    context: Context, holder: t.Holder, build: Callable[[Scope], t.Expr], card: bool = False
) -> t.Routine:
    """A routine of the seat or card that the holder belongs to, and perhaps a card in it."""
    scope = Scope(context)
    word, type_ = ("card", CARD) if holder.per == "card" else ("seat", SEAT)
    parameters = [scope.implicit(word, type_) if holder.per else t.Local(word, type_)]
    if card:
        parameters.append(scope.implicit("card", CARD))
    return t.formula_routine(holder.name, holder.span, parameters, build(scope))


def _variable(declared: n.Var, variable: t.Variable, context: Context) -> None:
    def initial(scope: Scope) -> t.Expr:
        if declared.initial:
            return expect(declared.initial, variable.type, scope)
        hint = f"Make its type '{variable.type} or none', and set it in a step."
        return resting_value(variable.type) or scope.fail(
            "type", f"'{variable.name}' has no value to start with.", variable.span, hint
        )

    variable.initial = _about(context, variable, initial)
    variable.sight = _about(context, variable, lambda s: _sight(declared.qualities, variable, s))


def _sight(qualities: tuple[n.Quality, ...], holder: t.Holder, scope: Scope) -> t.Expr:
    seen: t.Expr | None = None
    for quality in qualities:
        if quality.word != "seen by":
            continue
        span = quality.span
        if isinstance(quality.value, n.Name) and quality.value.word == "owner":
            seats = _owners(holder, span, scope)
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


def _owners(holder: t.Holder, span: Span, scope: Scope) -> t.Expr:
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
            known_call("side of", [seat], span, scope) for seat in (other, scope.names["seat"])
        )
        seats = t.Query("each", other, everyone, t.Op("eq", sides, BOOL, span), None, SEATS, span)
    return t.Op("audience", (seats,), NUMBER, span)


def _zone(declared: n.Zone, zone: t.Zone, context: Context) -> None:
    zone.sight = _about(context, zone, lambda scope: _sight(declared.parts, zone, scope))
    if held := [quality.value for quality in declared.parts if quality.word == "holds"]:
        zone.holds = _about(
            context, zone, lambda s: joined([expect(node, CARDS, s) for node in held], zone.span)
        )
    for quality in declared.parts:
        _zone_quality(quality, zone, context)


def _zone_quality(quality: n.Quality, zone: t.Zone, context: Context) -> None:
    node, when = quality.value, quality.when
    if quality.word == "sorted by":
        keys = (node, *quality.then)
        zone.layout["sort"] = _about(context, zone, lambda s: _sort_keys(keys, s), card=True)
    elif quality.word == "beside":
        zone.layout["beside"] = _about(
            context, zone, lambda s: expect(node, CARD.maybe, s), card=True
        )
    elif quality.word == "in columns by":
        zone.layout["column"] = _about(context, zone, lambda s: sort_key(node, s), card=True)
        if when:
            zone.layout["columns"] = _about(context, zone, lambda s: expect(when, BOOL, s))
    elif quality.word == "arrangement" and isinstance(node, n.Name):
        if node.word in ("row", "pile"):
            if zone.order:
                title = f"'{zone.name}' is already a {zone.order}."
                context.report("duplicate", title, node.span)
            zone.order = node.word
        elif node.word == "stacked":
            zone.stacked = True
        else:
            hint = did_you_mean(node.word, ("row", "pile", "stacked")) or (
                "A zone may be a 'row' or a 'pile', and is 'seen by' all, owner or nobody."
            )
            title = f"A zone cannot be '{node.word}'."
            context.report("unknown-name", title, node.span, hint)


def _sort_keys(nodes: tuple[n.Expr, ...], scope: Scope) -> t.Expr:
    keys = tuple(sort_key(node, scope) for node in nodes)
    return t.Op("list", keys, list_of(NUMBER), nodes[0].span)
