"""Faults found while a game runs, reported at their place in the rules."""

from __future__ import annotations

from typing import Any, NoReturn

from chimera_rules.backends.python.formatter import Formatter
from chimera_rules.backends.python.state import State
from chimera_rules.compiler.ir import program as p
from chimera_rules.diagnostics import RulesError, error
from chimera_rules.wording import listing


class GameOver(Exception):
    """Ends the game from anywhere in the rules."""


_HINTS = {
    "none": "Test it first, as in 'if x is not none'.",
    "range": "To stop at a limit, use smaller(a, b) or larger(a, b).",
    "unsettled": "Read it in a step, with 'let', so that the game can stop and ask.",
    "order": "Declare it a 'pile' or a 'row'.",
}


class Faults:
    def __init__(self, program: p.Program) -> None:
        self.program = program
        self.limits = program.limits
        self.words = Formatter(program)

    def _error(self, site: int, code: str, title: str, hint: str | None = None) -> RulesError:
        return error(code, title, self.program.sites[site].span, hint)

    def _exceeded(self, limit: str, site: int) -> RulesError:
        return self.limits.exceeded(limit, self.program.sites[site].span)

    def fault(self, site: int, *values: Any) -> NoReturn:
        place = self.program.sites[site]
        if place.kind == "row" and place.template:
            keys = zip(values, place.template.types, strict=True)
            words = " and ".join(self.words.word(value, type_) for value, type_ in keys)
            raise self._error(
                site, "missing-row", f"The table '{place.name}' has no row for {words}."
            )
        title = {
            "none": "This is none, but a value is needed here.",
            "zero": "This divides by zero.",
            "overflow": "This number does not fit in 64 bits.",
            "range": f"{values[0] if values else ''} is not {place.name}.",
            "order": f"This zone keeps no order, so it cannot be {place.name}.",
            "unsettled": "Under manual chance, nobody has yet said how these cards were shuffled.",
        }[place.kind]
        raise self._error(site, place.kind, title, _HINTS.get(place.kind))

    def large(self, value: int, low: int, high: int, site: int) -> int:
        return value if low <= value <= high else self.fault(site, value)

    def divisor(self, value: int, site: int) -> int:
        return value or self.fault(site)

    def overworked(self, site: int) -> NoReturn:
        raise self._exceeded("work", site)

    def charge(self, state: State, amount: int, site: int) -> None:
        state[p.WORK] -= amount
        if state[p.WORK] < 0:
            self.overworked(site)

    def descend(self, state: State, site: int) -> None:
        if state[p.DEPTH] >= self.limits.call_depth:
            raise self._exceeded("call_depth", site)
        state[p.DEPTH] += 1

    def check_frames(self, frame: tuple[Any, ...], site: int) -> None:
        for _ in range(self.limits.call_depth):
            if not frame[0]:
                return
            frame = frame[1]
        raise self._exceeded("call_depth", site)

    def stuck(self, state: State, site: int) -> NoReturn:
        shapes = self.program.sites[site].shapes
        verbs = listing(self.program.shapes[shape].name for shape in shapes) if shapes else "choose"
        title = f"{self.words.seat(state[p.SEAT])} is asked to {verbs}, but has no legal move."
        hint = "Should a 'must' be 'must ... if able'? Or ask only 'if seat can ...'."
        actions = (self.program.shapes[shape].action for shape in shapes)
        rules = {duty.rule.name for a in actions if a for duty in a.duties if not duty.if_able}
        if rules:
            hint = f"The rules that can bar every move: {listing(sorted(rules), 'and')}. {hint}"
        elif shapes:
            hint = "There may be nothing to choose from. Ask only 'if seat can ...'."
        else:
            hint = "Nothing has that size and meets any 'such that'. Put the choice under an 'if'."
        raise self._error(site, "no-legal-move", title, hint)

    def player(self, player: int | None, seat: int, site: int) -> int:
        if player is None or not 0 <= player < self.program.players:
            title = f"{self.words.seat(seat)} is asked to decide, but no player decides for it."
            hint = "Say who does, as in 'replace define decider of seat = seat mod players'."
            raise self._error(site, "no-decider", title, hint)
        return player

    def end_game(self) -> NoReturn:
        raise GameOver

    def aside(self, state: State, site: int) -> Any:
        observer = state[p.OBSERVER]
        return None if observer is None or observer.full else observer.aside(state, site)

    def note(self, state: State, event: str, *details: Any) -> None:
        observer = state[p.OBSERVER]
        if observer is not None and not observer.full:
            getattr(observer, event)(state, *details)
