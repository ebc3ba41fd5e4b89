"""Exchanges cards throughout a state."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Sequence
from typing import Any

from chimera_rules.backends.python.state import State, cards_of
from chimera_rules.compiler import tree as t
from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.compiler.ir import program as p
from chimera_rules.compiler.ir.nodes import card_tag
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.machine import Machine

Names = Sequence[int]


def _renamed(value: Any, tag: str | None, names: Names) -> Any:
    if tag is None or value is None:
        return value
    if tag == "one":
        return names[value]
    if tag == "mask":
        return sum([1 << names[card] for card in cards_of(value)])
    if tag == "sets":
        return tuple([_renamed(cards, "many", names) for cards in value])
    return tuple([None if card is None else names[card] for card in value])


def _named(value: Any, tag: str) -> Sequence[Any]:
    if value is None:
        return ()
    if tag == "sets":
        return [card for cards in value for card in cards]
    return (value,) if tag == "one" else cards_of(value) if tag == "mask" else value


class Relabeller:
    """`names` gives, for each card, the card that takes its place."""

    def __init__(self, machine: Machine) -> None:
        self._program = program = machine.program
        self._points = machine.compiled.points
        self._zones = [zone.address for zone in machine.runtime.sight.zones]
        self._carried = [program.addresses[v] for v in program.game.variables if v.per == "card"]
        self.pointers = [
            (address, tag)
            for address, place in program.places.items()
            if isinstance(place.holder, t.Variable) and (tag := card_tag(place.holder.type))
        ]

    def state(self, old: State, names: Names) -> State:
        state, count = old.copy(), self._program.zone_count
        moved = [card for card, name in enumerate(names) if card != name]
        bits = sum([1 << card for card in moved])
        for address in (*self._zones, p.UP, p.UNSETTLED):
            if old[address] & bits:
                state[address] = old[address] & ~bits | _renamed(old[address] & bits, "mask", names)
                if self._program.is_zone(address):
                    state[address + count] = _renamed(old[address + count], "many", names)
        for base in self._carried:
            for card in moved:
                state[base + names[card]] = old[base + card]
        for address, tag in self.pointers:
            state[address] = _renamed(state[address], tag, names)
        state[p.FRAME] = self._frame(old[p.FRAME], names)
        return state

    def _frame(self, frame: Any, names: Names) -> Any:
        if not frame or not frame[0]:
            return frame
        saved = zip(frame[2:], self._points[frame[0]].saved, strict=True)
        values = [_renamed(v, e.cards if isinstance(e, ir.Var) else None, names) for v, e in saved]
        return (frame[0], self._frame(frame[1], names), *values)

    def _held(self, state: State) -> list[tuple[Any, str]]:
        """Each value that can name cards, in a variable or in a step that is under way."""
        held = [(state[address], tag) for address, tag in self.pointers]
        frame = state[p.FRAME]
        while frame and frame[0]:
            saved = zip(frame[2:], self._points[frame[0]].saved, strict=True)
            held += [(value, e.cards) for value, e in saved if isinstance(e, ir.Var) and e.cards]
            frame = frame[1]
        return held

    def work(self, state: State) -> int:
        """What it costs to go through all that the state says of cards."""
        held = self._held(state)
        lists = sum([len(value) for value, tag in held if tag == "many" and value])
        return len(held) + lists + len(self._carried) * len(self._program.cards) // 4 >> 1

    def marks(self, state: State, cards: Sequence[int]) -> dict[int, str]:
        """What the state says of each of these cards in particular, as a key to sort by."""
        named: dict[int, list[int]] = {card: [] for card in cards}
        for number, (value, tag) in enumerate(self._held(state)):
            for card in named.keys() & _named(value, tag):
                named[card].append(number)
        return {c: repr((named[c], [state[base + c] for base in self._carried])) for c in cards}

    def newly_marked(self, before: State, after: State) -> int:
        """The cards that are named more often than before, or whose own variables have changed."""
        was, now = ([c for held in self._held(s) for c in _named(*held)] for s in (before, after))
        cards = set() if was == now else set(Counter(now) - Counter(was))
        count = len(self._program.cards)
        for base in self._carried:
            if before[base : base + count] != after[base : base + count]:
                cards.update(n for n in range(count) if before[base + n] != after[base + n])
        return sum([1 << card for card in cards if card is not None])

    def move(self, move: Action, names: Names) -> Action:
        """Good for running the rules with; its text is not brought up to date."""
        slots, other = self._program.shapes[move._kind].slots, copy.copy(move)
        pairs = zip(move._values, slots, strict=True)
        other._values = tuple(_renamed(value, card_tag(slot.type), names) for value, slot in pairs)
        return other

    def address(self, address: int, names: Names) -> int:
        place = self._program.places[address]
        if place.holder.per == "card" and place.index is not None:
            return address - place.index + names[place.index]
        return address
