"""What a name means when it is read, called, indexed or follows a dot."""

from __future__ import annotations

from chimera_rules.compiler import tree as t
from chimera_rules.compiler import types
from chimera_rules.compiler.check import matches
from chimera_rules.compiler.check.coercion import coerce, items
from chimera_rules.compiler.check.context import COMBINATION, Context, Located
from chimera_rules.compiler.check.holders import held, key_types, of_a_card
from chimera_rules.compiler.check.scope import BROKEN, NO, NOTHING, YES, Scope
from chimera_rules.compiler.check.sentences import compared, sifted
from chimera_rules.compiler.types import BOOL, CARD, CARDS, NUMBER, SEAT, SEATS, ZONE
from chimera_rules.diagnostics import Span, did_you_mean
from chimera_rules.syntax import nodes as n
from chimera_rules.syntax.walk import can_answer

_LITERALS = {"yes": YES, "no": NO, "none": NOTHING}
_VALUES = {
    "seats": ("seats", SEATS),
    "all_cards": ("all_cards", CARDS),
    "asked": ("asked", SEAT.maybe),
    "game_over": ("over", BOOL),
}
_LIST_WORDS = ("count", "first", "last", "random", "distinct", "reverse", "all")
SUBSETS = "subsets of"
_FUNCTIONS = (
    *(f"{word} of" for word in _LIST_WORDS),
    *("total of", "position", SUBSETS, "kind", "height"),
)
_ATTRIBUTES = {
    "name": ("name", CARD),
    "owner": ("owner", SEAT.maybe),
    "zone": ("location", ZONE.maybe),
}
_HINTS = {
    **dict.fromkeys(["true", "false", "True", "False"], "Write 'yes' or 'no'."),
    **dict.fromkeys(["null", "nil"], "Write 'none'."),
    "min": "Write smaller(a, b), or 'lowest of ... for x in list'.",
    "max": "Write larger(a, b), or 'highest of ... for x in list'.",
    "seat": "Only an action, its rules and what is declared 'per seat' have a 'seat'.",
    "this": "Only an ability, indented under a card or type, has a 'this'.",
}
ATTRIBUTES = frozenset(_ATTRIBUTES)
BUILT_IN = frozenset({*_VALUES, *_FUNCTIONS, *types.NAMED, COMBINATION})


def value(name: n.Name, scope: Scope) -> t.Expr:
    word, span, context = name.word, name.span, scope.context
    if found := scope.names.get(word) or _LITERALS.get(word):
        if word in scope.origins:
            context.references.append((name.span, scope.origins[word]))
        return found
    declared = _declared(name, scope)
    if declared is None:
        return _undeclared(name, scope)
    if isinstance(declared, n.Zone | n.Var):
        return held(context.holders[declared], (), span, scope)
    if declared.kind == "trait":
        title = f"'{word}' is printed on a card."
        return scope.fail("arguments", title, span, of_a_card(word, scope))
    return _constant(declared, span, context) or computed(declared, [], span, scope)


def _declared(name: n.Name, scope: Scope) -> n.Declaration | None:
    """A language-1 file may have taken the name of a newer built-in. Bundled files keep it."""
    declared = scope.context.resolve("value", name)
    if declared and name.word in BUILT_IN:
        hides = scope.context.linked.may_hide_built_in(declared.name)
        return declared if hides and not name.span.source.bundled else None
    return declared


def _undeclared(name: n.Name, scope: Scope) -> t.Expr:
    """A member of an enum or of a family of cards, or else one of the language's own values."""
    meaning = scope.context.literal(name)
    if isinstance(meaning, t.Design):
        return t.Op("card", (), CARD, name.span, meaning)
    if meaning is None and name.word in _VALUES:
        op, type_ = _VALUES[name.word]
        return t.Op(op, (), type_, name.span)
    return meaning or _unknown(name, scope)


def _constant(declared: n.Declaration, span: Span, context: Context) -> t.Expr | None:
    """The value of an option, enum, combination, card or family of cards."""
    if combination := context.combinations.get(declared):
        return matches.as_value(combination, context)
    if option := context.options.get(declared):
        return t.Op("option", (), option.type, span, option.name)
    if type_ := context.enums.get(declared):
        assert type_.enum is not None
        return t.Const(tuple(type_.enum.members), types.list_of(type_))
    if declared.kind in ("card", "die"):
        return t.Op("card", (), CARD, span, context.designs[declared][0])
    if declared.kind in ("cards", "type"):
        family = set(context.designs[declared])
        members = (design for design in context.game.designs if design in family)
        return t.Op("list", tuple(t.Op("card", (), CARD, span, d) for d in members), CARDS, span)
    return None


