"""Looks for a whole line of play in a game for one, when nothing is hidden or left to chance.

The method is best-first width search. A position is new if it shows something, such as one card
on another, that no position with the same score has shown. New positions are taken first, and of
those the ones with the best score. Playouts alone shuffle cards about without getting anywhere.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, pairwise
from typing import NamedTuple

from chimera_rules.analysis.playouts import effort_of
from chimera_rules.analysis.policy import shelf
from chimera_rules.analysis.policy.network import odds_of
from chimera_rules.analysis.utility import utility_of
from chimera_rules.compiler.ir import program as p
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine import inspect
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.engine.inspect import Allowance, plans

# A line may cost as much as this many moves, since its own moves then cost nothing.
_MOVES_A_LINE = 100
_MOST_EFFORT, _LONGEST_WAIT = 150_000_000, 3.0
# For each fact, move or part of a state that is kept, so that effort bounds memory too.
_EFFORT_TO_KEEP = 100
# The moves that are left to playouts after no line was found.
_REST = 20


class Step(NamedTuple):
    """A move of a line, and the points that the line gains from there on."""

    move: str
    points: int


# By the position in which each is taken.
_Line = dict[Hashable, Step]


class Solver:
    """Keeps to one line for as long as the game does. The `playouts` and `seconds` are a move's."""

    def __init__(self, playouts: int, seconds: float) -> None:
        self._positions = playouts * _MOVES_A_LINE
        self._seconds = min(seconds * _MOVES_A_LINE, max(seconds, _LONGEST_WAIT))
        self._line: _Line = {}
        self._resting = range(0)

    def step(self, game: Game) -> Step | None:
        if game.rules.players > 1:
            return None
        here, moves = _position(game), inspect.move_count(game)
        if here not in self._line and moves not in self._resting and (puzzle := _as_puzzle(game)):
            left = Allowance(self._positions, _MOST_EFFORT)
            self._line = _Search(puzzle, left, time.perf_counter() + self._seconds).line()
            self._resting = range(0) if self._line else range(moves + 1, moves + _REST)
        return self._line.get(here)


def _as_puzzle(game: Game) -> Game | None:
    """A copy with other luck, if nothing is hidden and the player has a win still to earn."""
    resampler = inspect.Resampler(game, 0)
    if resampler.redeal is None or resampler.redeal.hidden:
        return None
    try:
        return None if inspect.leaders(game) else resampler.make(0)
    except RulesError:
        return None


def _position(game: Game) -> Hashable:
    """It is the same however the game came there."""
    state, program = inspect.state(game), inspect.program(game)
    orders = state[p.FIRST_ZONE + program.zone_count : p.FIRST_ZONE + 2 * program.zone_count]
    values = map(state.__getitem__, program.places)
    return inspect.build(game.rules), state[p.FRAME], state[p.UP], game.scores, *orders, *values


def _facts(game: Game) -> Iterator[Hashable]:
    """The zones of a family count as one, so a card is no newer in another empty column."""
    state, program = inspect.state(game), inspect.program(game)
    yield state[p.UP]
    for address, place in program.places.items():
        if not program.is_zone(address):
            yield "set", address, state[address]
        elif program.is_ordered(address):
            yield from pairwise((place.holder.name, *state[address + program.zone_count], None))
        else:
            yield from ((place.holder.name, card) for card in inspect.cards_of(state[address]))


class _Node(NamedTuple):
    game: Game
    move: Action | None = None
    parent: _Node | None = None

    def line(self) -> _Line:
        node, line, last = self, {}, self.game.scores[0]
        while parent := node.parent:
            line[_position(parent.game)] = Step(str(node.move), last - parent.game.scores[0])
            node = parent
        return line


class _Search:
    """Each move that it tries counts as one of the playouts that are `left`."""

    def __init__(self, game: Game, left: Allowance, deadline: float) -> None:
        self._root, self._left, self._deadline = _Node(game), left, deadline
        self._policy = shelf.policy_for(game, shelf.find(game.rules)[0])
        self._weight = utility_of(game.rules).weight
        self._visited: set[Hashable] = set()
        self._shown: dict[float, set[Hashable]] = defaultdict(set)
        self._pending: list[tuple[bool, float, float, int, _Node, Action]] = []
        self._order = count()

    def line(self) -> _Line:
        """One that wins, or else the one that gains most. There is none if chance has a part."""
        best, luck = self._root, inspect.state(self._root.game)[p.COUNTER]
        self._expand(best)
        while self._pending and self._left and time.perf_counter() < self._deadline:
            *_, parent, move = heappop(self._pending)
            if not (node := self._after(parent, move)):
                continue
            if node.game.actor == CHANCE or inspect.state(node.game)[p.COUNTER] != luck:
                return {}
            if node.game.is_over and node.game.winners:
                return node.line()
            best = max(best, node, key=self._worth)
            self._expand(node)
        return best.line() or ({} if self._pending else self._resignation())

    def _resignation(self) -> _Line:
        """For when all has been tried, and nothing gains."""
        rare = (x for x in inspect.landmarks(self._root.game.legal_actions()) if x.rare)
        tried = (self._after(self._root, move) for move in rare if self._left)
        return next((node.line() for node in tried if node and node.game.is_over), {})

    def _worth(self, node: _Node) -> float:
        return self._weight * node.game.scores[0]

    def _after(self, node: _Node, move: Action) -> _Node | None:
        game = node.game.clone()
        self._left.playouts -= 1
        try:
            game.apply(move)
        except RulesError:
            self._left.effort -= inspect.machine(game).work
            return None
        self._left.effort -= effort_of(game) + _EFFORT_TO_KEEP * len(inspect.state(game))
        return _Node(game, move, node)

    def _expand(self, node: _Node) -> None:
        game, worth = node.game, self._worth(node)
        if game.is_over or (here := _position(game)) in self._visited:
            return
        self._visited.add(here)
        new = {*_facts(game)} - self._shown[worth]
        self._shown[worth] |= new
        moves = inspect.landmarks(inspect.usual(game.legal_actions()))
        self._left.effort -= _EFFORT_TO_KEEP * (len(new) + len(moves))
        for move, chance in zip(moves, self._chances(game, moves), strict=True):
            heappush(self._pending, (not new, -worth, -chance, next(self._order), node, move))

    def _chances(self, game: Game, moves: Sequence[Action]) -> list[float]:
        """How likely the policy is to make each move."""
        odds = [1] * len(moves)
        if self._policy and len(self._policy.known(moves)) == len(moves):
            odds = odds_of(self._policy.think(inspect.state(game), plans.Trail(), moves).logits)
        total = sum(odds)
        return [each / total for each in odds]
