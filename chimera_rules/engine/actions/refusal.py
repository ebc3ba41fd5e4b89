"""Finds the move that some text means, or says why it is refused."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from chimera_rules.backends.python import lazy
from chimera_rules.backends.python.formatter import LONGEST_NAME, named_cards
from chimera_rules.backends.python.intervals import runs_of
from chimera_rules.backends.python.observer import Observer
from chimera_rules.backends.python.state import State, cards_of
from chimera_rules.compiler.ir import program as p
from chimera_rules.compiler.ir.nodes import card_tag
from chimera_rules.compiler.types import CARDS
from chimera_rules.diagnostics import Diagnostic, IllegalAction, RulesError, Span, did_you_mean
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.actions.notation import Parts
from chimera_rules.engine.actions.parser import MoveParser
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.views.tracer import how_many
from chimera_rules.syntax.text import compose
from chimera_rules.wording import listing

Values = tuple[Any, ...]
Stages = list[tuple[int | None, list[Values]]]
# Before its rules, an action may have many more candidates than could be offered.
_EFFORT = 3
# A hint lists all of so few choices, or else gives some examples.
_MOST_CHOICES, _EXAMPLES = 5, 3

NOT_YOUR_TURN = "It is not your turn."
_BY_SEAT = re.compile(r" *([0-9]{1,3}) *: *(.*)", re.DOTALL)
_TYPED = re.compile(r"\s*choose\s(.*)", re.DOTALL | re.IGNORECASE)
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")


class _Listener(Observer):
    """Hears an action's candidates, and then what is left by each rule that bars some."""

    def __init__(self) -> None:
        self.stages: list[tuple[int | None, Any]] = []

    def offered(self, state: State, shape: int, candidates: Any) -> None:
        self.narrowed(state, None, candidates)

    def narrowed(self, state: State, site: int | None, candidates: Any) -> None:
        if not self.stages or how_many(candidates) < how_many(self.stages[-1][1]):
            self.stages.append((site, candidates))


def refused(
    title: str, hint: str | None = None, span: Span | None = None, rule: str | None = None
) -> IllegalAction:
    failure = IllegalAction(Diagnostic("illegal-action", title, span, hint))
    failure.rule, failure.__suppress_context__ = rule, True
    return failure


def by_seat(text: str) -> tuple[int | None, str]:
    """The seat that the text of a move out of turn starts with, and the rest."""
    found = _BY_SEAT.fullmatch(text)
    return (int(found[1]), found[2]) if found else (None, text)


def interpret(
    text: object,
    state: State,
    machine: Machine,
    traced: Callable[[], Machine],
    seat: int | None = None,
) -> Action:
    """The legal move that the text means, or else IllegalAction.

    `traced` gives the machine that reports on rules, which is compiled only when needed.
    The move is that of the seat asked, unless it is another `seat`'s.
    """
    if not isinstance(text, str):
        raise refused(f"A move is an Action or its text, not {type(text).__name__}.")
    site, program = machine.site(state), machine.program
    if site is None:
        raise refused("The game is over.")
    if seat is None or seat == state[p.SEAT]:
        if site.kind == "typing" and (found := _TYPED.fullmatch(text)):
            return state[p.LEGAL][0]._with_words(_tidied(found[1]))  # type: ignore[no-any-return]
        return _meant(text, _shapes(site, program), state[p.SEAT], state, machine, traced)
    supposed = machine.as_if_asked(state, seat) if seat < program.seats else None
    names = [program.shapes[shape].name for shape in program.any_time]
    verb = machine.runtime.parser.words(text)[:1]
    if supposed is None or verb not in ([name.casefold()] for name in names):
        hint = f"Out of turn, a player may only {_verbs(names)}." if supposed else None
        raise refused(NOT_YOUR_TURN, hint)
    move = _meant(text, program.any_time, seat, supposed, machine, traced)
    return move._made_by(seat, supposed[p.ACTOR])


