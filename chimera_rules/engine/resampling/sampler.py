"""Deals the hidden cards again, in a way that fits what a player knows."""

from __future__ import annotations

from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from attrs import evolve

from chimera_rules.backends.jobs import Redeal
from chimera_rules.backends.python.runtime.chance import random_words
from chimera_rules.backends.python.state import State
from chimera_rules.compiler.ir import program as p
from chimera_rules.diagnostics import RulesError, error
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.resampling.belief import Belief
from chimera_rules.engine.resampling.budget import Budget
from chimera_rules.engine.resampling.dealing import Dealer
from chimera_rules.engine.resampling.relabel import Relabeller
from chimera_rules.engine.resampling.secrets import redraw
from chimera_rules.engine.views.evaluator import SafeEvaluator
from chimera_rules.engine.views.viewpoint import Viewpoint

_TRIES = 50


class _Bag(NamedTuple):
    """A zone without order, whose hidden cards differ in their variables or in what names them.

    Those that the player knows stay the `same`. The `others` take the new cards at random.
    """

    place: slice
    same: list[int]
    others: list[int]
    differ: bool


class Sampler:
    """A sample depends on the seed and on what the player knows, never on the true cards."""

    def __init__(self, machine: Machine, state: State, belief: Belief, pov: Viewpoint) -> None:
        """The machine is one that logs."""
        self._machine = machine
        self._state = state
        self.pov = pov
        self.belief = belief
        self._slots = belief.slots
        self.relabeller = Relabeller(machine)
        self._hidden = SafeEvaluator(machine.runtime.sight).unseen(state, pov.among)
        self._work_a_deal = self.relabeller.work(state) + 4 * self._hidden.bit_count()
        # The true card in each hidden slot, and what could be there instead.
        self._holders: list[int] = []
        self._masks: list[int] = []
        self._known: list[int] = []
        # In case what was inferred fits no deal: just the backs, and the cards that are known.
        self._loose: list[int] = []
        self._bags: list[_Bag] = []
        for zone in machine.runtime.sight.zones:
            if state[zone.address] & self._hidden:
                self._add_zone(zone.address)
        self._dealers = Dealer.of(self._masks), Dealer.of(self._loose)

    def redeal(self) -> Redeal | None:
        """What a native search needs to make its own unchecked samples, if it can."""
        if self.belief.secrets:
            return None
        cards = self._hidden, self._holders, self._dealers, self._bags
        return Redeal(self._state, *cards, self.relabeller.pointers)

    def _add_zone(self, zone: int) -> None:
        program, runtime = self._machine.program, self._machine.runtime
        cards = [card for card in runtime.contents(self._state, zone) if self._hidden >> card & 1]
        known = [self._slots[card] for card in cards]
        backs = [runtime.same_back[card] & self._hidden for card in cards]
        if not program.is_ordered(zone):
            known.sort()
            backs = _paired(known, sorted(backs))
            self._add_bag(cards, known)
            cards = _in_own_slots(cards, known)
        self._holders += cards
        self._known += known
        for slot, back in zip(known, backs, strict=True):
            self._masks.append(slot & back)
            self._loose.append(slot if slot & back == slot and slot.bit_count() == 1 else back)

    def _add_bag(self, cards: list[int], known: list[int]) -> None:
        marks = self.relabeller.marks(self._state, cards)
        if len(set(marks.values())) > 1:
            others = sorted(
                (card for card in cards if 1 << card not in known), key=marks.__getitem__
            )
            place = slice(len(self._holders), len(self._holders) + len(cards))
            same, differ = set(cards).difference(others), len({marks[x] for x in others}) > 1
            self._bags.append(_Bag(place, sorted(same), others, differ))

    def _showing(self, state: State, budget: Budget) -> list[Any]:
        """What the player is shown that the rules work out, and so might depend on hidden cards."""
        sight = SafeEvaluator(self._machine.runtime.sight)
        given, shown = sight.left, list[Any]([sight.unseen(state, self.pov.among)])
        if state[p.ACTOR] == self.pov.viewer:
            shown.append(state[p.LEGAL])
        shown += sight.displays(state, self.pov, self._hidden)
        budget.left -= given - sight.left
        return shown

    def _breaking(self, state: State, budget: Budget) -> set[object]:
        sight = SafeEvaluator(self._machine.runtime.sight)
        given, invariants = sight.left, self._machine.program.game.invariants
        broken: set[object] = {each for each in invariants if not sight.read(state, each, 0)}
        budget.left -= given - sight.left
        return broken

    @cached_property
    def _truth(self) -> tuple[list[Any], set[object]]:
        budget = Budget(self._machine.program.limits)
        return self._showing(self._state, budget), self._breaking(self._state, budget)

    def suppose(self, key: bytes, budget: Budget) -> tuple[State, Belief]:
        """A deal that fits what the player knows of the cards, whatever the rules make of it."""
        return self._suppose(self._machine.fresh(key), budget)

    def sample(self, key: bytes, *, checked: bool) -> tuple[State, Belief]:
        limits, fallback = self._machine.program.limits, None
        dice, budget = self._machine.fresh(key + b"resample"), Budget(limits)
        for _ in takewhile(lambda _: budget, range(_TRIES)):
            try:
                state, belief = self._suppose(dice, budget)
            except RulesError:
                continue
            stuck = state[p.FRAME] and not state[p.LEGAL]
            if checked and (stuck or self._showing(state, budget) != self._truth[0]):
                continue
            state[p.SEED], state[p.COUNTER] = key + b"future", 0
            fallback = state, belief
            # Every player knows the invariants, so a deal that breaks one is not believable.
            if not checked or self._breaking(state, budget) <= self._truth[1]:
                break
        if fallback:
            return fallback
        if not budget:
            raise limits.exceeded("log_work", None, "Finding another deal takes too long")
        title = "No other deal looks the same to this player."
        hint = (
            "A rule or a display lets hidden cards show through; 'chimera-rules verify' finds it."
        )
        raise error("leak", title, None, hint)

    def _suppose(self, dice: State, budget: Budget) -> tuple[State, Belief]:
        budget.left -= self._work_a_deal
        strict, loose = self._dealers
        dealt = strict.deal(self._hidden, dice) or loose.deal(self._hidden, dice) or []
        names, slots = list(range(len(self._slots))), list(self._slots)
        for card, known in zip(dealt, self._known, strict=True):
            slots[card] = known
        for holder, card in zip(self._holders, dealt, strict=True):
            names[holder] = card
        for place, same, others, differ in self._bags:
            new = [card for card in dealt[place] if card not in same]
            if differ:
                new = [
                    card for _, card in sorted(zip(random_words(dice, len(new)), new, strict=True))
                ]
            for holder, card in (*zip(same, same, strict=True), *zip(others, new, strict=False)):
                names[holder] = card
        state = self.relabeller.state(self._state, names)
        machine, secrets = self._machine, self.belief.secrets
        secrets = redraw(secrets, names, state, dice, self.relabeller, machine, self.pov, budget)
        state[p.LEGAL] = budget.pay(machine.offer, state)
        return state, evolve(self.belief, slots=tuple(slots), secrets=secrets, names=names)


def _in_own_slots(cards: list[int], slots: list[int]) -> list[int]:
    """The cards of a bag, in an order that lets each known one keep its name."""
    own = {slots.index(1 << card): card for card in cards if 1 << card in slots}
    others = (card for card in cards if card not in own.values())
    return [own[place] if place in own else next(others) for place in range(len(slots))]


def _paired(slots: list[int], backs: list[int]) -> list[int]:
    """Gives each slot of a bag one of the backs on show, the choosiest slots first."""
    if len(set(backs)) == 1:
        return backs
    kinds, paired = set(backs), [0] * len(slots)
    for place in sorted(range(len(slots)), key=lambda n: sum(bool(slots[n] & b) for b in kinds)):
        paired[place] = next((back for back in backs if back & slots[place]), backs[0])
        backs.remove(paired[place])
    return paired
