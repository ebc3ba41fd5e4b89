"""Gives each move on offer its odds. backends/native/runtime/network.c agrees with it exactly.

The rows for the position add up to one layer of units, which sets a bias and a gate. A move's
rows are added to the bias, cut off below at 0, and weighed by the gate. That is the move's logit.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import accumulate
from operator import mul
from struct import Struct
from typing import Any, NamedTuple

from chimera_rules.analysis.policy.layout import Layout
from chimera_rules.analysis.policy.planner import plan
from chimera_rules.analysis.policy.senses import Senses
from chimera_rules.analysis.policy.weights import Weights
from chimera_rules.compiler.ir import program as p
from chimera_rules.engine import inspect
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.inspect import Dice, Machine, State, plans

# The logit that makes a move e times as likely.
NAT = plans.UNIT**2
_MOST_MOVES = 2000
_LEVELS, _LOGIT_A_LEVEL = 192, NAT // 16
# Each level is a sixteenth lower in the logarithm.
_ODDS = [
    odds >> 16
    for odds in accumulate(range(_LEVELS - 1), lambda x, _: x * 61565 >> 16, initial=1 << 35)
] + [0]
# The share of a player's moves that a resample need not explain.
_SLIPS = 0.125

# A row is one long number with 64 bits for each weight, so that Python adds it in one step.
_ROW = Struct(f"<{plans.WIDTH}q")
_SIGNS = int.from_bytes(_ROW.pack(*[-1 << 63] * plans.WIDTH), "little")


def _packed(row: Sequence[int]) -> int:
    return (int.from_bytes(_ROW.pack(*row), "little") ^ _SIGNS) - _SIGNS


def _unpacked(row: int) -> tuple[int, ...]:
    return _ROW.unpack(((row + _SIGNS) ^ _SIGNS).to_bytes(_ROW.size, "little"))


def _positive(row: int) -> list[int]:
    return [number if number > 0 else 0 for number in _unpacked(row)]


def odds_of(logits: Sequence[int]) -> list[int]:
    best = max(logits)
    return [_ODDS[min((best - logit) // _LOGIT_A_LEVEL, _LEVELS)] for logit in logits]


class Thought(NamedTuple):
    """`outlook` is what the rest of the deal should be worth to the seat, if it had a choice."""

    logits: Sequence[int] = ()
    outlook: float | None = None


class Policy:
    """Some weights, laid out for one program."""

    def __init__(self, machine: Machine, weights: Weights) -> None:
        self._machine, self._layout = machine, Layout()
        self.plan = plan(machine, self._layout, weights.remembered, weights.rows.__contains__)
        self._given = weights.laid_out(self._layout)
        self._row = cache(lambda row: _packed(self._given[row]) if row in self._given else 0)

    @cached_property
    def rows(self) -> plans.Rows:
        """For the native back end."""
        return plans.Rows(self._layout.size, self._given)

    def heard(self, seat: int, shape: int, values: Sequence[Any] | None) -> list[plans.Heard]:
        """What is recalled of a move, if anything."""
        form, action = self.plan.forms[shape], self._machine.program.shapes[shape].action
        shown = values if values and not (action and action.secret) else ()
        padded = (*shown, *[None] * plans.MOST_SLOTS)[: plans.MOST_SLOTS]
        return [plans.Heard(seat, shape, padded)] if form and form.heard else []

    def is_call(self, move: Action) -> bool:
        """Whether it names no card, as a bid does, and so is heard."""
        form = self.plan.forms[inspect.numbered(move)[0]]
        return bool(form and form.heard)

    def after(self, trail: plans.Trail, state: State, move: Action) -> plans.Trail:
        """The trail once this move has been made in this state."""
        seat, _ = inspect.made_by(state, move)
        if seat is None:
            return trail
        shape, values = inspect.numbered(move)
        heard = [*trail.heard, *self.heard(seat, shape, values)][-plans.MOST_HEARD :]
        return plans.Trail(trail.moves + 1, heard)

    def options(self, legal: Sequence[Action]) -> Sequence[Action]:
        """The moves to choose among. There are none if it has not learnt a usual one."""
        forms, shapes = self.plan.forms, self._machine.program.shapes
        unknown = [shapes[kind].action for kind in inspect.kinds(legal) if not forms[kind]]
        if not all(action and action.rare for action in unknown):
            return ()
        return self.known(legal)

    def known(self, legal: Sequence[Action]) -> Sequence[Action]:
        """The moves that it has learnt, unless they are too many."""
        forms = self.plan.forms
        own = inspect.only(legal, lambda move: bool(forms[inspect.numbered(move)[0]]))
        found = inspect.landmarks(own) if inspect.listed(own) <= _MOST_MOVES else ()
        return found if len(found) <= _MOST_MOVES else ()

    def _sum(self, rows: Iterable[int]) -> int:
        return sum(map(self._row, rows))

    def _mixed(self, hidden: Sequence[int], first: int) -> int:
        total = sum(map(mul, hidden, map(self._row, range(first, first + plans.WIDTH))))
        rounded = [round(number / plans.UNIT) for number in _unpacked(total)]
        return _packed(rounded) + self._row(first + plans.WIDTH)

    def think(self, state: State, trail: plans.Trail, options: Sequence[Action]) -> Thought:
        if len(options) < 2:
            return Thought([0] * len(options), None)
        senses, moves = Senses(self.plan, self._machine, state, trail), []
        shared: dict[tuple[Any, ...], int] = {}
        last, place = None, 0
        for shape, values in map(inspect.numbered, options):
            last, place = shape, place + 1 if shape == last else 0
            moves.append(self._move(senses, shape, values, place, shared))
        first = self.plan.forms[inspect.numbered(options[0])[0]]
        assert first is not None
        hidden = _positive(self._sum(senses.position(first)))
        bias, gate = self._mixed(hidden, plans.BIAS), _unpacked(self._mixed(hidden, plans.GATE))
        logits = [sum(map(mul, gate, _positive(bias + move))) for move in moves]
        return Thought(logits, sum(map(mul, hidden, _unpacked(self._row(plans.WORTH)))) / NAT)

    def _move(
        self,
        senses: Senses,
        shape: int,
        values: Sequence[Any],
        place: int,
        shared: dict[tuple[Any, ...], int],
    ) -> int:
        form = self.plan.forms[shape]
        assert form is not None
        rows = [form.row, *(senses.row_on(scale, values[slot]) for slot, scale in form.values)]
        rows += [senses.row_on(form.places, place)] if form.places else []
        total = 0
        for argument in form.cards:
            cards, more = senses.cards(argument, values[argument.slot])
            rows += more
            for card in cards:
                if (key := (shape, argument.slot, card, None)) not in shared:
                    shared[key] = self._sum(senses.card(argument, card))
                total += shared[key]
        for word in form.words:
            value, whose = values[word.slot], None if word.whose is None else values[word.whose]
            if value is not None:
                if (key := (shape, word.slot, value, whose)) not in shared:
                    shared[key] = self._sum(senses.word(word, value, whose))
                total += shared[key]
        return total + self._sum(rows)

    def move(self, state: State, trail: plans.Trail, dice: Dice) -> tuple[Action, Thought]:
        """One drawn by its odds. Where it has none, a random one."""
        legal = state[p.LEGAL]
        if state[p.ACTOR] == p.CHANCE or not (options := self.options(legal)):
            return dice.move(legal), Thought()
        if len(options) == 1:
            return options[0], Thought()
        thought = self.think(state, trail, options)
        ends = [*accumulate(odds_of(thought.logits))]
        return options[bisect(ends, dice.below(ends[-1]))], thought

    def likelihood(self, clue: plans.Clue) -> float:
        """How likely its move is in its state."""
        if not (options := self.options(clue.state[p.LEGAL])):
            return 1.0
        odds = odds_of(self.think(clue.state, clue.trail, options).logits)
        wanted = self._likeness(clue.shape, clue.values)
        alike = (self._likeness(*inspect.numbered(move)) == wanted for move in options)
        return (1 - _SLIPS) * sum(map(mul, odds, alike)) / sum(odds) + _SLIPS / len(options)

    def _likeness(self, shape: int, values: Sequence[Any]) -> list[object]:
        """The same for moves that differ only in which copies of some cards they name."""
        cards, slots = self._machine.program.cards, self._machine.program.shapes[shape].slots
        found: list[object] = [shape]
        for value, slot in zip(values, slots, strict=True):
            if value is not None and (slot.size or slot.type.kind == "card"):
                value = sorted(cards[card].first for card in (value if slot.size else [value]))
            found.append(value)
        return found
