"""Option values as users give them and as the rules hold them."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping
from typing import Any, SupportsIndex

from chimera_rules.compiler import tree as t
from chimera_rules.compiler.types import Type
from chimera_rules.diagnostics import did_you_mean, error
from chimera_rules.limits import LARGEST, SMALLEST
from chimera_rules.syntax.text import compose
from chimera_rules.wording import listing

_TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_INVALID = object()


def accept(game: t.Game, given: Mapping[str, object]) -> dict[str, Any]:
    """The given options in the rules' terms. Text is read as the command line writes it."""
    accepted = {}
    for typed, value in given.items():
        name = compose(typed)
        option = game.options.get(name)
        if option is None:
            hint = did_you_mean(name, game.options) or f"It has {listing(game.options, 'and')}."
            raise error("option", f"{game.title} has no option '{name[:80]}'.", None, hint)
        accepted[name] = _read(value, option.type)
        if accepted[name] is _INVALID:
            huge = isinstance(value, int) and not SMALLEST <= value <= LARGEST
            title = f"The option '{name}' cannot be {'so large' if huge else repr(value)[:60]}."
            raise error("option", title, option.span, f"It can be {choices(option.type)}.")
    return accepted


def _read(value: object, type_: Type) -> object:
    if isinstance(value, str):
        word = compose(value.strip())
        if type_.enum:
            for member in type_.enum.members.values():
                if member.name.casefold() == word.casefold():
                    return member.value
        if re.fullmatch(r"-?[0-9]{1,19}", word):
            value = int(word)
        else:
            value = {**_TRUTHS, "none": None}.get(word.lower(), _INVALID)
    if value is None:
        return None if type_.optional else _INVALID
    if isinstance(value, bool):
        return value if type_.kind == "bool" else _INVALID
    if not isinstance(value, SupportsIndex) or not type_.numeric:
        return _INVALID
    try:
        value = operator.index(value)
    except TypeError:  # An array claims to be a whole number, and then is not.
        return _INVALID
    low, high = type_.bounds or (SMALLEST, LARGEST)
    fits = value in type_.enum.members if type_.enum else low <= value <= high
    return value if fits else _INVALID


def choices(type_: Type) -> str:
    if type_.enum:
        words = [member.name for member in type_.enum.members.values()]
    elif type_.bounds:
        low, high = type_.bounds
        words = [str(low) if low == high else f"{low} to {high}"]
    else:
        words = ["yes", "no"] if type_.kind == "bool" else ["any whole number"]
    return listing(words + ["none"] * type_.optional)


def written(value: object) -> str:
    """A plain value as a rules file or a command line spells it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def plain(value: Any, type_: Type) -> Any:
    """An option's value as a user would give it."""
    return type_.enum.members[value].name if type_.enum and value is not None else value
