"""Compares sentences. Two are equal if they read the same, however each was put together."""

from __future__ import annotations

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.types import NUMBER
from chimera_rules.diagnostics import Span


def _are_sentences(*values: t.Expr) -> bool:
    return all((value.type.item or value.type).kind == "text" for value in values)


def compared(*values: t.Expr, span: Span) -> tuple[t.Expr, ...]:
    """Sentences, or lists of them, as their words. Any other values stay as they are."""
    return tuple(_words(value, span) for value in values) if _are_sentences(*values) else values


def _words(text: t.Expr, span: Span) -> t.Expr:
    if not text.type.item:
        return t.Op("words", (text,), text.type, span)
    item = t.Local("text", text.type.item)
    return t.Query("list", item, text, None, _words(item, span), text.type, span)


def sifted(op: str, source: t.Expr, *others: t.Expr, span: Span) -> t.Expr:
    """What `distinct` or `without` leaves of a list.

    Sentences are found again in the source, since each table words their seats and cards in its
    own way. One that draws at random cannot be read twice, so it gives its plain words.
    """
    keys = compared(source, *others, span=span)
    left = t.Op(op, keys, source.type, span)
    if not _are_sentences(source, *others) or t.draws(left):
        return left
    key = t.Local("text", source.type.element)
    place = t.Op("position", (key, keys[0]), NUMBER, span)
    found = t.Op("item", (source, place), key.type, span)
    return t.Query("list", key, left, None, found, source.type, span)
