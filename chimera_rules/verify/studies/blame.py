"""Finds the line to point at, and the names by which an author can say that it is meant."""

from __future__ import annotations

from itertools import zip_longest
from math import inf

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.frontend import Rules
from chimera_rules.diagnostics import Span
from chimera_rules.syntax import nodes as n
from chimera_rules.syntax.walk import below, names, words
from chimera_rules.verify.outline import Readings, declarations, enclosing
from chimera_rules.verify.studies.scenes import Scene


def parting(one: Scene, other: Scene) -> Span | None:
    """The first branch or step that only one of two games took."""
    for pair in zip_longest(one.sites, other.sites):
        if pair[0] is not pair[1]:
            taken = [site for site in pair if site]
            span: Span = next((x for x in taken if x.kind == "branch"), taken[0]).span
            return span
    return None


def setting_of(rules: Rules, variable: t.Holder, *scenes: Scene) -> Span:
    """The last statement that may have set the variable in these scenes."""
    found = declarations(rules)
    waiting = [site.span for scene in scenes if (site := scene.waiting())]
    unfinished = {own.name.word for span in waiting if (own := enclosing(found, span))}
    for site in (site for scene in scenes for site in reversed(scene.sites)):
        declared = enclosing(found, site.span)
        if isinstance(declared, n.Encoding) and declared.name.word == variable.name:
            return declared.means.span
        if declared is None:
            continue
        # What comes after the pending question has not run yet, nor after a step that holds it.
        steps = (x for x in below(declared) if isinstance(x, n.Perform) and words(x) & unfinished)
        stops = [*(x for x in waiting if enclosing([declared], x)), *(x.span for x in steps)]
        unfinished |= {declared.name.word} if stops else set()
        end = min((x.start for x in stops), default=inf)
        for node in below(declared):
            if isinstance(node, n.Assign) and site.span.start <= node.span.start < end:
                if variable.name in (name.word for name in names(node.target)):
                    return node.span
    return variable.span


def about(rules: Rules, span: Span | None) -> tuple[str, ...]:
    """The declaration that holds this text, and the definitions that the text leans on.

    Those of the standard library come last, as an author would rather name one of their own.
    """
    found = declarations(rules)
    if span is None or (declared := enclosing(found, span)) is None:
        return ()
    statement = enclosing((x for x in below(declared) if isinstance(x, n.Statement)), span)
    read = Readings(found).behind(name.word for name in names(statement or declared))
    behind = sorted((x for x in read if x.kind in ("define", "table")), key=lambda x: x.name.word)
    ranked = sorted((declared, *behind), key=lambda each: each.span.source.standard)
    return tuple(each.name.word for each in ranked)
