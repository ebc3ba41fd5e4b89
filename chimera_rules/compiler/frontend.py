"""From parsed files to checked rules."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import frozen

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.check import Checker
from chimera_rules.compiler.link import Linked, Resolver, link
from chimera_rules.diagnostics import RulesError, Source, Span, error
from chimera_rules.limits import Limits
from chimera_rules.syntax import nodes

Links = dict[tuple[Source | None, str], nodes.File]


@frozen(eq=False)
class Rules:
    """Checked rules, with their options still open."""

    game: t.Game
    limits: Limits
    root: nodes.File
    overlays: tuple[nodes.File, ...]
    # The file that each reference led to. The prelude is referred to from no file.
    links: Links
    linked: Linked


@contextmanager
def gc_paused() -> Iterator[None]:
    """Parsing and compiling make many objects and little garbage."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@contextmanager
def compiling(limits: Limits, source: Source) -> Iterator[None]:
    """Nesting is bounded construct by construct. This catches what only their sum exceeds."""
    try:
        with gc_paused():
            yield
    except RecursionError:
        raise limits.exceeded("nesting", Span(source, 0, 0)) from None


def resolver(links: Links) -> Resolver:
    """Follows references as they were once followed, and opens no file."""

    def resolve(reference: str, span: Span | None) -> nodes.File:
        found = links.get((span.source if span else None, reference))
        if found is None:
            raise error("no-such-file", f"'{reference[:80]}' is not among the saved files.", span)
        return found

    return resolve


def read_rules(
    root: nodes.File,
    overlays: Sequence[nodes.File],
    resolve: Resolver,
    limits: Limits,
    *,
    examples: bool = False,
) -> Rules:
    """Links and checks. Bundled examples are left out unless `examples` is set.

    A base's examples are always left out: they describe the base, not its variant.
    """
    links: Links = {}

    def follow(reference: str, span: Span | None) -> nodes.File:
        found = links[span.source if span else None, reference] = resolve(reference, span)
        return found

    def wanted(example: nodes.Example) -> bool:
        source = example.span.source
        return source not in linked.inherited and (examples or not source.bundled)

    with compiling(limits, root.source):
        linked = link(root, overlays, follow, limits)
        checker = Checker(linked, limits)
        checker.check(wanted)
    if checker.diagnostics:
        raise RulesError(*checker.diagnostics)
    return Rules(checker.game, limits, root, tuple(overlays), links, linked)
