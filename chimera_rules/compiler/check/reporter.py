"""Collects the checker's errors, each mistake once."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice

from attrs import evolve

from chimera_rules.compiler.linked import Linked
from chimera_rules.diagnostics import (
    MOST_ERRORS,
    Diagnostic,
    Label,
    RulesError,
    Source,
    Span,
    closest,
    did_you_mean,
)
from chimera_rules.syntax import nodes as n

RESERVED = frozenset(
    "yes no none this not and or if else for let when must stop cancel tally always before "
    "after on modifier rule".split()
)
_MOST_LABELS = 3
# A game that lacks one of these is told so once, and not wherever it is used.
_REQUIRED = (("value", "players"), ("step", "play_game"))


class Reporter:
    def __init__(self, linked: Linked) -> None:
        self.linked = linked
        self.diagnostics = list(linked.diagnostics)
        # The calls that gave their argument types to the bodies being checked.
        self._uses: list[Span | None] = []

    def report(
        self, code: str, title: str, span: Span, hint: str | None = None, *labels: Label
    ) -> None:
        # A body is checked once for each use, and may be wrong in a different way for each.
        same = (known for known in self.diagnostics if (known.span, known.code) == (span, code))
        if any(code == "type" or known.title == title for known in same):
            return
        if code == "type":
            uses = [use for use in self._uses if use]
            use = next((use for use in reversed(uses) if not use.source.bundled), None)
            if use := use or next(reversed(uses), None):
                labels = (*labels, Label(use, "when used like this"))
        self.diagnostics.append(Diagnostic(code, title, span, hint, labels))
        if len(self.diagnostics) >= MOST_ERRORS:
            raise RulesError

    def unknown(
        self,
        space: str | None,
        name: n.Name,
        title: str,
        others: Iterable[str] = (),
        hint: str | None = None,
    ) -> None:
        word, source = name.word, name.span.source
        if self.linked.is_unread(word) or (space, word) in _REQUIRED:
            return
        if drop := self.linked.dropped.get((space or "value", word, None)):
            title = f"'{word}' is dropped here, but it is still used."
            self.report("unknown-name", title, drop.name.span, None, Label(name.span, "used here"))
            return
        for position, earlier in enumerate(self.diagnostics):
            if earlier.title == title:
                self.diagnostics[position] = _also_at(earlier, name.span)
                return
        known = [*(self.linked.names(space, source) if space else ()), *others]
        meant = None if hint else closest(word, known)
        hint, labels = (
            hint or did_you_mean(word, [meant] if meant else []),
            self._lone_use(meant, source) if meant else (),
        )
        if any(key[:2] == (space, word) for key in self.linked.declarations):
            hint = f"'{word}' is private to another file."
        elif source.bundled and source is not self.linked.root.source:
            hint = f"{source.name} relies on the game to declare it."
            if labels and labels[0].span.source is not source:
                # The mistake is the author's, so the error is in the author's file.
                needed = Label(name.span, "needed here")
                self.report(
                    "unknown-name", title, labels[0].span, f"Should this be '{word}'?", needed
                )
                return
        self.report("unknown-name", title, name.span, hint, *labels)

    def _lone_use(self, word: str, source: Source) -> tuple[Label, ...]:
        """A near miss that nothing else mentions may itself be the misspelling."""
        pattern = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
        found = (
            Span(file.source, *match.span())
            for file in self.linked.files
            for match in pattern.finditer(file.source.text)
        )
        places = list(islice(found, 2))
        if len(places) == 1 and places[0].source in (source, self.linked.root.source):
            return (Label(places[0], "or is this one misspelt?"),)
        return ()

    def refuse_reserved(self, name: n.Name) -> None:
        if name.word in RESERVED:
            title = f"'{name.word}' is a word of the language, so it cannot be a name."
            self.report("reserved", title, name.span, "Choose another name.")


def _also_at(diagnostic: Diagnostic, span: Span) -> Diagnostic:
    """One missing name is one error, however often it is used."""
    places = [diagnostic.span, *(label.span for label in diagnostic.labels)]
    if span in places or len(places) > _MOST_LABELS:
        return diagnostic
    first = diagnostic.span
    if first and first.source is span.source and span.start < first.start:
        diagnostic, span = evolve(diagnostic, span=span), first
    return evolve(diagnostic, labels=(*diagnostic.labels, Label(span, "also used here")))