def _unknown(name: n.Name, scope: Scope) -> t.Expr:
    context = scope.context
    if isinstance(step := context.linked.find("step", name), n.Routine):
        hint = "Run it on a line of its own, perhaps under an 'if'."
        if scope.pure:
            hint = "No step can run here. Use a 'define', or a variable that the step sets."
        elif step.kind == "step" and can_answer(step.body):
            run = name.word + "(...)" * bool(step.parameters)
            hint = f"To use its answer, first write 'let result = {run}' on a line of its own."
        return scope.fail("misplaced", f"'{name.word}' is a step, not a value.", name.span, hint)
    advice = _HINTS.get(name.word)
    advice = advice and (did_you_mean(name.word, scope.names) or advice)
    known = [
        *scope.names,
        *_LITERALS,
        *_VALUES,
        *_FUNCTIONS,
        *(word for word, _ in context.literals),
    ]
    context.unknown("value", name, f"Nothing is called '{name.word}'.", known, advice)
    return BROKEN


def computed(declared: n.Declaration, args: list[Located], span: Span, scope: Scope) -> t.Expr:
    return scope.context.definitions.call(declared, args, span) or BROKEN


def known_call(word: str, args: list[t.Expr], span: Span, scope: Scope) -> t.Expr:
    """A call of one of the definitions that the engine reads by name."""
    context, located = scope.context, [(arg, span) for arg in args]
    declared = context.linked.for_engine("value", word)
    if declared and declared.kind == "define":
        return computed(declared, located, span, scope)
    # This reports what is wrong with it.
    name = declared.name if declared else n.Name(Span(context.linked.root.source, 0, 0), word)
    return call(name, located, span, Scope(context))


def indexed(name: n.Name, keys: list[Located], span: Span, scope: Scope) -> t.Expr | None:
    """`name[keys]`, unless the name is simply a list."""
    local = scope.names.get(name.word)
    if local and not local.type.scalar:
        return None
    declared = scope.context.resolve("value", name)
    if isinstance(declared, n.Zone | n.Var) and key_types(scope.context.holders[declared]):
        holder = scope.context.holders[declared]
        if len(keys) > len(key_types(holder)):
            each = " and one ".join(per.span.text for per in declared.per) or "number"
            return scope.fail("arguments", f"'{name.word}' takes one {each}.", span)
        return held(holder, keys, span, scope)
    if isinstance(declared, n.Table) and scope.context.key_types(declared):
        return computed(declared, keys, span, scope)
    if isinstance(declared, n.Routine) and declared.parameters:
        hint = f"Write {name.word}(...)."
        return scope.fail("arguments", f"'{name.word}' takes round brackets.", span, hint)
    return None


def call(name: n.Name, args: list[Located], span: Span, scope: Scope) -> t.Expr:
    declared = _declared(name, scope)
    if declared is None and name.word in _FUNCTIONS:
        return _built_in(name.word.removesuffix(" of"), args, span, scope)
    if matched_by(name, scope):
        return _only_gone_through(span, scope)
    if declared is None:
        return _unknown(name, scope)
    if declared.kind != "define":
        hint = _without_round_brackets(declared, scope)
        title = f"The {declared.kind} '{name.word}' does not take round brackets."
        return scope.fail("arguments", title, span, hint)
    return computed(declared, args, span, scope)


def matched_by(name: n.Name, scope: Scope) -> t.Combination | None:
    """The combination of which `runs of` gives the matches, unless that is a definition."""
    declared = _declared(name, scope)
    stranger = declared and name.span.source.bundled and not declared.span.source.bundled
    if not name.word.endswith(" of") or name.word in _FUNCTIONS or (declared and not stranger):
        return None
    return matches.combination(name, scope.context)


def _only_gone_through(span: Span, scope: Scope) -> t.Expr:
    hint = "Go through these sets with 'for', 'count of' or a query, or let an action name one."
    return scope.fail("type", "A list cannot hold lists.", span, hint)


def _without_round_brackets(declared: n.Declaration, scope: Scope) -> str:
    word = declared.name.word
    if of_card(declared):
        return of_a_card(word, scope)
    keyed = isinstance(declared, n.Table) and scope.context.key_types(declared)
    if keyed or (isinstance(declared, n.Zone | n.Var) and declared.per):
        return f"Write {word}[...]."
    return f"Write just '{word}'."


def _built_in(word: str, args: list[Located], span: Span, scope: Scope) -> t.Expr:
    if word == "total":
        return t.Op("total", (coerce(args[0][0], SEAT, args[0][1], scope),), NUMBER, span)
    if word == "subsets":
        return _only_gone_through(span, scope)
    if word in ("kind", "height"):
        return matches.of_best(word, args, span, scope)
    source = items(*args[-1], scope)
    if word == "position":
        if len(args) != 2:
            return scope.fail("arguments", "Write position(item, list).", span)
        wanted = coerce(args[0][0], source.type.element.maybe, args[0][1], scope)
        return t.Op("position", compared(wanted, source, span=span), NUMBER.maybe, span)
    if word == "random" and not scope.chance:
        return _no_draw(span, scope)
    if word == "all":
        family = isinstance(source, t.Op) and source.op == "family"
        return coerce(source, CARDS, span, scope) if family else source
    if word == "distinct":
        return sifted(word, source, span=span)
    if word == "reverse":
        return t.Op(word, (source,), source.type, span)
    return t.Op(word, (source,), NUMBER if word == "count" else source.type.element.maybe, span)


