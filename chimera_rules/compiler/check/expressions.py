"""Checks expressions."""

from __future__ import annotations

from attrs import evolve

from chimera_rules.compiler import tree as t
from chimera_rules.compiler import types
from chimera_rules.compiler.check import matches, names
from chimera_rules.compiler.check.coercion import (
    coerce,
    items,
    listed,
    mismatch,
    one_or_many,
    unify,
)
from chimera_rules.compiler.check.context import Located
from chimera_rules.compiler.check.scope import BROKEN, FACE_UP, NOTHING, Scope
from chimera_rules.compiler.check.sentences import compared, sifted
from chimera_rules.compiler.types import (
    BOOL,
    CARD,
    CARDS,
    NUMBER,
    NUMBERS,
    SEAT,
    SEATS,
    SETS,
    TEXT,
    UNKNOWN,
    Type,
)
from chimera_rules.diagnostics import Span, did_you_mean
from chimera_rules.syntax import nodes as n
from chimera_rules.wording import listing

EVERYONE = t.Const(-1, NUMBER)
NOBODY = t.Const(0, NUMBER)
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "mod": "mod"}
_QUERY_WORDS = {
    "select": ("each", "first", "last", "highest", "lowest"),
    "quantify": ("some", "every", "no"),
    "gather": ("sum", "list", "highest", "lowest"),
}


def expression(node: n.Expr, scope: Scope) -> t.Expr:
    span = node.span
    match node:
        case n.Number():
            return t.Const(node.value, NUMBER)
        case n.Name():
            return names.value(node, scope)
        case n.Text() if node.values:
            return t.Op("sentence", spoken(node, scope), TEXT, span, node.pieces)
        case n.Text():
            return t.Const(node.pieces[0], TEXT)
        case n.ListOf():
            return _list(node, scope)
        case n.Call(name=n.Name(word="count of"), arguments=[n.Query() as query]) if (
            query.word.word == "each" and _gives_sets(query.source, scope)
        ):
            total = n.Name(span, "sum")
            return _query(evolve(query, form="gather", word=total, value=n.Number(span, 1)), scope)
        case n.Call(name=n.Name(word="count of"), arguments=[sets]) if _gives_sets(sets, scope):
            return t.Op("count", (gone_through(sets, scope),), NUMBER, span)
        case n.Split():
            return t.Op("joined", (gone_through(node, scope),), CARDS, span)
        case n.Call():
            return names.call(node.name, arguments(node.arguments, scope), span, scope)
        case n.Attribute():
            return names.attribute(located(node.subject, scope), node.name, span, scope)
        case n.Index():
            return _index(node, scope)
        case n.Is():
            return _is(node, scope)
        case n.Can():
            seat = expect(node.seat, SEAT, scope)
            action = scope.context.action(node.action)
            return t.Op("can", (seat,), BOOL, span, action) if action else BROKEN
        case n.Query():
            return _query(node, scope)
        case n.Match():
            return _match(node, scope)
    assert isinstance(node, n.Operation)
    return _operation(node, scope)


def located(node: n.Expr, scope: Scope) -> Located:
    return expression(node, scope), node.span


def arguments(nodes: tuple[n.Expr, ...], scope: Scope) -> list[Located]:
    return [located(node, scope) for node in nodes]


def expect(node: n.Expr, wanted: Type, scope: Scope) -> t.Expr:
    return coerce(expression(node, scope), wanted, node.span, scope)


def sequence(node: n.Expr, scope: Scope) -> t.Expr:
    return items(expression(node, scope), node.span, scope)


def _gives_sets(node: n.Expr, scope: Scope) -> bool:
    if isinstance(node, n.Call):
        return node.name.word == names.SUBSETS or bool(names.matched_by(node.name, scope))
    return isinstance(node, n.Split)


