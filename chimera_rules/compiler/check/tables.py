"""Tables and decks, as expressions."""

from __future__ import annotations

from itertools import islice, product

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.check.coercion import coerce, unify
from chimera_rules.compiler.check.expressions import binary, expect, expression, located
from chimera_rules.compiler.check.scope import BROKEN, YES, Scope
from chimera_rules.compiler.types import BOOL, CARD, CARDS, NUMBER
from chimera_rules.diagnostics import Label, Span
from chimera_rules.syntax import nodes as n


def _is_otherwise(key: n.Expr) -> bool:
    return isinstance(key, n.Name) and key.word == "otherwise"


def table(declared: n.Table, parameters: tuple[t.Local, ...], scope: Scope) -> t.Expr:
    """A "case": the keys, then a test and a value for each row."""
    span = declared.name.span
    if declared.keys is None:
        hint = f"Write, for example, 'table {declared.name.word} by players:'."
        return scope.fail("syntax", "A table says what it is looked up by.", span, hint)
    given = iter(parameters)
    keys = [
        (next(given), key.span) if scope.context.key_type(key) else located(key, scope)
        for key in declared.keys
    ]
    rows = sorted(declared.parts, key=lambda row: all(map(_is_otherwise, row.keys)))
    tests = [_test(row, keys, scope) for row in rows]
    values, result = unify([located(row.value, scope) for row in rows], scope)
    if BROKEN not in tests and _is_complete(declared, rows, [key for key, _ in keys], scope):
        tests[-1] = YES
    pairs = (part for pair in zip(tests, values, strict=True) for part in pair)
    shown = tuple(key for key, _ in keys)
    return t.Op("case", (*shown, *pairs), result, span, (declared.name.word, len(keys)))


def _test(row: n.Row, keys: list[tuple[t.Expr, Span]], scope: Scope) -> t.Expr:
    if len(row.keys) == 1 and _is_otherwise(row.keys[0]):
        return YES
    if len(row.keys) != len(keys):
        hint = "Join a row's keys with 'and'."
        if len(row.keys) > len(keys):
            hint = "Put several values of one key in a list, as in [1, 2]."
        return scope.fail(
            "arguments", f"Each row of this table has {len(keys)} key(s).", row.span, hint
        )
    test: t.Expr = YES
    for key, node in zip(keys, row.keys, strict=True):
        if not _is_otherwise(node):
            wanted = expression(node, scope)
            part = binary(
                "in" if wanted.type.item else "=", key, (wanted, node.span), node.span, scope
            )
            if part is BROKEN:
                return BROKEN
            test = part if test is YES else t.Op("and", (test, part), BOOL, row.span)
    return test


def _is_complete(declared: n.Table, rows: list[n.Row], keys: list[t.Expr], scope: Scope) -> bool:
    """Reports a plain row that is repeated, and an enum's member that has no row."""
    seen: dict[tuple[object, ...], n.Row] = {}
    for row in rows:
        values = [scope.context.literal(k) if isinstance(k, n.Name) else k for k in row.keys]
        plain = tuple(v.value for v in values if isinstance(v, t.Const | n.Number))
        if len(plain) == len(row.keys) and (first := seen.setdefault(plain, row)) is not row:
            label = Label(first.span, "first here")
            scope.context.report(
                "duplicate", "The table already has this row.", row.span, None, label
            )
    enums = [key.type.enum for key in keys if key.type.enum and isinstance(key, t.Local)]
    if len(seen) < len(rows) or len(enums) < len(keys):
        return False
    for wanted in islice(product(*(enum.members for enum in enums)), len(rows) + 1):
        if wanted not in seen:
            words = " and ".join(e.members[v].name for e, v in zip(enums, wanted, strict=True))
            title = f"The table '{declared.name.word}' has no row for {words}."
            hint = "Add it, or 'otherwise -> ...'."
            if declared.span.source.bundled:
                hint = (
                    f"In your own file, write 'add to table {declared.name.word}: {words} -> ...'."
                )
            scope.fail("missing-row", title, declared.name.span, hint)
            return False
    return len(seen) == len(list(product(*(enum.members for enum in enums))))


def deck(declared: n.Deck, scope: Scope) -> t.Expr:
    return joined([_deck_part(part, scope) for part in declared.parts], declared.span)


def joined(parts: list[t.Expr], span: Span) -> t.Expr:
    """Lists of cards end to end, joined in pairs to keep the tree shallow."""
    while len(parts) > 1:
        pairs = [tuple(parts[start : start + 2]) for start in range(0, len(parts), 2)]
        parts = [t.Op("concat", p, CARDS, span) if len(p) > 1 else p[0] for p in pairs]
    return parts[0]


def _deck_part(part: n.DeckPart, scope: Scope) -> t.Expr:
    span = part.span
    cards = expression(part.name, scope)
    if cards.type == CARD:
        cards = t.Op("list", (cards,), CARDS, span)
    cards = coerce(cards, CARDS, part.name.span, scope)
    if part.where:
        inner, linked = scope.still(), scope.context.linked
        card = inner.implicit("card", CARD)
        for declared, trait in scope.context.traits.items():
            name = n.Name(part.where.span, declared.name.word)
            shared = trait.name != name.word or name.word in linked.contested
            if not shared or linked.find("value", name) is declared:
                inner.names[name.word] = t.Op("trait", (card,), trait.type, name.span, trait)
                inner.origins[name.word] = declared.name.span
        cards = t.Query("each", card, cards, expect(part.where, BOOL, inner), None, CARDS, span)
    if part.copies:
        cards = t.Op("copies", (cards, expect(part.copies, NUMBER, scope)), CARDS, span)
    return cards
