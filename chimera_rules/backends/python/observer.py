"""What a compilation of the rules can report as it runs."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import Any

from chimera_rules.backends.python.state import Cards, State


class Observer:
    """Compiled code calls these methods by name, through the runtime."""

    # One that is full is told no more.
    full = False

    def leaving(self, state: State, bits: int) -> None:
        """These cards are about to move."""

    def moved(self, state: State, bits: int, order: Cards | None, target: int) -> None:
        """They have arrived."""

    def turning(self, state: State, bits: int, up: bool) -> None:
        """These cards are about to be turned."""

    def shuffled(self, state: State, zone: int) -> None:
        """The zone has its new order."""

    def drawn(self, site: int, items: tuple[Any, ...], item: Any) -> Any:
        """Gives the outcome of a `random`. Only in a supposed game may it be another."""
        return item

    def aside(self, state: State, site: int) -> AbstractContextManager[None] | None:
        """The guard under which to work out a `say` or `show`, or None to pass it by."""
        return None

    def telling(self, state: State, audience: int, shown: int | None) -> None:
        """Who is about to be told something, and the mask of any cards that they are shown."""

    def told(self, state: State, site: int, *values: Any) -> None:
        """The values in the sentence."""

    def setting(self, state: State, address: int, value: Any) -> None:
        """A labelled or secret variable is about to be set."""

    def restored(self, state: State, first: int, count: int) -> None:
        """Secret variables have gone back to their first values."""

    def tallied(self, state: State, lines: tuple[tuple[int, tuple[int, ...]], ...]) -> None:
        """Each score line's number, and what each of its scorers has earned."""

    def awarded(self, state: State, number: int, seat: int, points: int) -> None:
        """One seat has scored on one line."""

    def acted(self, state: State) -> None:
        """The move's own statements have run."""

    def reached(self, state: State, site: int) -> None:
        """A step, branch or clause has been entered."""

    def offered(self, state: State, shape: int, candidates: Any) -> None:
        """An action's candidates before its rules: a mask of cards, or tuples of arguments."""

    def narrowed(self, state: State, site: int, candidates: Any) -> None:
        """What one of its rules has left."""
