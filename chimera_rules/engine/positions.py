"""Sets up a position from `given` lines."""

from __future__ import annotations

import functools
from typing import Any

from attrs import evolve, frozen

from chimera_rules.backends.python.observer import Observer
from chimera_rules.backends.python.state import Cards, State, cards_of
from chimera_rules.compiler import tree as t
from chimera_rules.compiler.frontend import read_rules, resolver
from chimera_rules.compiler.ir import program as p
from chimera_rules.compiler.sources import read_text
from chimera_rules.diagnostics import RulesError, Source, Span, error
from chimera_rules.engine.build import LOGGED, Build
from chimera_rules.engine.machine import Machine
from chimera_rules.limits import LARGEST
from chimera_rules.syntax.text import tidy

_HEADING = 'example "<given>":\n'


class Placer:
    """`named` holds the values that the lines have named so far, which later lines take."""

    def __init__(self, machine: Machine, state: State) -> None:
        self._machine = machine
        self._state = state
        self._placed: dict[int, Cards] = {}
        self.named: list[Any] = []

    def forget(self) -> None:
        """Play has moved the cards on, so those already placed may be placed again."""
        self._placed.clear()

    def assign(self, line: t.ExampleLine) -> None:
        self._machine.read(self._state, line.routines[0], *self.named)

    def replace(self, line: t.ExampleLine) -> None:
        """Makes a zone hold just these cards. Any others that it held leave the game."""
        state, runtime = self._state, self._machine.runtime
        zone, cards = self.choose(line)
        bits = runtime.mask(cards)
        runtime.remove(state, bits | state[zone])
        runtime.put(state, zone, bits, cards, None)
        state[p.UP] = state[p.UP] | bits if line.face_up else state[p.UP] & ~bits

    def choose(self, line: t.ExampleLine) -> tuple[int, Cards]:
        """The zone, and for each name a copy not yet placed: the seat's own, if it has one."""
        program = self._machine.program
        zone = self._machine.read(self._state, line.routines[0], *self.named)
        seat = program.places[zone].index
        self._placed[zone] = ()
        for design, named in line.cards:
            taken = {card for cards in self._placed.values() for card in cards}
            copies = [
                n for n, card in enumerate(program.cards) if card.design is design and card.home
            ]
            free = [card for card in copies if card not in taken]
            if not free:
                title = (
                    f"Every {design.name} has been placed."
                    if copies
                    else f"{design.name} is not in this game."
                )
                raise error("no-such-card", title, line.span)
            card = min(free, key=lambda n: program.cards[n].owner != seat)
            self._placed[zone] += (card,)
            if named:
                self.named.append(card)
        return zone, self._placed[zone]


class _Shuffles(Observer):
    """Notes the order that each shuffle gives."""

    def __init__(self, machine: Machine) -> None:
        self._program = machine.program
        self.orders: list[Cards] = []

    def shuffled(self, state: State, zone: int) -> None:
        self.orders.append(state[zone + self._program.zone_count])


