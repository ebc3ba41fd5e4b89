"""Finds the sentences that say "a hidden card" to all who are told them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from chimera_rules.compiler.ir import program as p
from chimera_rules.engine.inspect import Record, named_cards


def blanks_in(program: p.Program, record: Record) -> Iterator[p.Site]:
    listeners = record.audience & (1 << program.players) - 1
    if not listeners:
        return
    if record.kind == "score":
        for earning in record.data[1]:
            yield from _in_text(program, earning.reason)
    elif record.kind in ("say", "show"):
        site, values = record.data[:2] if record.kind == "say" else record.data[2:4]
        if site and site.template and values:
            cards = named_cards(values, site.template.types)
            if any(not record.cards[card] & listeners for card in cards):
                yield site
            yield from _in_texts(program, values, site.template)


def _in_texts(program: p.Program, values: Sequence[Any], template: p.Template) -> Iterator[p.Site]:
    for value, type_ in zip(values, template.types, strict=True):
        if value and (type_.item or type_).kind == "text":
            for text in value if type_.item else [value]:
                yield from _in_text(program, text)


def _in_text(program: p.Program, text: Any) -> Iterator[p.Site]:
    """A sentence that is a value has already lost each card that not everyone saw."""
    if text is None or isinstance(text, str):
        return
    if len(program.cards) in named_cards(text.values, text.template.types):
        yield next(site for site in program.sites if site.template is text.template)
    yield from _in_texts(program, text.values, text.template)
