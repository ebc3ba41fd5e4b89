"""Plays supposed games out. Each player has a tree, which branches only on what they see."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from math import log, sqrt
from operator import and_
from random import Random

from chimera_rules.analysis.aim import Aim
from chimera_rules.compiler.ir.program import WORK
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.engine.views.evaluator import SafeEvaluator
from chimera_rules.engine.views.recorder import named_cards

_LONGEST = 600
_CURIOSITY = 1.0
# The effort of a move, besides the work that the rules count and the moves that it offers.
_EFFORT_A_MOVE = 10


class _Node:
    """`visits`, `total` and `offered` are of the move that leads here, if it is the owner's."""

    __slots__ = ("children", "offered", "total", "visits")

    def __init__(self) -> None:
        self.children: dict[object, _Node] = {}
        self.visits = self.offered = 0
        self.total = 0.0

    def child(self, key: object) -> _Node:
        if key not in self.children:
            self.children[key] = _Node()
        return self.children[key]

    def select(self, legal: Sequence[Action], dice: Random) -> Action:
        """A move not yet tried, or else the one with the highest upper confidence bound."""
        children = self.children
        untried = []
        for move in legal:
            if move in children:
                children[move].offered += 1
            else:
                untried.append(move)
        if untried:
            return dice.choice(untried)
        return max(legal, key=lambda move: children[move].bound())

    def bound(self) -> float:
        visits = self.visits or 1
        return self.total / visits + _CURIOSITY * sqrt(log(self.offered + 1) / visits)


def by_chance(legal: Sequence[Action], dice: Random) -> Action:
    return dice.choices(legal, [float(move.probability or 0) for move in legal])[0]


def _witnessed(game: Game, move: Action) -> Callable[[int], bool]:
    """Tells whether a player has seen all of the move that was just made."""
    machine = game._machine
    shape = machine.program.shapes[move._kind]
    if shape.action and shape.action.secret:
        return lambda _: False
    named = named_cards(move._values, (slot.type for slot in shape.slots))
    audience = reduce(
        and_, SafeEvaluator(machine.runtime.sight).of_cards(game._state, named).values(), -1
    )
    return lambda player: bool(audience >> player & 1)


class Playouts:
    """The trees of one decision. `effort` measures the work done, the same on any machine."""

    def __init__(self, aim: Aim) -> None:
        self._aim = aim
        self._roots = [_Node() for _ in aim.rivals]
        self.effort = 0

    def run(self, game: Game, first: Action, dice: Random) -> list[float]:
        """Plays on from the first move to the horizon, and gives its worth to each player."""
        start, allowance = game.scores, game._machine.work + _EFFORT_A_MOVE
        path: list[tuple[int, _Node]] = []
        nodes, move, mark = self._roots, first, start
        for count in range(_LONGEST):
            actor = game.actor
            game.apply(move)
            legal = game.legal_actions()
            self.effort += allowance - game._state[WORK] + len(legal)
            if nodes:
                assert actor is not None
                nodes = self._descend(nodes, game, actor, move, path)
            if count < self._aim.least_moves:
                mark = game.scores
            if not legal or game.scores != mark:
                break
            if game.actor == CHANCE:
                move = by_chance(legal, dice)
            elif nodes:
                move = nodes[game.actor or 0].select(legal, dice)
            else:
                move = legal[int(dice.random() * len(legal))]
        gained = [now - then for now, then in zip(game.scores, start, strict=True)]
        worth = self._aim.worth(gained, game.winners)
        for player, node in path:
            node.visits += 1
            node.total += worth[player]
        return worth

    @staticmethod
    def _descend(
        nodes: list[_Node], game: Game, actor: int, move: Action, path: list[tuple[int, _Node]]
    ) -> list[_Node]:
        """Each player's next node, or none once a new move has been added to a tree."""
        if actor == CHANCE:
            return nodes
        own = nodes[actor].child(move)
        path.append((actor, own))
        if not own.visits:
            return []
        saw = _witnessed(game, move)
        return [
            own if player == actor else node.child((actor, move if saw(player) else move.name))
            for player, node in enumerate(nodes)
        ]