@frozen(eq=False)
class Position:
    """A position to start from. `build` is the ruleset's own, with these lines compiled in."""

    text: str
    lines: tuple[t.ExampleLine, ...]
    build: Build

    def begin(self, machine: Machine, state: State) -> bool:
        """Starts the game with the pack stacked so that it deals this position if it can.

        Whatever is still different at the first decision is then changed, and the result says
        whether there was any such thing.
        """
        self._assign(state)
        watcher = self.build.machine(manual=False, levels=LOGGED)
        trial, shuffles = state.copy(), _Shuffles(watcher)
        trial[p.OBSERVER] = shuffles
        watcher.start(trial)
        swapped = self._swaps(trial)
        state[p.STACKED] = tuple(
            tuple(swapped[card] for card in order) for order in shuffles.orders
        )
        machine.start(state)
        state[p.STACKED] = ()
        dealt, observer = state.copy(), state[p.OBSERVER]
        state[p.OBSERVER] = None
        self._force(state)
        state[p.LEGAL] = machine.offer(state)
        state[p.OBSERVER], state[p.WORK] = observer, dealt[p.WORK]
        if state[p.FRAME] and not state[p.LEGAL]:
            raise error("no-legal-move", "In this position the first player has no legal move.")
        return state != dealt

    def _assign(self, state: State) -> list[tuple[int, Cards, t.ExampleLine]]:
        """Sets the variables, and gives the cards that each zone is to hold."""
        placer, wanted = Placer(self.build.fast, state), {}
        for line in self.lines:
            if line.word == "place":
                zone, cards = placer.choose(line)
                wanted[zone] = zone, cards, line
            else:
                placer.assign(line)
        return list(wanted.values())

    def _swaps(self, state: State) -> list[int]:
        """For each card as it was dealt, the card to deal in its place."""
        runtime = self.build.fast.runtime
        swapped = list(range(len(runtime.program.cards)))
        for zone, cards, _ in self._assign(state):
            places = runtime.contents(state, zone)
            for place, card in zip(places, cards, strict=False):
                other = swapped.index(card)
                swapped[other], swapped[place] = swapped[place], card
        return swapped

    def _force(self, state: State) -> None:
        """Cards that are in the way go back to where they started, or else leave the game."""
        runtime, wanted = self.build.fast.runtime, self._assign(state)
        given = {zone for zone, _, _ in wanted}
        spare = sum(state[zone] for zone in given)
        for zone, cards, line in wanted:
            bits = runtime.mask(cards)
            kept_up = state[zone] & bits & state[p.UP]
            runtime.remove(state, bits | state[zone])
            runtime.put(state, zone, bits, cards, None)
            state[p.UP] = state[p.UP] & ~bits | (bits if line.face_up else kept_up)
            spare &= ~bits
        state[p.UP] &= ~spare
        for card in cards_of(spare):
            home = runtime.program.cards[card].home
            if home is not None and home not in given:
                runtime.put(state, home, 1 << card, (card,), LARGEST)


def read_position(build: Build, text: str) -> Position:
    if not isinstance(text, str):
        raise error("bad-argument", "'given' is text, such as \"hand[0] = [AS, KS], dealer = 1\".")
    return _read_position(build, text)


@functools.lru_cache(maxsize=8)
def _read_position(build: Build, text: str) -> Position:
    rules = build.rules
    if len(text) > rules.limits.file_size:
        raise rules.limits.exceeded("file_size", None)
    lines = _as_given_lines(text)
    if not any(line.partition("#")[0].strip() for line in lines):
        return Position(text, (), build)
    # It is read as an example, so that it has the same grammar. Errors leave the heading out.
    shown = Source("<given>", "".join(lines))
    source = Source(shown.name, _HEADING + shown.text)

    def own(span: Span | None) -> Any:
        if span is None or span.source is not source:
            return span
        return Span(shown, *(max(end - len(_HEADING), 0) for end in (span.start, span.end)))

    try:
        overlays = (*rules.overlays, read_text(source, rules.limits))
        game = read_rules(rules.root, overlays, resolver(rules.links), rules.limits).game
    except RulesError as failure:
        raise RulesError(*(evolve(d, span=own(d.span)) for d in failure.diagnostics)) from None
    example = next(found for found in game.examples if found.span.source is source)
    facts = tuple(evolve(line, span=own(line.span)) for line in example.lines)
    for fact in facts:
        if fact.word not in ("given", "place"):
            raise error("syntax", "A position only gives values and cards.", fact.span)
        if fact.face_up and not rules.game.turns_cards:
            raise error("misplaced", "This game turns no card face up.", fact.span)
    routines = [routine for fact in facts for routine in fact.routines]
    return Position(text, facts, Build(evolve(rules, game=game), build.options, routines))


def _as_given_lines(text: str) -> list[str]:
    lines, open_brackets, going_on = [], 0, False
    for line in tidy(text).split("\n")[:-1]:
        words = line.partition("#")[0].strip()
        opens = words and not going_on and not words.startswith("given ")
        lines.append(f"  {'given ' * bool(opens)}{line.strip()}\n")
        open_brackets += sum(map(words.count, "([")) - sum(map(words.count, ")]"))
        going_on = open_brackets > 0 or words.endswith((",", "="))
    return lines