def gone_through(node: n.Expr, scope: Scope) -> t.Expr:
    """A list, or sets of cards, for what takes one item at a time."""
    if not _gives_sets(node, scope):
        return sequence(node, scope)
    if isinstance(node, n.Split):
        return _split(node, scope)
    assert isinstance(node, n.Call)
    cards = expect(node.arguments[0], CARDS, scope)
    if found := names.matched_by(node.name, scope):
        return t.Op("matches", (matches.as_value(found, scope.context), cards), SETS, node.span)
    return t.Op("subsets", (cards,), SETS, node.span)


def _split(node: n.Split, scope: Scope) -> t.Expr:
    context, name, inner = scope.context, node.combination, scope.still()
    cards, card = expect(node.cards, CARDS, inner), inner.implicit("card", CARD)
    worth = expect(node.worth, NUMBER, inner) if node.worth else t.Const(1, NUMBER)
    found = matches.required(name, context)
    if found is None:
        return BROKEN
    worths = t.Query("list", card, cards, None, worth, NUMBERS, node.span)
    return t.Op("split", (matches.as_value(found, context), cards, worths), SETS, node.span)


def spoken(node: n.Text, scope: Scope) -> tuple[t.Expr, ...]:
    """The values in a sentence's braces."""
    return tuple(listed(*value, scope) for value in arguments(node.values, scope.still()))


def negation(value: t.Expr, span: Span) -> t.Expr:
    return t.Op("not", (value,), BOOL, span)


def sort_key(node: n.Expr, scope: Scope) -> t.Expr:
    key = expression(node, scope)
    ordered = key.type.kind in ("enum", "card", "bool") or key.type.numeric
    if not ordered:
        return mismatch(key, "something that can be put in order", node.span, scope)
    return coerce(key, key.type.certain, node.span, scope)


def audience(node: n.Expr, scope: Scope) -> t.Expr:
    """Seats, as one bit each."""
    if isinstance(node, n.Name) and node.word in ("all", "nobody"):
        return EVERYONE if node.word == "all" else NOBODY
    seats = one_or_many(expression(node, scope), SEAT, node.span, scope)
    if seats.type.scalar:
        seats = t.Op("list", (seats,), SEATS, node.span)
    return t.Op("audience", (seats,), NUMBER, node.span)


def _list(node: n.ListOf, scope: Scope) -> t.Expr:
    match node.items:
        case [n.Operation(operator="to") as only]:
            return expression(only, scope)
    given = arguments(node.items, scope)
    if any(value.type.item for value, _ in given):
        hint = "Join lists with '+', as in '(1 to 3) + [5]'."
        return scope.fail("type", "A list cannot hold lists.", node.span, hint)
    values, item = unify(given, scope)
    return t.Op("list", values, types.list_of(item), node.span)


def _index(node: n.Index, scope: Scope) -> t.Expr:
    match node.subject:
        case n.Index(subject=n.Name() as name, keys=[seat]) if name.word not in scope.names:
            declared = scope.context.linked.find("value", name)
            holder = scope.context.holders.get(declared) if declared else None
            if holder and holder.per and holder.family:
                node = evolve(node, subject=name, keys=(seat, *node.keys))
    keys = arguments(node.keys, scope)
    if isinstance(node.subject, n.Name):
        found = names.indexed(node.subject, keys, node.span, scope)
        if found is not None:
            return found
    source = sequence(node.subject, scope)
    if source.type is UNKNOWN:
        return BROKEN
    if len(keys) != 1:
        return scope.fail("arguments", "A list takes one position.", node.span)
    position = coerce(keys[0][0], NUMBER, keys[0][1], scope)
    return t.Op("item", (source, position), source.type.element.maybe, node.span)


def _is(node: n.Is, scope: Scope) -> t.Expr:
    span, word = node.span, node.quality.word
    if word == "empty":
        count = t.Op("count", (gone_through(node.subject, scope),), NUMBER, span)
        return t.Op("eq", (count, t.Const(0, NUMBER)), BOOL, span)
    if word == "none":
        return _equal(located(node.subject, scope), (NOTHING, node.quality.span), span, scope)
    if word in ("up", "down"):
        card = expect(node.subject, CARD.maybe, scope)
        laid = scope.names.get(FACE_UP)
        up = t.Op("in", (card, laid), BOOL, span) if laid else t.Op("up", (card,), BOOL, span)
        return up if word == "up" else negation(up, span)
    return names.quality(located(node.subject, scope), node.quality, span, scope)