def _no_draw(span: Span, scope: Scope) -> t.Expr:
    hint = "Draw it first, in a step: let drawn = random of ..."
    return scope.fail("misplaced", "Nothing can be drawn at random here.", span, hint)


def attribute(subject: Located, name: n.Name, span: Span, scope: Scope) -> t.Expr:
    """`card.name`. Of none, it is none."""
    context = scope.context
    card = coerce(subject[0], CARD.maybe, subject[1], scope)
    if card is BROKEN and subject[0] is not BROKEN:
        return BROKEN
    if card.type.optional and t.draws(card):
        return _of_drawn(card, name, span, scope)
    if card.type.kind == "none":
        return scope.fail("type", "This is always none, so it is never a card.", subject[1])
    certain = t.Op("present", (card,), CARD, subject[1]) if card.type.optional else card
    declared = context.resolve("value", name)
    found: t.Expr
    if name.word in _ATTRIBUTES:
        op, type_ = _ATTRIBUTES[name.word]
        found = t.Op(op, (certain,), type_, span)
    elif isinstance(declared, n.Var) and of_card(declared):
        found = held(context.holders[declared], [(certain, subject[1])], span, scope)
    elif declared and declared.kind == "trait":
        found = computed(declared, [(certain, subject[1])], span, scope)
    else:
        return _not_an_attribute(declared, name, scope)
    if not card.type.optional or found.type is types.UNKNOWN:
        return found
    missing = t.Op("eq", (card, NOTHING), BOOL, span)
    if found.type.item:
        return t.Op("if", (missing, t.Const((), found.type), found), found.type, span)
    return t.Op("if", (missing, NOTHING, found), found.type.maybe, span)


def _of_drawn(card: t.Expr, name: n.Name, span: Span, scope: Scope) -> t.Expr:
    """A query of one item names the card, so that it is drawn only once."""
    drawn = t.Local("drawn", card.type)
    found = attribute((drawn, span), name, span, scope)
    if found.type.item:
        return _no_draw(span, scope)
    source = t.Op("list", (card,), types.list_of(card.type), span)
    values = t.Query("list", drawn, source, None, found, types.list_of(found.type), span)
    return t.Op("first", (values,), found.type, span)


def _not_an_attribute(declared: n.Declaration | None, name: n.Name, scope: Scope) -> t.Expr:
    title = f"A card has no '{name.word}'."
    if isinstance(declared, n.Routine) and declared.parameters:
        return scope.fail("unknown-name", title, name.span, f"Write {name.word}(card).")
    known = [d.name.word for d in scope.context.linked.of_kind("trait", "var") if of_card(d)]
    scope.context.unknown(None, name, title, [*known, *_ATTRIBUTES])
    return BROKEN


def of_card(declared: n.Declaration) -> bool:
    """Whether it is read with a dot: a trait, or a variable declared per card."""
    pers = declared.per if isinstance(declared, n.Var) else ()
    return declared.kind == "trait" or any(per.span.text == "card" for per in pers)


def quality(subject: Located, name: n.Name, span: Span, scope: Scope) -> t.Expr:
    """`card is a Type`, `cards is a run`, or `thing is word` for a word that is yes or no of it."""
    declared = scope.context.resolve("value", name)
    if declared and declared.kind == "combination":
        return matches.is_match(subject, value(name, Scope(scope.context)), span, scope)
    if declared and declared.kind in ("type", "cards"):
        card = coerce(subject[0], CARD.maybe, subject[1], scope)
        return t.Op("among", (card,), BOOL, span, frozenset(scope.context.designs[declared]))
    if isinstance(declared, n.Routine) and len(declared.parameters) == 1:
        found = computed(declared, [subject], span, scope)
    elif isinstance(declared, n.Var) and declared.per and not of_card(declared):
        found = held(scope.context.holders[declared], [subject], span, scope)
    elif declared and of_card(declared):
        found = attribute(subject, name, span, scope)
    elif declared or name.word in scope.names or scope.context.literal(name):
        title = f"'{name.word}' is a value, so it cannot follow 'is'."
        return scope.fail("type", title, name.span, "Compare with '=' or '!='.")
    else:
        title = f"Nothing is called '{name.word}'."
        scope.context.unknown("value", name, title, ("empty", "none", "up", "down"))
        return BROKEN
    return coerce(found, BOOL, name.span, scope)
