"""What one player can have worked out about the hidden cards.

Each card lies in a slot, and the player knows a mask of the cards that could be in that
slot. In a zone without order the slots are a bag: which true card has which means nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from operator import or_
from typing import Any

from attrs import Factory, define, evolve, frozen

from chimera_rules.compiler import program as p
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine.action import Action
from chimera_rules.engine.events import events
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.recorder import Recorder
from chimera_rules.engine.resampling.inference import infer
from chimera_rules.engine.sight import Eyes
from chimera_rules.engine.state import Cards, State, cards_of

_MOST_SECRETS = 32


@define(eq=False)
class Secret:
    """The run between two decisions, in which variables that the player cannot see were set.

    `before` is the state that `move` was made in; with no move, the state before the game.
    """

    before: State
    move: Action | None
    addresses: frozenset[int] = frozenset()
    shuffles: list[Cards] = Factory(list)
    # What the player saw of it, if chance or a secret move may have had a part.
    seen: list[str] | None = None


@frozen(eq=False)
class Belief:
    player: int | None
    slots: tuple[int, ...]
    secrets: tuple[Secret, ...]
    # For each card of the game that was resampled, the card that took its place.
    names: Sequence[int]


class Knowledge(Recorder):
    def __init__(self, machine: Machine, eyes: Eyes) -> None:
        super().__init__(machine.runtime)
        self.machine = machine
        self.eyes = eyes
        self.slots = [1 << card for card in range(len(self._program.cards))]
        self.secrets: list[Secret] = []
        self._run: Secret | None = None
        self._first_record = 0
        self._state: State = []
        self._moving = 0
        # The audience of each card that the move names.
        self._named: dict[int, int] = {}
        # A move's consequences wait until it is known whether the player saw the move.
        self._consequences: list[Callable[[], None]] = []

    def adopt(self, belief: Belief, public: Callable[[], Sequence[int]]) -> None:
        """Any other player than the belief's starts from what a spectator knew."""
        if belief.player == self.eyes.viewer:
            self.slots, self.secrets = list(belief.slots), list(belief.secrets)
            return
        self.slots = list(public())
        self._look(self._state)

    def restart(self, state: State) -> None:
        """With no history, a hidden card could be any other of the same owner."""
        super().restart(state)
        self._state = state
        self._run, self.secrets, self._consequences = None, [], []
        self.slots = [1 << card for card in range(len(self.slots))]
        hidden = cards_of(self._sight.unseen(state, self.eyes.among))
        for owner in {self._program.cards[card].owner for card in hidden}:
            self._mix(card for card in hidden if self._program.cards[card].owner == owner)

    def starting(self, state: State) -> None:
        super().starting(state)
        self._state, self._run = state, Secret(state.copy(), None)

    def acting(self, state: State, move: Action) -> None:
        self._run, self._first_record = Secret(state.copy(), move), len(self.records)
        super().acting(state, move)
        self._named = self._open

    def stopped(self, state: State) -> None:
        super().stopped(state)
        run, self._run = self._run, None
        if run and run.move and self._saw_all_of(run.move):
            self._learn_from(run.before, run.move)
        for consequence in self._consequences:
            consequence()
        self._consequences = []
        self._look(state)
        if run and run.addresses:
            self._keep(run, state)
        if self.secrets:
            places = self._program.places
            self._forget(lambda at: self.eyes.among(self._sight.audience(state, places[at])))

    def _look(self, state: State) -> None:
        unseen = self._sight.unseen(state, self.eyes.among)
        for zone in self._sight.zones:
            for card in cards_of(state[zone.address] & ~unseen):
                self._reveal(card, zone.address, state[zone.address])

    def _saw_all_of(self, move: Action) -> bool:
        action = self._program.shapes[move._kind].action
        return bool(action and not action.secret) and all(
            map(self.eyes.among, self._named.values())
        )

    def _learn_from(self, state: State, move: Action) -> None:
        named = sum(1 << card for card in self._named)
        for zone in self._sight.zones:
            held = state[zone.address]
            if zone.index != state[p.SEAT] or self.eyes.among(self._sight.audience(state, zone)):
                continue
            known = held & (named | state[p.UP])
            for card in cards_of(known):
                self._reveal(card, zone.address, held)
            others = cards_of(held & ~known)
            possible = reduce(or_, (self.slots[card] for card in others), 0)
            if possible.bit_count() > len(others):
                lacks, has_one_of = infer(self.machine, state, move, zone.address, known, possible)
                for card in others:
                    self.slots[card] &= ~lacks
                if has_one_of and not self._program.is_ordered(zone.address):
                    self._single_out(others, has_one_of)

    def _run_out(self, failure: RulesError) -> None:
        raise failure

    def _add(
        self, kind: str, audience: int, cards: dict[int, int], *data: Any, size: int = 0
    ) -> None:
        super()._add(kind, audience, cards, *data, size=size)
        if not self.eyes.among(audience) or kind not in ("move", "turn", "show", "shuffle"):
            return
        state, later = self._state, self._consequences.append
        if kind == "shuffle":
            later(partial(self._mix, cards_of(state[data[0]])))
        elif kind == "move" and data[1] is not None:
            moved, source = self._runtime.mask(data[0]), data[1]
            seen = [card for card in data[0] if self.eyes.among(cards[card])]
            pool = moved | (state[source] & ~self._moving)
            later(partial(self._moved, seen, moved, source, pool, self._were_up, data[2]))
        elif kind != "move":
            in_place = kind == "turn" or data[2] is None or data[2].kind == "show place"
            for card in data[0]:
                if (zone := self._runtime.location(state, card)) is None:
                    continue
                exact = in_place or not self._program.is_ordered(zone)
                later(
                    partial(self._reveal, card, zone, state[zone])
                    if exact
                    else partial(self._confine, card, state[zone])
                )

    def leaving(self, state: State, bits: int) -> None:
        super().leaving(state, bits)
        self._moving = bits

    def shuffled(self, state: State, zone: int) -> None:
        super().shuffled(state, zone)
        if self._run:
            self._run.shuffles.append(state[zone + self._program.zone_count])

    def _moved(
        self, seen: list[int], moved: int, source: int, pool: int, up: int, target: int
    ) -> None:
        for card in (*seen, *cards_of(pool & up)):
            self._reveal(card, source, pool)
        unseen, pool = moved & ~self._runtime.mask(seen), pool & ~self._runtime.mask(seen) & ~up
        if unseen and not self._program.is_ordered(source):
            if unseen != pool or self._program.is_ordered(target):
                self._mix(cards_of(pool))

    def _mix(self, cards: Iterable[int]) -> None:
        cards = list(cards)
        either = reduce(or_, (self.slots[card] for card in cards), 0)
        for card in cards:
            self.slots[card] = either

    def _single_out(self, holders: Cards, wanted: int) -> int | None:
        """Makes one slot of a bag hold one of the wanted cards, and gives that slot."""
        slots = self.slots
        able = [holder for holder in holders if slots[holder] & wanted]
        if not able:
            return None
        chosen = min(able, key=lambda h: (slots[h] & ~wanted != 0, slots[h].bit_count(), slots[h]))
        if slots[chosen] & ~wanted:
            # If it was really another slot, that one now stands for what this one held.
            either = reduce(or_, (slots[holder] for holder in able))
            for holder in able:
                slots[holder] |= slots[chosen]
            slots[chosen] = either & wanted
        return chosen

    def _reveal(self, card: int, zone: int, pool: int) -> None:
        bit, slots = 1 << card, self.slots
        if slots[card] == bit:
            return
        if not self._program.is_ordered(zone):
            holder = self._single_out(cards_of(pool), bit)
            if holder is not None:
                slots[holder] = slots[card]
        self.slots = [slot & ~bit for slot in slots]
        self.slots[card] = bit

    def _confine(self, card: int, pool: int) -> None:
        """The card is somewhere in the pool."""
        bit = 1 << card
        self.slots = [slot if pool >> n & 1 else slot & ~bit for n, slot in enumerate(self.slots)]

    def setting(self, state: State, address: int, value: Any) -> None:
        super().setting(state, address, value)
        if self._run and not self.eyes.among(
            self._sight.audience(state, self._program.places[address])
        ):
            self._run.addresses |= {address}

    def restored(self, state: State, first: int, count: int) -> None:
        self._forget(range(first, first + count).__contains__)
        if self._run:
            self._run.addresses -= set(range(first, first + count))

    def _forget(self, stale: Callable[[int], bool]) -> None:
        left = [
            (secret, frozenset(a for a in secret.addresses if not stale(a)))
            for secret in self.secrets
        ]
        self.secrets = [
            evolve(secret, addresses=addresses) for secret, addresses in left if addresses
        ]

    def _keep(self, run: Secret, state: State) -> None:
        action = self._program.shapes[run.move._kind].action if run.move else None
        run.before[p.OBSERVER] = None
        if (action and action.secret) or state[p.COUNTER] != run.before[p.COUNTER]:
            run.seen = list(
                map(str, events(self.records[self._first_record :], self.eyes, self._runtime))
            )
        self.secrets = [*self.secrets[1 - _MOST_SECRETS :], run]