def _tidied(typed: str) -> str:
    words = compose(" ".join(typed[: 10 * LONGEST_NAME].split()))
    if not 0 < len(words) <= LONGEST_NAME or len(typed) > 10 * LONGEST_NAME:
        raise refused(f"Type from 1 to {LONGEST_NAME} characters.")
    if not words.isprintable():
        raise refused("That has a character which cannot be shown.")
    return words


def _shapes(site: p.Site, program: p.Program) -> Sequence[int]:
    return list(dict.fromkeys((*site.shapes, *(program.any_time if site.asks_a_player else ()))))


def _meant(
    text: str,
    shapes: Sequence[int],
    seat: int,
    state: State,
    machine: Machine,
    traced: Callable[[], Machine],
) -> Action:
    legal: Sequence[Action] = state[p.LEGAL]
    if text in legal:
        return legal[legal.index(text)]
    parser, program = machine.runtime.parser, machine.program
    if lazy.ranges(legal):
        text = _THOUSANDS.sub("", text)
    typed, numbers = parser.words(text), lazy.numbers_in(text)
    likely: Sequence[Action] = lazy.thinned(
        legal, lambda run: [run[0], *(n for n in numbers if n in run)]
    )
    for move in likely:
        if parser.words(move) == typed:
            return move
    for shape in shapes:
        if typed[:1] == [program.shapes[shape].name.casefold()]:
            stages = _stages(shape, seat, state, traced(), numbers)
            return _among(typed, shape, seat, stages, likely, state, traced())
    names = dict.fromkeys(move.name for move in likely)
    if typed and typed[0] in names:
        raise refused(f"'{text[:80].strip()}' is not one of the choices.", _examples(legal))
    hint = did_you_mean(typed[0], names) if typed else None
    raise refused(f"The move now is to {_verbs(names)}.", hint or _examples(legal))


def _verbs(names: Iterable[str]) -> str:
    return listing(name.replace("_", " ") for name in names)


def _examples(legal: Sequence[Action], shape: int | None = None) -> str | None:
    """All the choices if they are few, or else some, which are of that shape if any are."""
    choices: list[tuple[int, str]] = []
    for part in lazy.unmade(legal):
        if not isinstance(part, lazy.Run):
            choices.append((part._kind, part))
        elif isinstance(part.items, range):
            first, last = part.make(part.items[0]), part.make(part.items[-1])
            choices.append((part.shape, first if first == last else f"{first} up to {last}"))
        else:
            choices += [(part.shape, part.make(x)) for x in islice(part.items, _MOST_CHOICES + 1)]
    texts = [text for _, text in choices]
    if len(texts) <= _MOST_CHOICES:
        return f"The choices: {', '.join(texts)}." if texts else None
    own = [text for kind, text in choices if kind == shape] or texts
    return f"For example: {', '.join(own[:_EXAMPLES])}."


def _stages(
    number: int, seat: int, state: State, machine: Machine, typed: Sequence[int] = ()
) -> Stages:
    """An action's candidates, and then what each of its rules leaves.

    Of intervals it gives just the numbers that were `typed`, and where each stage starts.
    """
    shape, listener = machine.program.shapes[number], _Listener()
    assert shape.candidates is not None
    watched = state.copy()
    watched[p.OBSERVER] = listener
    machine.call(watched, shape.candidates, seat)
    stages = listener.stages
    if shape.wide:
        numbers = {*typed, *(run.start for _, left in stages for run in runs_of(left)[:1])}
        return [(site, [(n,) for n in sorted(numbers) if n in left]) for site, left in stages]
    return [(site, [(c,) for c in cards_of(x)] if isinstance(x, int) else x) for site, x in stages]


