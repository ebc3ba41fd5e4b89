"""Plays supposed games out. Each player has a tree, which branches only on what they see.

backends/native/runtime/search.c does the same, sum for sum, so change the two together.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import sqrt

from chimera_rules.analysis.utility import Utility, mean
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine import inspect
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.engine.inspect import Allowance, Dice

_LONGEST = 600
_MOST_NODES = 500_000
# The effort of a move, besides the work that the rules count and the moves that it offers.
_EFFORT_A_MOVE = 10


class _Node:
    """`visits`, `total` and `offered` are of the move that leads here, if it is the owner's.

    `log` is close to the logarithm of `offered`, and unlike that is the same on any machine.
    """

    __slots__ = ("children", "log", "offered", "total", "visits")

    def __init__(self) -> None:
        self.children: dict[object, _Node] = {}
        self.visits = self.offered = 0
        self.total = self.log = 0.0

    def child(self, key: object) -> _Node:
        if key not in self.children:
            self.children[key] = _Node()
        return self.children[key]

    def select(self, legal: Sequence[Action], dice: Dice) -> Action:
        """A move not yet tried, or else the one with the highest upper confidence bound."""
        children = self.children
        untried = []
        for move in legal:
            if child := children.get(move.id):
                child.log += 1 / (child.offered + 0.5)
                child.offered += 1
            else:
                untried.append(move)
        if untried:
            return untried[dice.below(len(untried))]
        return max(legal, key=lambda move: children[move.id].bound())

    def bound(self) -> float:
        visits = self.visits or 1
        return self.total / visits + sqrt(self.log / visits)


class Playouts:
    """The trees of one decision. `in_time` says whether there is time for another playout."""

    def __init__(
        self,
        moves: Sequence[Action],
        player: int,
        utility: Utility,
        resample: Callable[[int], Game | None],
        in_time: Callable[[], bool],
    ) -> None:
        self._moves = moves
        self._player = player
        self._utility = utility
        self._resample = resample
        self._in_time = in_time
        self._roots = [_Node() for _ in utility.rivals]
        self._nodes = 0

    def compare(
        self, tried: Sequence[int], seeds: Sequence[int], left: Allowance
    ) -> list[tuple[float, float]]:
        """Tries some of the moves on a deal for each seed, with the same luck for them all.

        It gives for each its total lead over the mean of them, and on how many deals.
        """
        totals, counts = [0.0] * len(tried), [0.0] * len(tried)
        for seed in seeds:
            if not (left and self._in_time()):
                break
            supposed, found = self._resample(seed), {}
            for place, number in enumerate(tried):
                if not (left and self._in_time()):
                    break
                left.playouts -= 1
                # A supposed deal may be one on which the rules fault. It teaches nothing.
                with suppress(RulesError):
                    if supposed and (move := _like(self._moves[number], supposed)):
                        found[place] = self._run(supposed.clone(), move, Dice(seed), left)
            par = mean(list(found.values()))
            for place, worth in found.items() if len(found) > 1 else ():
                totals[place] += worth - par
                counts[place] += 1
        return list(zip(totals, counts, strict=True))

    def _run(self, game: Game, first: Action, dice: Dice, left: Allowance) -> float:
        """Plays on from the first move to the horizon, and gives its worth to the player."""
        start, utility = game.scores, self._utility.in_position(game)
        path: list[tuple[int, _Node]] = []
        nodes, move, mark = self._roots, first, start
        for count in range(_LONGEST):
            actor = game.actor
            game.apply(move)
            legal = game.legal_actions()
            left.effort -= _EFFORT_A_MOVE + inspect.work_done(game) + inspect.listed(legal)
            if nodes and actor != CHANCE:
                nodes = self._descend(nodes, game, actor or 0, move, path)
            if count < self._utility.least_moves:
                mark = game.scores
            if not legal or game.scores != mark or count == _LONGEST - 1:
                break
            if nodes and game.actor != CHANCE:
                move = nodes[game.actor or 0].select(inspect.landmarks(inspect.usual(legal)), dice)
            else:
                move = dice.move(legal)
        gained = [now - then for now, then in zip(game.scores, start, strict=True)]
        worth = utility.worth(gained, game.winners)
        for player, node in path:
            node.visits += 1
            node.total += worth[player]
        return worth[self._player]

    def _descend(
        self,
        nodes: list[_Node],
        game: Game,
        actor: int,
        move: Action,
        path: list[tuple[int, _Node]],
    ) -> list[_Node]:
        """Each player's next node, or none once a new move has been added to a tree."""
        if move.id not in nodes[actor].children:
            if self._nodes == _MOST_NODES:
                return []
            self._nodes += 1
        own = nodes[actor].child(move.id)
        path.append((actor, own))
        if not own.visits:
            return []
        saw, kind = inspect.audience(game, move), inspect.shape(game, move)
        return [
            own if player == actor else node.child((actor, move.id if saw >> player & 1 else kind))
            for player, node in enumerate(nodes)
        ]


def _like(move: Action, game: Game) -> Action | None:
    """The legal move with the same text and id. Which copy of a card is which may differ."""
    legal = game.legal_actions()
    if move in legal and (found := legal[legal.index(move)]).id == move.id:
        return found
    return next((other for other in inspect.landmarks(legal) if other.id == move.id), None)
