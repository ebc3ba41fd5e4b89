"""Deals the hidden cards again, in a way that fits what a player knows."""

from __future__ import annotations

from typing import Any, NamedTuple

from chimera_rules.compiler import program as p
from chimera_rules.diagnostics import RulesError, error
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.onlooker import Onlooker
from chimera_rules.engine.resampling.dealing import deal
from chimera_rules.engine.resampling.knowledge import Belief, Knowledge
from chimera_rules.engine.resampling.relabel import Relabeller
from chimera_rules.engine.resampling.secrets import redraw
from chimera_rules.engine.runtime.chance import random_words
from chimera_rules.engine.state import State, cards_of

_TRIES = 50


class _Bag(NamedTuple):
    """A zone without order, whose hidden cards differ in their variables or in what names them.

    Those that the player knows stay themselves. The `others` take the new cards at random.
    """

    place: slice
    others: list[int]
    differ: bool


class Sampler:
    """A sample depends on the seed and on what the player knows, never on the true cards."""

    def __init__(
        self, machine: Machine, state: State, knowledge: Knowledge, *, checked: bool
    ) -> None:
        self._machine = machine
        self._state = state
        self._watcher = knowledge.machine
        self._eyes = eyes = knowledge.eyes
        self._checked = checked
        self._slots = tuple(knowledge.slots)
        self._secrets = tuple(knowledge.secrets)
        self._relabeller = Relabeller(machine)
        self._sight = Onlooker(machine.runtime.sight)
        self._hidden = self._sight.unseen(state, eyes.among)
        # The true card in each hidden slot, and what could be there instead.
        self._holders: list[int] = []
        self._masks: list[int] = []
        self._known: list[int] = []
        self._backs: list[int] = []
        self._bags: list[_Bag] = []
        for zone in machine.runtime.sight.zones:
            if state[zone.address] & self._hidden:
                self._add_zone(zone.address)
        self._shown = self._showing(state) if checked else None
        self._broken = self._breaking(state) if checked else set()

    def _add_zone(self, zone: int) -> None:
        program, runtime = self._machine.program, self._machine.runtime
        cards = [card for card in runtime.contents(self._state, zone) if self._hidden >> card & 1]
        known = [self._slots[card] for card in cards]
        backs = [runtime.same_back[card] & self._hidden for card in cards]
        if not program.is_ordered(zone):
            known.sort()
            backs = _paired(known, sorted(backs))
            self._add_bag(cards, known)
        self._holders += cards
        self._known += known
        self._backs += backs
        self._masks += [slot & back for slot, back in zip(known, backs, strict=True)]

    def _add_bag(self, cards: list[int], known: list[int]) -> None:
        marks = {card: self._relabeller.marks(self._state, card) for card in cards}
        if len(set(marks.values())) > 1:
            others = sorted(
                (card for card in cards if 1 << card not in known), key=marks.__getitem__
            )
            place = slice(len(self._holders), len(self._holders) + len(cards))
            self._bags.append(_Bag(place, others, len({marks[card] for card in others}) > 1))

    def _showing(self, state: State) -> list[Any]:
        """What the player is shown that the rules work out, and so might depend on hidden cards."""
        program = self._machine.program
        shown: list[Any] = [self._sight.unseen(state, self._eyes.among)]
        if state[p.ACTOR] == self._eyes.viewer:
            shown.append(state[p.LEGAL])
        for display in program.game.displays:
            seen = cards_of((1 << len(program.cards)) - 1 & ~self._hidden)
            subjects = {"card": seen, "seat": range(program.seats)}.get(display.per or "", [0])
            shown += [self._sight.read(state, display, subject) for subject in subjects]
        return shown

    def _breaking(self, state: State) -> set[object]:
        invariants = self._machine.program.game.invariants
        return {each for each in invariants if not self._sight.read(state, each, 0)}

    def sample(self, key: bytes) -> tuple[State, Belief]:
        dice, fallback = self._machine.fresh(key + b"resample"), None
        for _ in range(_TRIES):
            self._sight = Onlooker(self._machine.runtime.sight)
            dealt = deal(self._masks, self._hidden, dice) or deal(self._backs, self._hidden, dice)
            try:
                state, belief = self._suppose(dealt or [], dice)
                stuck = state[p.FRAME] and not state[p.LEGAL]
                if self._checked and (stuck or self._showing(state) != self._shown):
                    continue
                state[p.SEED], state[p.COUNTER] = key + b"future", 0
                fallback = state, belief
                # Every player knows the invariants, so a deal that breaks one is not believable.
                if not self._checked or self._breaking(state) <= self._broken:
                    break
            except RulesError:
                continue
        if fallback:
            return fallback
        title = "No other deal looks the same to this player."
        hint = (
            "A rule or a display lets hidden cards show through; 'chimera-rules verify' finds it."
        )
        raise error("leak", title, None, hint)

    def _suppose(self, dealt: list[int], dice: State) -> tuple[State, Belief]:
        names, slots = list(range(len(self._slots))), list(self._slots)
        for card, known in zip(dealt, self._known, strict=True):
            slots[card] = known
        for holder, card in zip(self._holders, dealt, strict=True):
            names[holder] = card
        for place, others, differ in self._bags:
            same = set(self._holders[place]).difference(others)
            new = [card for card in dealt[place] if card not in same]
            if differ:
                new = [
                    card for _, card in sorted(zip(random_words(dice, len(new)), new, strict=True))
                ]
            for holder, card in (*zip(same, same, strict=True), *zip(others, new, strict=False)):
                names[holder] = card
        state = self._relabeller.state(self._state, names)
        secrets = (
            redraw(self._secrets, names, state, dice, self._relabeller, self._watcher, self._eyes)
            if self._secrets
            else ()
        )
        state[p.LEGAL] = self._machine.offer(state)
        viewer = self._eyes.viewer
        return state, Belief(
            viewer if isinstance(viewer, int) else None, tuple(slots), secrets, names
        )


def _paired(slots: list[int], backs: list[int]) -> list[int]:
    """Gives each slot of a bag one of the backs on show, the choosiest slots first."""
    if len(set(backs)) == 1:
        return backs
    kinds, paired = set(backs), [0] * len(slots)
    for place in sorted(range(len(slots)), key=lambda n: sum(bool(slots[n] & b) for b in kinds)):
        paired[place] = next((back for back in backs if back & slots[place]), backs[0])
        backs.remove(paired[place])
    return paired
