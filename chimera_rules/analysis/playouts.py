"""Plays supposed games out, by a policy if there is one.

Without one, each player has a tree, which branches only on what they see.
backends/native/runtime/search.c does the same, sum for sum, so change the two together.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import sqrt
from typing import cast

from chimera_rules.analysis.policy.network import Policy
from chimera_rules.analysis.utility import Utility, mean
from chimera_rules.compiler.ir.program import DEALS
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine import inspect
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.engine.inspect import Allowance, Dice, Question, Sums, plans

_LONGEST = 600
_MOST_NODES = 500_000
# A playout ends when the rest of it would count for less than this.
_LEAST_REST = 0.2
# The effort of a move, besides the work that the rules count and the moves that it offers.
_EFFORT_A_MOVE = 10
_EFFORT_A_THOUGHT, _EFFORT_AN_OPTION = 300, 30


def effort_of(game: Game) -> int:
    """That of the move which was just made."""
    return _EFFORT_A_MOVE + inspect.work_done(game) + inspect.listed(game.legal_actions())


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
    """Those of one decision. `in_time` says whether there is time for another."""

    def __init__(
        self,
        question: Question,
        utility: Utility,
        policy: Policy | None,
        resample: Callable[[int], Game | None],
        in_time: Callable[[], bool],
    ) -> None:
        self._question = question
        self._utility = utility
        self._policy = policy
        self._resample = resample
        self._in_time = in_time
        self._roots = [_Node() for _ in utility.rivals if question.has_trees]
        self._nodes = 0

    def compare(self, tried: Sequence[int], seeds: Sequence[int], left: Allowance) -> list[Sums]:
        """Tries some of the moves on a deal for each seed, with the same luck for them all."""
        sums = [Sums(0.0, 0.0, 0.0)] * len(tried)
        for seed in seeds:
            if not (left and self._in_time()):
                break
            supposed, found = self._resample(seed), {}
            for place, number in enumerate(tried):
                if not (left and self._in_time()):
                    break
                left.playouts -= 1
                wanted = self._question.moves[number]
                # A supposed deal may be one on which the rules fault. It teaches nothing.
                with suppress(RulesError):
                    if supposed and ((move := wanted and _like(wanted, supposed)) or not wanted):
                        found[place] = self._run(supposed.clone(), move, Dice(seed), left)
            par = mean([worth for worth, _ in found.values()])
            for place, (worth, points) in found.items() if len(found) > 1 else ():
                had = sums[place]
                sums[place] = Sums(had.lead + (worth - par), had.deals + 1, had.points + points)
        return sums

    def _next(
        self, game: Game, trail: plans.Trail, dice: Dice, left: Allowance
    ) -> tuple[Action, float | None]:
        """A move, and the outlook of a policy that had a choice."""
        if not self._policy:
            return cast(Action, dice.move(game.legal_actions())), None
        move, (logits, outlook) = self._policy.move(inspect.state(game), trail, dice)
        left.effort -= _EFFORT_A_THOUGHT + _EFFORT_AN_OPTION * len(logits) if logits else 0
        return move, outlook

    def _run(
        self, game: Game, first: Action | None, dice: Dice, left: Allowance
    ) -> tuple[float, float]:
        """Plays on to the horizon. It gives the worth to the player, and how much is points."""
        start, utility, policy = game.scores, self._utility.in_position(game), self._policy
        state, guide, asker = inspect.state(game), self._question.guide, self._question.player
        trail, faith = (guide.trail, guide.faith) if guide else (plans.Trail(), 0)
        path: list[tuple[int, _Node]] = []
        nodes, mark, deals = self._roots, start, state[DEALS]
        worth, points, rest = 0.0, 0.0, 1.0

        def worths(winners: Sequence[int]) -> list[float]:
            gained = [now - then for now, then in zip(game.scores, start, strict=True)]
            return utility.worth(gained, winners)

        move = first or self._next(game, trail, dice, left)[0]
        for count in range(_LONGEST):
            actor, trail = game.actor, policy.after(trail, state, move) if policy else trail
            game.apply(move)
            legal = game.legal_actions()
            left.effort -= effort_of(game)
            if nodes and actor != CHANCE:
                nodes = self._descend(nodes, game, actor or 0, move, path)
            if count < utility.least_moves:
                mark = game.scores
            is_far_enough = state[DEALS] != deals if policy else game.scores != mark
            if not legal or is_far_enough or count == _LONGEST - 1:
                break
            if nodes and game.actor != CHANCE:
                move = nodes[game.actor or 0].select(inspect.landmarks(inspect.usual(legal)), dice)
                continue
            move, outlook = self._next(game, trail, dice, left)
            if faith and outlook is not None and game.actor == asker:
                hope = worths(())[asker] + outlook
                share = rest if rest * (1 - faith) < _LEAST_REST else rest * faith
                worth, points = worth + share * (hope - utility.toll * count), points + share * hope
                if not (rest := rest - share):
                    return worth, points
        last = worths(game.winners)
        for player, node in path:
            node.visits += 1
            node.total += last[player]
        worth += rest * (last[asker] - utility.toll * count)
        return worth, points + rest * worths(())[asker]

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
    legal = game.legal_actions() if move.seat is None else inspect.out_of_turn(game, move.seat)
    if move in legal and (found := legal[legal.index(move)]).id == move.id:
        return found
    return next((other for other in inspect.landmarks(legal) if other.id == move.id), None)