def _operation(node: n.Operation, scope: Scope) -> t.Expr:
    operator, operands, span = node.operator, node.operands, node.span
    if operator in ("and", "or", "not"):
        return t.Op(operator, tuple(expect(o, BOOL, scope) for o in operands), BOOL, span)
    if operator == "if":
        condition = expect(operands[0], BOOL, scope)
        arms, common = unify(arguments(operands[1:], scope), scope)
        return t.Op("if", (condition, *arms), common, span)
    if operator in ("first", "last"):
        count, source = expect(operands[0], NUMBER, scope), sequence(operands[1], scope)
        return t.Op(f"{operator}_few", (source, count), source.type, span)
    left, right = arguments(operands, scope)
    return binary(operator, left, right, span, scope)


def binary(operator: str, left: Located, right: Located, span: Span, scope: Scope) -> t.Expr:
    def fitted(side: Located, wanted: Type) -> t.Expr:
        return coerce(side[0], wanted, side[1], scope)

    if operator in ("=", "!=", "in", "not in"):
        test = (_member if operator.endswith("in") else _equal)(left, right, span, scope)
        return test if operator in ("=", "in") else negation(test, span)
    if operator in ("<", "<=", ">", ">="):
        enum = left[0].type.kind == "enum" and not left[0].type.numeric
        common = left[0].type.certain if enum else NUMBER
        pair = fitted(left, common), fitted(right, common)
        op = "le" if operator.endswith("=") else "lt"
        return t.Op(op, pair if operator.startswith("<") else pair[::-1], BOOL, span)
    if operator == "to":
        return t.Op("range", (fitted(left, NUMBER), fitted(right, NUMBER)), NUMBERS, span)
    if operator == "from":
        return t.Op("rotate", (fitted(left, SEATS), fitted(right, SEAT)), SEATS, span)
    if UNKNOWN in (left[0].type, right[0].type):
        return BROKEN
    if operator in "+-" and not left[0].type.scalar:
        lists = [(items(*side, scope), side[1]) for side in (left, right)]
        joined, common = unify(lists, scope)
        if operator == "+":
            return t.Op("concat", joined, common, span)
        return sifted("without", *joined, span=span)
    return t.Op(_ARITHMETIC[operator], (fitted(left, NUMBER), fitted(right, NUMBER)), NUMBER, span)


def _designs(value: t.Expr) -> frozenset[t.Design] | None:
    """The cards that this names outright. A card's name matches any of its copies."""
    named = value.args if isinstance(value, t.Op) and value.op == "list" else (value,)
    designs = [v.data for v in named if isinstance(v, t.Op) and isinstance(v.data, t.Design)]
    return frozenset(designs) if designs and len(designs) == len(named) else None


def _comparable(a: Type, b: Type, span: Span, scope: Scope) -> bool:
    if types.join(a, b) is None:
        kinds = {a.certain, b.certain}
        traits = (x.name for x in scope.context.game.traits if kinds == {CARD, x.type.certain})
        hint = next((f"Put '.{trait}' after the card." for trait in traits), None)
        scope.fail("type", f"{a} and {b} cannot be compared.", span, hint)
        return False
    return UNKNOWN not in (a, b)


def _equal(left: Located, right: Located, span: Span, scope: Scope) -> t.Expr:
    a, b = left[0], right[0]
    if a.type.item or b.type.item:
        a, b = listed(*left, scope), listed(*right, scope)
    if not _comparable(a.type, b.type, span, scope):
        return BROKEN
    for card, other in ((a, b), (b, a)):
        if card.type.kind == "card" and (designs := _designs(other)):
            return t.Op("among", (card,), BOOL, span, designs)
    return t.Op("eq", compared(a, b, span=span), BOOL, span)


