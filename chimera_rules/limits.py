"""Bounds that keep a stranger's rules file from hanging or exhausting its host."""

from __future__ import annotations

from attrs import Attribute, field, frozen

from chimera_rules.diagnostics import RulesError, Span, error

SMALLEST = -(2**63)
LARGEST = 2**63 - 1


def _positive(_: object, limit: Attribute[int], value: object) -> None:
    if type(value) is not int or value < 1:
        raise error("bad-argument", f"The limit '{limit.name}' must be a whole number above 0.")


@frozen(kw_only=True)
class Limits:
    file_size: int = field(default=1_000_000, validator=_positive)
    files: int = field(default=64, validator=_positive)
    tokens: int = field(default=80_000, validator=_positive)
    line_tokens: int = field(default=2_000, validator=_positive)
    word_length: int = field(default=1_000, validator=_positive)
    nesting: int = field(default=64, validator=_positive)
    extends: int = field(default=16, validator=_positive)
    code_size: int = field(default=400_000, validator=_positive)
    cards: int = field(default=1_000, validator=_positive)
    seats: int = field(default=32, validator=_positive)
    state_size: int = field(default=100_000, validator=_positive)
    list_length: int = field(default=2_000, validator=_positive)
    actions: int = field(default=20_000, validator=_positive)
    id_digits: int = field(default=4_000, validator=_positive)
    call_depth: int = field(default=200, validator=_positive)
    work: int = field(default=500_000, validator=_positive)
    text_length: int = field(default=100_000, validator=_positive)
    view_size: int = field(default=10_000_000, validator=_positive)
    log_work: int = field(default=3_000_000, validator=_positive)
    save_size: int = field(default=4_000_000, validator=_positive)
    replay_work: int = field(default=10_000_000, validator=_positive)

    def exceeded(self, limit: str, span: Span | None, meaning: str | None = None) -> RulesError:
        title = f"{meaning or _MEANINGS[limit]} (the limit '{limit}' is {getattr(self, limit):,})."
        return error("limit", title, span, None if meaning else _ADVICE.get(limit))


_ADVICE = {
    "replay_work": "A program can open it with a Loader that has a higher 'replay_work'.",
    "list_length": (
        "A range is a list too, unless it is all that an action or 'chooses one' picks from. "
        "'subsets of' takes up to ten cards."
    ),
    "actions": "Narrow the list of each argument, or ask for it in parts, with 'chooses'.",
    "work": (
        "Does a loop never end? If a set of cards is being chosen, every subset may be tried: "
        "declare a 'combination', which finds its matches directly. Each rule is tried on every "
        "move that is left, so put cheap rules first, and give a combination a greatest size."
    ),
}
_MEANINGS = {
    "file_size": "This file is too large",
    "files": "This ruleset is made of too many files",
    "tokens": "These rules have too many words",
    "line_tokens": "This line has too many words",
    "word_length": "This word or sentence is too long",
    "nesting": "This is nested too deeply",
    "extends": "The chain of 'extends' and 'use' is too long",
    "code_size": "These rules are too large to compile",
    "cards": "There are too many cards",
    "seats": "There are too many seats",
    "state_size": "The zones and variables take too much room",
    "list_length": "This list is too long",
    "actions": "There are too many moves to choose from",
    "id_digits": "There are too many different moves to give each a number",
    "call_depth": "Steps, triggers or definitions set each other off without end",
    "work": "The rules ran too long without reaching a decision",
    "text_length": "This is too long to write out",
    "view_size": "The table is too large to show",
    "log_work": "This game has too long a history to follow",
    "save_size": "This save is too large",
    "replay_work": "This save takes too long to replay",
}
