"""Whether a known card has to go where it went, when cards move out of a player's sight.

The run is played again on other deals that fit what the player knew, and with other outcomes
of each choice that the player did not see. A card is followed unless one of these runs looks
the same to the player and may treat the card differently.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count, takewhile, tee
from random import Random
from typing import Any

from chimera_rules.compiler import program as p
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine.action import Action
from chimera_rules.engine.events import Record, cards_seen, events
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.recorder import Recorder, named_cards
from chimera_rules.engine.resampling.allowance import Allowance
from chimera_rules.engine.resampling.belief import Belief, Run
from chimera_rules.engine.resampling.relabel import Relabeller
from chimera_rules.engine.resampling.sampler import Sampler
from chimera_rules.engine.sight import Eyes
from chimera_rules.engine.state import State

_DEALS = 20
_ANY_CARD = -1


class _Take(Recorder):
    """One playing of the run. It makes the true choices where it can, but for number `varied`."""

    def __init__(self, machine: Machine, truth: Sequence[Any], varied: int, seed: int) -> None:
        super().__init__(machine.runtime)
        self._truth = iter(enumerate(truth))
        self._varied = varied
        self._luck = Random(seed)
        # For each other choice that it made: the records before it, and the cards at stake.
        self.choices: list[tuple[int, int]] = []
        self.marked = 0
        # How many of its first records look to the player like the true ones.
        self.alike = 0

    def choose(self, options: Sequence[Any], at_stake: Callable[[], int]) -> Any:
        number, true = next(self._truth, (-1, None))
        others = [option for option in options if option != true]
        if len(others) < len(options) and (number != self._varied or not others):
            return true
        self.choices.append((len(self.records), at_stake()))
        return self._luck.choice(others)

    def reshuffled(self, order: list[int], kept: set[int]) -> tuple[int, ...]:
        others = [card for card in order if card not in kept]
        self._luck.shuffle(others)
        self._spend(len(order))
        return tuple(card if card in kept else others.pop() for card in order)

    def drawn(self, site: int, items: tuple[Any, ...], item: Any) -> Any:
        template = self._program.sites[site].template
        of_cards = template and template.types[0].kind == "card"
        return self.choose(items, lambda: self._runtime.mask(items) if of_cards else _ANY_CARD)


class Rehearsal:
    """`records` and `draws` are the run's true ones, and `named` the cards seen in its move.

    `belief` gives what the player knew before it, with the cards seen in it put in their places.
    """

    def __init__(
        self,
        machine: Machine,
        eyes: Eyes,
        run: Run,
        records: Sequence[Record],
        draws: Sequence[Any],
        named: int,
        belief: Callable[[], Belief],
        allowance: Allowance,
    ) -> None:
        self._machine = machine
        self._eyes = eyes
        self._run = run
        self._records = records
        self._truth = [*([run.move._values] if run.move else []), *draws]
        self._named = named
        self._belief = belief
        self._allowance = allowance
        self._takes = self._play()

    def sure_to_move_or_stay(self, record: Record, cards: int) -> int:
        """Those of the cards that this move must take if it took them, or else must leave."""
        place = [found is record for found in self._visible(self._records)].index(True)
        moved = self._machine.runtime.mask(record.data[0])

        def doubts(take: _Take) -> int:
            own = self._visible(take.records)[place]
            position = [found is own for found in take.records].index(True)
            return self._machine.runtime.mask(own.data[0]) ^ moved | _at_stake(take, position)

        return self._sure(cards, place + 1, doubts)

    def sure_to_be_marked_or_not(self, marked: int, cards: int) -> int:
        """Likewise for the run's pointing out a card, in a variable or for a later statement."""

        def doubts(take: _Take) -> int:
            return take.marked ^ marked | _at_stake(take, len(take.records))

        return self._sure(cards, len(self._seen), doubts)

    def _sure(self, cards: int, alike: int, doubts: Callable[[_Take], int]) -> int:
        self._takes, takes = tee(self._takes)
        compared = False
        for take in takes:
            if take.alike >= alike:
                cards, compared = cards & ~doubts(take), True
                if not cards:
                    break
        return cards if compared and self._allowance else 0

    def _visible(self, records: Sequence[Record]) -> list[Record]:
        return [record for record in records if self._eyes.among(record.audience)]

    @cached_property
    def _seen(self) -> list[str]:
        return list(map(str, events(self._records, self._eyes, self._machine.runtime)))

    @cached_property
    def _cards_seen(self) -> set[int]:
        return cards_seen(self._records, self._eyes)

    def _play(self) -> Iterator[_Take]:
        """First on the true deal, which surely fits, and then on others."""
        run, choices = self._run, len(self._truth)
        before = run.before.copy()
        before[p.OBSERVER] = None
        relabeller, sampler = Relabeller(self._machine), None
        for number in takewhile(lambda n: self._allowance and n < choices + 1 + _DEALS, count()):
            take = _Take(self._machine, self._truth, number % (choices + 1), number)
            state, shuffles = before.copy(), run.shuffles
            # A supposed deal may be one that could not have come about, and fault for that reason.
            with suppress(RulesError):
                if number > choices:
                    sampler = sampler or Sampler(self._machine, before, self._belief(), self._eyes)
                    state, belief = sampler.suppose(b"%x" % number, self._allowance)
                    renamed = ([belief.names[card] for card in each] for each in run.shuffles)
                    shuffles = [take.reshuffled(order, self._cards_seen) for order in renamed]
                start, state[p.STACKED] = state.copy(), tuple(shuffles)
                self._perform(take, state)
                take.marked = relabeller.newly_marked(start, state)
            told = zip(
                events(take.records, self._eyes, self._machine.runtime), self._seen, strict=False
            )
            take.alike = sum(1 for _ in takewhile(lambda pair: str(pair[0]) == pair[1], told))
            self._allowance.left -= take.spent() + len(state) + len(self._machine.program.cards)
            yield take

    def _perform(self, take: _Take, state: State) -> None:
        machine, true = self._machine, self._run.move
        if true is None:
            state[p.OBSERVER] = take
            take.starting(state)
            self._allowance.pay(machine.start, state)
        elif moves := self._like(true, state):
            move = moves[take.choose(list(moves), lambda: self._cards_in(moves, true))]
            state[p.OBSERVER], state[p.WORK] = take, machine.work
            take.restart(state)
            take.acting(state, move)
            self._allowance.pay(machine.advance, state, move)
        else:
            return
        take.stopped(state)

    def _like(self, true: Action, state: State) -> dict[tuple[Any, ...], Action]:
        """The legal moves that the player might take for the true one."""
        shape = self._machine.program.shapes[true._kind]
        unseen = state[p.SEAT] is None or (shape.action and shape.action.secret)
        hidden = unseen and self._eyes.viewer != state[p.ACTOR]

        def looks(move: Action) -> list[Any]:
            return [
                sorted(c if self._named >> c & 1 else -1 for c in named_cards([value], [slot.type]))
                if "card" in (slot.type.kind, slot.type.element.kind)
                else value
                for value, slot in zip(move._values, shape.slots, strict=True)
            ]

        self._allowance.left -= len(state[p.LEGAL])
        same = (move for move in state[p.LEGAL] if move._kind == true._kind)
        return {move._values: move for move in same if hidden or looks(move) == looks(true)}

    def _cards_in(self, moves: dict[tuple[Any, ...], Action], true: Action) -> int:
        """The cards that any of the moves names, and their copies, which a move confuses."""
        program = self._machine.program
        types = [slot.type for slot in program.shapes[true._kind].slots]
        plain = [
            n for n, type_ in enumerate(types) if "card" not in (type_.kind, type_.element.kind)
        ]
        if any(values[n] != true._values[n] for values in moves for n in plain):
            return _ANY_CARD
        firsts = {program.cards[c].first for values in moves for c in named_cards(values, types)}
        return sum(1 << n for n, card in enumerate(program.cards) if card.first in firsts)


def _at_stake(take: _Take, records: int) -> int:
    cards = 0
    for before, mask in take.choices:
        cards |= mask if before <= records else 0
    return cards
