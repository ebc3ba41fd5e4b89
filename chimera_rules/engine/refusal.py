"""Finds the move that some text means, or says why it is refused."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from chimera_rules.compiler import program as p
from chimera_rules.compiler.types import CARDS
from chimera_rules.diagnostics import Diagnostic, IllegalAction, Span, did_you_mean, listing
from chimera_rules.engine.action import Action
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.observer import Observer
from chimera_rules.engine.recorder import named_cards
from chimera_rules.engine.state import State, cards_of

Values = tuple[Any, ...]


class _Listener(Observer):
    """Hears what an action's rules leave, one after another."""

    def __init__(self) -> None:
        self.stages: list[tuple[int | None, list[Values]]] = []

    def offered(self, state: State, shape: int, candidates: Any) -> None:
        self.narrowed(state, None, candidates)

    def narrowed(self, state: State, site: int | None, candidates: Any) -> None:
        listed = (
            [(c,) for c in cards_of(candidates)]
            if isinstance(candidates, int)
            else list(candidates)
        )
        self.stages.append((site, listed))


def refused(
    title: str, hint: str | None = None, span: Span | None = None, rule: str | None = None
) -> IllegalAction:
    failure = IllegalAction(Diagnostic("illegal-action", title, span, hint))
    failure.rule, failure.__suppress_context__ = rule, True
    return failure


def interpret(
    text: object, state: State, machine: Machine, traced: Callable[[], Machine]
) -> Action:
    """The legal move that the text means, or else IllegalAction.

    `traced` gives the machine that reports on rules, which is compiled only when needed.
    """
    if not isinstance(text, str):
        raise refused(f"A move is an Action or its text, not {type(text).__name__}.")
    legal: Sequence[Action] = state[p.LEGAL]
    site = machine.site(state)
    if site is None:
        raise refused("The game is over.")
    reader = machine.runtime.reader
    typed = reader.words(text)
    for move in legal:
        if reader.words(move) == typed:
            return move
    program = machine.program
    for shape in site.shapes:
        if typed[:1] == [program.shapes[shape].name.casefold()]:
            return _among(typed, shape, state, traced())
    names = dict.fromkeys(
        [*(program.shapes[shape].name for shape in site.shapes), *(m.name for m in legal)]
    )
    if typed and typed[0] in names:
        raise refused(f"'{text[:80].strip()}' is not one of the choices.", _examples(legal))
    hint = did_you_mean(typed[0], names) if typed else None
    raise refused(f"The move now is to {listing(names)}.", hint or _examples(legal))


def _examples(legal: Sequence[Action]) -> str:
    return f"{'For example' if len(legal) > 3 else 'The choices'}: {', '.join(legal[:3])}."


def _stages(number: int, state: State, machine: Machine) -> list[tuple[int | None, list[Values]]]:
    """An action's candidates, and then what each of its rules leaves."""
    candidates, listener = machine.program.shapes[number].candidates, _Listener()
    assert candidates is not None
    watched = state.copy()
    watched[p.OBSERVER] = listener
    machine.call(watched, candidates, state[p.SEAT])
    return listener.stages


def barred_cards(state: State, machine: Machine) -> dict[int, str]:
    """For each card that a rule keeps out of an action on offer, that rule's sentence.

    The machine is one that reports on rules.
    """
    site, program, barred = machine.site(state), machine.program, dict[int, str]()
    for number in site.shapes if site else ():
        types = [slot.type if not slot.size else CARDS for slot in program.shapes[number].slots]
        before: set[int] = set()
        for rule, left in _stages(number, state, machine):
            now = {card for values in left for card in named_cards(values[:1], types[:1])}
            if rule is not None:
                sentence = program.sites[rule].sentence or program.sites[rule].name
                barred = {**dict.fromkeys(before - now, sentence), **barred}
            before = now
    return barred


def _among(typed: list[str], number: int, state: State, machine: Machine) -> Action:
    """Finds the move among all that the action could be, and follows it through the rules."""
    program, runtime = machine.program, machine.runtime
    legal: Sequence[Action] = state[p.LEGAL]
    shape, seat, stages = program.shapes[number], state[p.SEAT], _stages(number, state, machine)
    assert shape.action is not None

    def meant(candidates: list[Values]) -> set[Values]:
        shown = runtime.described(state, number, seat, candidates)
        parts = (runtime.catalogue.parts(shape, each) for each in shown)
        return {
            c
            for c, each in zip(candidates, parts, strict=True)
            if runtime.reader.matches(typed[1:], each)
        }

    allowed = meant(stages[-1][1])
    for move in legal:
        if move._kind == number and move._values in allowed:
            return move
    wanted = meant(stages[0][1])
    for site, left in stages[1:] if wanted else ():
        if site is not None and wanted.isdisjoint(left):
            rule = program.sites[site]
            raise refused(rule.sentence or rule.name, None, rule.span, rule.name)
    sentence = next((a.sentence for a in shape.action.arguments if a.sentence), None)
    of_cards = any("card" in (slot.type.kind, slot.type.element.kind) for slot in shape.slots)
    well_formed = runtime.reader.names_cards(typed[1:]) if of_cards else len(typed) > 1
    default = f"That is not a way to {shape.name.replace('_', ' ')} now."
    own = [move for move in legal if move._kind == number]
    raise refused(sentence if sentence and well_formed else default, _examples(own or legal))
