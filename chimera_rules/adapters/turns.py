"""A game's decisions as turns, in each of which one player picks a number from a fixed range."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chimera_rules.adapters.tokens import END, following, spelt, vocabulary
from chimera_rules.engine import inspect
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import Game, Ruleset
from chimera_rules.engine.inspect import Run, refused

MOST_IDS = 65_536
_FEW_NUMBERS = 2_000
_NUMBER = re.compile("-?[0-9]+")


class Numbering:
    """A number is a move's id, or else a place in `pieces`. One more, the last, is `silence`.

    `features` names the places at the end of an observation that say how far a turn has got.
    """

    def __init__(self, rules: Ruleset, *, in_pieces: bool, out_of_turn: bool) -> None:
        program, ids = inspect.program(rules), rules.to_dict()["action_ids"]
        self.pieces = vocabulary(rules) if in_pieces or ids > MOST_IDS else []
        self.numbers = {piece: number for number, piece in enumerate(self.pieces)}
        self.seats = program.seats if out_of_turn and program.any_time else 0
        self.silence: int = len(self.pieces) or max(ids, 1)
        self.size = self.silence + bool(self.seats)
        self.features = [f"chosen {piece}" for piece in self.pieces]
        self.features += [f"out of turn = {seat}" for seat in range(self.seats)]
        # The places of repeated digits do not say which number they make.
        sizes = (x.slots[0].bounds[1] - x.slots[0].bounds[0] for x in program.shapes if x.wide)
        self.shows_number = bool(self.pieces) and max(sizes, default=0) > _FEW_NUMBERS
        self.features += ["number so far"] * self.shows_number

    def first_turn(self, game: Game, after: int | None = None) -> Turn:
        """Each other seat with a move out of turn is asked, going round, and then the actor."""
        if self.seats:
            own = game.seat or 0
            for gap in range(1 if after is None else (after - own) % self.seats + 1, self.seats):
                if moves := inspect.out_of_turn(game, seat := (own + gap) % self.seats):
                    return Turn(self, game, seat, moves=moves)
        return Turn(self, game)


class Turn:
    """It never changes. `seat` is the one that is asked out of turn, if any."""

    def __init__(
        self,
        numbering: Numbering,
        game: Game,
        seat: int | None = None,
        chosen: tuple[str, ...] | None = None,
        moves: Sequence[Action] | None = None,
    ) -> None:
        if moves is None:
            moves = game.legal_actions() if seat is None else inspect.out_of_turn(game, seat)
        player = game.actor if seat is None else inspect.decider(game, seat)
        assert player is not None
        self._numbering, self._game = numbering, game
        self.player, self.seat = player, seat
        listed, self._runs = (moves, []) if type(moves) is tuple else _apart(moves)
        self.chosen = chosen or ()
        self._next: dict[int, Action | None]
        if not numbering.pieces:
            self._next = {move.id: move for move in listed}
            return
        self._spellings = {tuple(spelt(move)): move for move in listed}
        self._next = self._pieces_after(self.chosen)
        # The pieces that all of several moves start with count as chosen.
        if chosen is None and seat is None and len(moves) > 1:
            self._skip_forced_pieces()

    def __reduce__(self) -> tuple[Any, ...]:
        return Turn, (self._numbering, self._game, self.seat, self.chosen)

    def _pieces_after(self, chosen: tuple[str, ...]) -> dict[int, Action | None]:
        """Each piece that can come next, with the move that it completes, if it does."""
        count, found = len(chosen), dict[str, Action | None]()
        self._spellings = {s: x for s, x in self._spellings.items() if s[:count] == chosen}
        for spelling, move in self._spellings.items():
            found[spelling[count]] = move if len(spelling) == count + 1 else None
        for run in self._runs:
            name, digits = run.make(run.items[0]).name, "".join(chosen[1:])
            assert isinstance(run.items, range)
            if not chosen:
                found[name] = None
            for piece in following(run.items, digits) if chosen[:1] == (name,) else ():
                found[piece] = run.make(int(digits)) if piece == END else None
        return {self._numbering.numbers[piece]: move for piece, move in found.items()}

    def _skip_forced_pieces(self) -> Action | None:
        """Gives the move, if only one is left."""
        while len(self._next) == 1:
            ((number, move),) = self._next.items()
            if move:
                return move
            self.chosen += (self._numbering.pieces[number],)
            self._next = self._pieces_after(self.chosen)
        return None

    def _id_ranges(self) -> list[tuple[range, Run]]:
        if not self._runs or self._numbering.pieces:
            return []
        firsts = ((run.make(run.items[0]).id, run) for run in self._runs)
        return [(range(first, first + len(run.items)), run) for first, run in firsts]

    def _may_stay_silent(self) -> bool:
        return self.seat is not None and not self.chosen

    def numbers(self) -> list[int]:
        """Those that may be picked, in order."""
        found = sorted([*self._next, *(n for ids, _ in self._id_ranges() for n in ids)])
        return found + [self._numbering.silence] * self._may_stay_silent()

    def fill(self, mask: NDArray[np.int8]) -> None:
        """Sets the places of `numbers`."""
        places = mask.data
        for number in self._next:
            places[number] = 1
        for ids, _ in self._id_ranges():
            mask[ids.start : ids.stop] = 1
        if self._may_stay_silent():
            places[self._numbering.silence] = 1

    def features(self) -> list[tuple[int, int]]:
        """The places that are not 0, counted back from the end, with their values."""
        numbering = self._numbering
        if not numbering.features:
            return []
        found = {numbering.numbers[piece]: place for place, piece in enumerate(self.chosen, 1)}
        if self.seat is not None:
            found[len(numbering.pieces) + self.seat] = 1
        if numbering.shows_number and _NUMBER.fullmatch(digits := "".join(self.chosen[1:])):
            found[len(numbering.features) - 1] = int(digits)
        return [(place - len(numbering.features), value) for place, value in found.items()]

    def after(self, picked: object) -> Turn | Action:
        """The move that is now to be made, or else the next turn in this position."""
        number, numbering = whole(picked), self._numbering
        if number in self._next:
            if move := self._next[number]:
                return move
            chosen = (*self.chosen, numbering.pieces[number])
            left: list[Any] = [*self._spellings.values(), *self._runs]
            later = Turn(numbering, self._game, self.seat, chosen, left)
            return later._skip_forced_pieces() or later
        for ids, run in self._id_ranges():
            if number is not None and number in ids:
                made: Action = run.make(run.items[number - ids.start])
                return made
        if number == numbering.silence and self._may_stay_silent():
            return numbering.first_turn(self._game, self.seat)
        raise refused(f"The action {picked!r:.40} is not in the mask.")


def _apart(moves: Sequence[Action]) -> tuple[list[Action], list[Run]]:
    """The runs of numbers, which may be too long to go through, apart from the other moves."""
    listed, runs = [], []
    for part in inspect.unmade(moves):
        if not isinstance(part, Run):
            listed.append(part)
        elif isinstance(part.items, range):
            runs.append(part)
        else:
            listed += map(part.make, part.items)
    return listed, runs


def whole(picked: Any) -> int | None:
    if type(picked) is int or isinstance(picked, np.integer):
        return int(picked)
    fits = np.ndim(picked) == 0 and np.issubdtype(np.asarray(picked).dtype, np.integer)
    return operator.index(picked) if fits else None
