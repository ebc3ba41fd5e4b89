"""Keeps one player's observation up to date, by going over only what has changed."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from itertools import compress, count, zip_longest
from operator import is_not
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chimera_rules.adapters.features import LIST_ITEMS, Entries, Features, Part
from chimera_rules.compiler.ir import program as p
from chimera_rules.compiler.types import Type
from chimera_rules.engine import inspect
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.engine.inspect import EVERYONE, SafeEvaluator, State, Viewpoint, cards_of

# The arguments of `Features.card` that follow the card.
Row = tuple[Any, ...]

_NOTHING: tuple[Part | None, Entries] = None, ()
_MOST_PROMPTS = 1_000


def _names_cards(type_: Type) -> bool:
    return (type_.item or type_).kind == "card"


class Watcher:
    """It shows what the player's view shows, of any position of the ruleset, in any order.

    The array has `spare` places at its end, which stay 0.
    """

    def __init__(self, features: Features, player: int, spare: int) -> None:
        self._features, self._player, self._spare = features, player, spare
        self._program = program = features.program
        self._pov = pov = Viewpoint(player, program)
        self._array = np.zeros(len(features.names) + spare, np.float32)
        self._places: Any = self._array.data
        self._parts: dict[Hashable, tuple[Part | None, Entries]] = {}
        self._prompts: dict[tuple[Any, ...], str | None] = {}
        # The last state that was looked at, and the cards that were hidden in it.
        self._state: State = []
        self._unseen = 0
        # What is steady looks the same until its own slot of the state changes.
        variables = {
            place: _names_cards(type_)
            for place, type_ in features.variables.items()
            if place.sight is None or pov.among(place.sight)
        }
        self._unsteady = {x: cards for x, cards in variables.items() if cards or x.sight is None}
        self._steady = {x.address for x in variables.keys() - self._unsteady}
        # With each display goes the set of slots that it read when it was last worked out.
        self._displays = [
            (name, shown, seat, _names_cards(shown.value.type), set[int]())
            for (shown, seat), name in features.displays.items()
            if (shown.value.type.item or shown.value.type).kind != "text"
        ]
        self._carried, self._marks = (
            [
                [program.places[program.addresses[variable] + card] for variable in some]
                for card in range(len(program.cards))
            ]
            for some in (features.carried, features.marks)
        )
        self._bearers = {x.address: n for n, places in enumerate(self._carried) for x in places}
        self._carry_cards = any(_names_cards(variable.type) for variable in features.carried)
        self._cards_are_steady = not (features.traits or self._carry_cards) and all(
            program.places[address].sight is not None for address in self._bearers
        )
        self._copies: dict[int, list[int]] = {}
        for card in features.cards:
            self._copies.setdefault(program.cards[card].first, []).append(card)
        self._has_copies = len(self._copies) < len(features.cards)

    def __reduce__(self) -> tuple[Any, ...]:
        return Watcher, (self._features, self._player, self._spare)

    def look(self, game: Game) -> NDArray[np.float32]:
        """A new array."""
        state, runtime, put = inspect.state(game), inspect.machine(game).runtime, self._put
        self._game, self._sight = game, SafeEvaluator(runtime.sight)
        unseen, actor = self._sight.unseen(state, self._pov.among), state[p.ACTOR]
        actor = None if actor == CHANCE else actor
        put("table", ("table", self._player, actor, state[p.SEAT], state[p.OVER]))
        put("scores", ("scores", runtime.scores(state)))
        put("prompt", ("prompt", self._prompt(state) if actor == self._player else None))
        old = self._state
        slots = list(compress(count(), map(is_not, state, old))) if old else self._steady
        self._look_at_cards(state, self._catch_up(state, slots, unseen), unseen)
        for place, cards in self._unsteady.items():
            (value,) = self._values(state, [place])
            put(place.address, ("variable", place.address, value, unseen if cards else 0))
        self._look_at_displays(state, slots, unseen)
        self._state, self._unseen = state.copy(), unseen
        return self._summed() if self._features.have_clashes else self._array.copy()

    def _put(self, slot: Hashable, part: Part | None) -> None:
        """Takes what last filled the slot out of the array, and puts the part in."""
        before, entries = self._parts.get(slot, _NOTHING)
        if part != before:
            places = self._places
            for place, _ in entries:
                places[place] = 0.0
            entries = self._features.entries[part] if part else ()
            for place, value in entries:
                places[place] = value
            self._parts[slot] = part, entries

    def _summed(self) -> NDArray[np.float32]:
        """Where two parts have a name in common, its place holds their sum."""
        array = np.zeros_like(self._array)
        for zone, backs in self._features.hidden.items():
            for place, alike in backs:
                array[place] = (self._state[zone] & self._unseen & alike).bit_count()
        for _, entries in self._parts.values():
            for place, value in entries:
                array[place] += value
        return array

    def _look_at_displays(self, state: State, slots: Collection[int], unseen: int) -> None:
        sight, formulas = None, self._features.formulas
        for name, shown, seat, cards, read in self._displays:
            if cards or not self._state or not read.isdisjoint(slots):
                # Displays have an allowance of their own, as in a view.
                sight, value = sight or SafeEvaluator(self._sight), None
                read.clear()
                seen = not shown.sight or self._pov.among(
                    formulas.value(shown.sight, seat or 0, state, sight, read) or 0
                )
                if seen:
                    value = formulas.value(shown, seat or 0, state, sight, read)
                self._put(name, ("display", shown, seat, value, unseen if cards else 0))

    def _prompt(self, state: State) -> str | None:
        machine = inspect.machine(self._game)
        site = machine.site(state)
        assert site is not None
        types = site.template.types if site.template else ()
        key = site, types and inspect.prompted(state, site)
        if key not in self._prompts or any(map(_names_cards, types)):
            self._prompts = self._prompts if len(self._prompts) < _MOST_PROMPTS else {}
            self._prompts[key] = inspect.prompt(state, machine, self._sight)
        return self._prompts[key]

    def _values(self, state: State, places: list[p.Place]) -> tuple[Any, ...]:
        """None for each variable that is out of sight."""
        values: tuple[Any, ...] = ()
        for x in places:
            seen = x.sight == EVERYONE or self._pov.among(self._sight.audience(state, x))
            values += (state[x.address] if seen else None,)
        return values

    def _catch_up(self, state: State, slots: Collection[int], unseen: int) -> int:
        """Updates the steady variables, and gives the mask of the cards that may look otherwise."""
        old, zones, orders = self._state, self._features.zones, self._program.zone_count
        every = (1 << len(self._program.cards)) - 1
        changed = unseen ^ self._unseen if old and self._cards_are_steady else every
        for address in slots:
            if address in self._steady:
                self._put(address, ("variable", address, state[address], 0))
            elif address in zones or address == p.UP:
                changed |= state[address] ^ old[address]
            elif address in self._bearers:
                changed |= 1 << self._bearers[address]
            elif address - orders in zones:
                # Cards that are added at the end move no others.
                if state[address][: len(old[address])] != old[address]:
                    changed |= state[address - orders]
        if self._has_copies:
            for first in {self._program.cards[card].first for card in cards_of(changed)}:
                changed |= 1 << first | sum([1 << card for card in self._copies.get(first, ())])
        return changed

    def _look_at_cards(self, state: State, changed: int, unseen: int) -> None:
        features, old = self._features, self._state or state
        seen: dict[int, list[Row]] = {}
        for zone in [x for x in features.zones if (state[x] | old[x]) & changed]:
            for place, alike in features.hidden[zone]:
                self._places[place] = (state[zone] & unseen & alike).bit_count()
            if features.marks:
                self._put(zone, self._marked(state, zone, unseen))
            if cards := state[zone] & changed & ~unseen:
                for card, row in self._rows(state, zone, cards, unseen).items():
                    seen.setdefault(self._program.cards[card].first, []).append(row)
        if not self._has_copies:
            for card in cards_of(changed & ~(unseen & self._unseen)):
                self._put(~card, ("card", card, *seen[card][0]) if card in seen else None)
            return
        # Copies take their names in the order in which a view lists them.
        for first in self._copies.keys() & cards_of(changed):
            for card, found in zip_longest(self._copies[first], seen.get(first, ())):
                self._put(~card, ("card", card, *found) if found else None)

    def _marked(self, state: State, zone: int, unseen: int) -> Part | None:
        if not state[zone] & unseen:
            return None
        cards = state[zone + self._program.zone_count]
        if not cards or state[zone] & state[p.UNSETTLED]:
            cards = inspect.arranged(self._game, self._player, zone)
        marks = [
            (position, self._values(state, self._marks[card]))
            for position, card in enumerate(cards[:LIST_ITEMS], 1)
            if unseen >> card & 1
        ]
        return "marked", zone, tuple(marks), unseen if self._carry_cards else 0

    def _rows(self, state: State, zone: int, cards: int, unseen: int) -> dict[int, Row]:
        """For some cards in sight. Copies come in the order in which a view lists them."""
        program, order, rows = self._program, state[zone + self._program.zone_count], {}
        for card in [card for card in order if cards >> card & 1] if order else cards_of(cards):
            values = self._values(state, self._carried[card])
            for trait in self._features.traits.values():
                values += (self._sight.read(state, trait, card),)
            position, up = order.index(card) + 1 if order else 0, state[p.UP] >> card & 1
            rows[card] = zone, position, up, values, unseen if self._carry_cards else 0
        if self._has_copies and not order:
            looks = {(program.cards[card].first, row) for card, row in rows.items()}
            if len(looks) > len(dict(looks)):
                listed = inspect.arranged(self._game, self._player, zone)
                return {card: rows[card] for card in listed if card in rows}
        return rows
