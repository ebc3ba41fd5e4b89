"""Spells any move from a small vocabulary, for rulesets with too many moves to number."""

from __future__ import annotations

from collections import Counter
from typing import Any

from chimera_rules.adapters.features import next_copy
from chimera_rules.engine import inspect
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import Ruleset
from chimera_rules.engine.inspect import HIDDEN

# Ends a set of cards or a number.
END = "."


def vocabulary(rules: Ruleset) -> list[str]:
    program, copies = inspect.program(rules), Counter[str]()
    words = [shape.name for shape in program.shapes]
    words += [next_copy(card.design.name, copies) for card in program.cards]
    for slot in (slot for shape in program.shapes for slot in shape.slots):
        type_ = slot.type.item or slot.type
        if type_.kind == "card" and slot.hidden:
            words += [f"{HIDDEN}/{n + 1}" for n in range(len(program.cards))]
        elif type_.kind == "zone":
            words += [str(x) for x in program.places.values() if program.is_zone(x.address)]
        elif type_.enum and not type_.enum.numeric:
            words += [member.name for member in type_.enum.members.values()]
    return list(dict.fromkeys([*words, "yes", "no", "none", *"-0123456789", END]))


def spelt(action: Action) -> list[str]:
    """No move's spelling is the start of another's."""
    return [action.name, *(word for argument in action.args for word in _words(argument))]


def _words(argument: Any) -> list[str]:
    if argument is None:
        return ["none"]
    if isinstance(argument, bool):
        return ["yes" if argument else "no"]
    if isinstance(argument, str):
        return [argument]
    return [*(str(argument) if isinstance(argument, int) else argument), END]


def following(numbers: range, start: str) -> list[str]:
    """The pieces that can come next in one of the numbers, after those of `start`."""
    found = [piece for piece in "-0123456789" if _some_begin_with(numbers, start + piece)]
    return found + [END] * (start not in ("", "-") and int(start) in numbers)


def _some_begin_with(numbers: range, start: str) -> bool:
    least, most, digits = numbers[0], numbers[-1], start.removeprefix("-")
    if digits != start:
        least, most = max(-most, 1), -least
    if not digits.isdigit():
        return not digits and least <= most
    if digits[0] == "0":
        return start == "0" and 0 in numbers
    low = high = int(digits)
    while high < least:
        low, high = low * 10, high * 10 + 9
    return low <= most and least <= most