def barred_cards(state: State, machine: Machine) -> dict[int, p.Site]:
    """For each card that a rule keeps out of an action on offer, that rule.

    The machine is one that reports on rules.
    """
    site, program, barred = machine.site(state), machine.program, dict[int, p.Site]()
    for number in _shapes(site, program) if site else ():
        types = [slot.type if not slot.size else CARDS for slot in program.shapes[number].slots]
        before: set[int] = set()
        for rule, left in _stages(number, state[p.SEAT], state, machine):
            now = {card for values in left for card in named_cards(values[:1], types[:1])}
            if rule is not None:
                barred = {**dict.fromkeys(before - now, program.sites[rule]), **barred}
            before = now
    return barred


def _among(
    typed: list[str],
    number: int,
    seat: int,
    stages: Stages,
    legal: Sequence[Action],
    state: State,
    machine: Machine,
) -> Action:
    """Finds the move among all that the action could be, and follows it through the rules."""
    program, runtime = machine.program, machine.runtime
    shape, parser = program.shapes[number], runtime.parser
    assert shape.action is not None

    def spelt(candidates: list[Values]) -> dict[Values, Parts]:
        """None of them, if they are too many to go through."""
        spare = state.copy()
        spare[p.WORK] = _EFFORT * machine.work
        try:
            runtime.charge_for_writing(spare, number, candidates)
            shown = list(runtime.described(spare, number, seat, candidates))
        except RulesError:
            return {}
        parts = (runtime.catalogue.notation.parts(shape, each) for each in shown)
        return dict(zip(candidates, parts, strict=True))

    words, own = typed[1:], [move for move in legal if move._kind == number]
    left = spelt(stages[-1][1])
    for spelling in (words, parser.numbering_copies(words)):
        allowed = {c for c, parts in left.items() if parser.matches(spelling, parts)}
        for move in own if allowed else ():
            if move._values in allowed:
                return move
    offered = spelt(stages[0][1])
    wanted = {c for c, parts in offered.items() if parser.matches(words, parts)}
    if rules := _barring(wanted, stages, program):
        raise _refused_by(rules[-1:])
    begun = wanted or {c for c, parts in offered.items() if parser.includes(words, parts)}
    sentence = None if begun and not wanted else _misfit(words, shape, offered.values(), parser)
    # A move that is incomplete, or of an action that is barred, is refused whatever its rest.
    rules = [] if sentence else _barring(begun or set(offered), stages, program)
    # Several rules that bar other moves between them say nothing of one that was never on offer.
    if rules and (begun or len(rules) == 1):
        raise _refused_by(rules)
    opening = "That is not a way" if own else "There is no way"
    default = f"{opening} to {shape.name.replace('_', ' ')} now."
    raise refused(sentence or default, _examples(state[p.LEGAL], number))


def _misfit(
    words: list[str], shape: p.Shape, offered: Iterable[Parts], parser: MoveParser
) -> str | None:
    """The sentence of the argument whose list lacks what was typed for it."""
    assert shape.action is not None
    arguments = shape.action.arguments
    if shape.action.written is None and len(arguments) > 1:
        fitting = max((parser.fitting(words, parts)[0] for parts in offered), default=0)
        arguments = arguments[fitting : fitting + 1]
    argument = next((argument for argument in arguments if argument.sentence), None)
    if argument is None:
        return None
    of_cards = card_tag(argument.local.type)
    return argument.sentence if (parser.names_cards(words) if of_cards else words) else None


def _barring(wanted: set[Values], stages: Stages, program: p.Program) -> list[p.Site]:
    """The rules that between them take away all these candidates, or none if any is left."""
    rules = []
    for site, left in stages[1:]:
        kept = wanted.intersection(left)
        if site is not None and kept != wanted:
            rules.append(program.sites[site])
        wanted = kept
    return [] if wanted else rules


def _refused_by(rules: list[p.Site]) -> IllegalAction:
    sentences = dict.fromkeys(rule.sentence or rule.name for rule in rules)
    return refused(" ".join(sentences), None, rules[-1].span, rules[-1].name)