def _member(left: Located, right: Located, span: Span, scope: Scope) -> t.Expr:
    wanted, source = left[0], items(*right, scope)
    if not _comparable(wanted.type, source.type.element, span, scope):
        return BROKEN
    if designs := _designs(source):
        return t.Op("among", (wanted,), BOOL, span, designs)
    if designs := _designs(wanted):
        card = t.Local("card", source.type.element)
        among = t.Op("among", (card,), BOOL, span, designs)
        return t.Query("some", card, source, among, None, BOOL, span)
    match source:
        case t.Op(op="range", args=(low, high)) if not (wanted.type.optional or t.draws(wanted)):
            tests = (t.Op("le", pair, BOOL, span) for pair in ((low, wanted), (wanted, high)))
            return t.Op("and", tuple(tests), BOOL, span)
    return t.Op("in", compared(wanted, source, span=span), BOOL, span)


def _query(node: n.Query, scope: Scope) -> t.Expr:
    word, span = node.word.word, node.span
    if word not in (allowed := _QUERY_WORDS[node.form]):
        hint = did_you_mean(word, allowed) or f"Start it with {listing(map(repr, allowed))}."
        return scope.fail(
            "unknown-name", f"'{word}' cannot start this phrase.", node.word.span, hint
        )
    source = (sequence if word == "each" else gone_through)(node.source, scope)
    inner = scope.still()
    element = source.type.element
    item = inner.declare(node.item, UNKNOWN if element is types.NOTHING else element)
    where = expect(node.where, BOOL, inner) if node.where else None

    def query(kind: str, type_: Type, value: t.Expr | None = None) -> t.Query:
        return t.Query(kind, item, source, where, value, type_, span)

    if node.form == "quantify":
        assert where is not None
        where = negation(where, span) if word == "every" else where
        return query("some", BOOL) if word == "some" else negation(query("some", BOOL), span)
    if node.form == "gather":
        assert node.value is not None
        if word == "sum":
            return query("sum", NUMBER, expect(node.value, NUMBER, inner))
        value = expression(node.value, inner) if word == "list" else sort_key(node.value, inner)
        if value.type.item:
            return scope.fail("type", "A list cannot hold lists.", node.value.span)
        values = query("list", types.list_of(value.type), value)
        best = t.Local("value", value.type)
        if word == "list":
            return values
        return t.Query(word, best, values, None, best, value.type.maybe, span)
    found = _select(node, query("each", source.type), inner)
    return t.Op("or_empty", (found,), CARDS, span) if element == CARDS else found


def _select(node: n.Query, passed: t.Query, scope: Scope) -> t.Expr:
    """Orders the items that have `passed` the condition, or picks one of them."""
    word, one = node.word.word, passed.type.element.maybe
    key = sort_key(node.value, scope) if node.value else None
    # Sorting is stable, so the keys are sorted by from the last to the first.
    for later in reversed(node.then):
        tie = sort_key(later, scope)
        if word == "highest":
            tie = t.Op("sub", (t.Const(0, NUMBER), tie), NUMBER, later.span)
        passed = evolve(passed, source=evolve(passed, kind="sorted", value=tie), where=None)
    if word in ("highest", "lowest"):
        itself = n.Name(node.item.span, node.item.word)
        return evolve(passed, kind=word, type=one, value=key or sort_key(itself, scope))
    if word == "first" and key is None:
        return evolve(passed, kind="first", type=one)
    found = evolve(passed, kind="sorted", value=key) if key else passed
    return found if word == "each" else t.Op(word, (found,), one, node.span)


def _match(node: n.Match, scope: Scope) -> t.Expr:
    if node.word.word != "every":
        return scope.fail("syntax", "'has its own' goes with 'every'.", node.word.span)
    source = sequence(node.source, scope)
    inner = scope.still()
    item = inner.declare(node.item, source.type.element)
    partners = expect(node.partners, types.CARDS, inner)
    lists = t.Query("list", item, source, None, partners, types.list_of(types.CARDS), node.span)
    return t.Op("match", (lists,), BOOL, node.span)
