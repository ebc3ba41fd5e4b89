"""What a solver must be told of a game in advance: its payoffs, their bounds, and its length."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from attrs import evolve, frozen

from chimera_rules.adapters.tree import Node, Tree, check_choice, explaining
from chimera_rules.compiler.ir.program import Program
from chimera_rules.diagnostics import RulesError, error
from chimera_rules.engine import inspect
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.limits import LARGEST

Payoff = Callable[[Game], Sequence[float]]

_MOST_NODES = 50_000
_GAMES = 100
_MOVES = 6_000
_ROUNDING = 1e-9


@frozen
class Terms:
    """`total` is what the returns always add up to, if anything.

    `moves` and `chances` are the most edges of each kind on one branch.
    """

    payoff: Payoff
    least: float
    most: float
    total: float | None
    identical: bool
    moves: int
    chances: int

    def returns(self, game: Game) -> list[float]:
        """It raises rather than let a solver rely on terms that do not hold."""
        found = _paid(self.payoff, game)
        if not self.least <= min(found) <= max(found) <= self.most:
            title = f"The returns {found} are outside the bounds {self.least:g} to {self.most:g}."
            raise error("payoff", title, None, "Give 'as_game' wider 'bounds'.")
        if self.total is not None and abs(sum(found) - self.total) > _ROUNDING:
            title = f"The returns {found} do not add up to {self.total:g}."
            raise error("payoff", title, None, "Give 'as_game' zero_sum=False.")
        return found


def _paid(payoff: Payoff, game: Game) -> list[float]:
    given = payoff(game)
    with suppress(TypeError, ValueError):
        found = [float(each) for each in given]
        if len(found) == game.rules.players and all(map(math.isfinite, found)):
            return found
    raise error("payoff", f"'payoff' must give a number for each player, not {given!r:.80}.")


def surveyed(
    tree: Tree, payoff: Payoff | None, bounds: tuple[float, float] | None, zero_sum: bool | None
) -> Terms:
    """They are exact if the whole tree can be walked. Otherwise they rest on random games."""
    with explaining(tree.rules):
        positions, narrow = _sample(tree)
    leaves = _leaves(tree) if narrow else None
    if leaves:
        positions = [leaf.game for leaf in leaves]
    elif payoff:
        positions = [game for game in positions if game.is_over]
    usual = _usual_payoff(tree.program, positions)
    paid = [_paid(payoff or usual, game) for game in positions]
    terms = _exact(payoff or usual, paid, leaves) if leaves else _safe(tree, payoff or usual, paid)
    if bounds:
        terms = evolve(terms, least=float(bounds[0]), most=float(bounds[1]))
    if zero_sum is not None:
        terms = evolve(terms, total=0.0 if zero_sum else None)
    for game in positions if bounds or zero_sum else ():
        terms.returns(game)
    return terms


def _exact(payoff: Payoff, paid: list[list[float]], leaves: list[Node]) -> Terms:
    least, most = min(map(min, paid)), max(map(max, paid))
    sums = [sum(each) for each in paid]
    return Terms(
        payoff,
        least,
        # OpenSpiel wants some room between the bounds.
        most if most > least else least + 1,
        round(sums[0], 9) + 0.0 if max(sums) - min(sums) < _ROUNDING else None,
        len(paid[0]) > 1 and all(len(set(each)) == 1 for each in paid),
        max(leaf.moves for leaf in leaves),
        max(leaf.chances for leaf in leaves),
    )


def _safe(tree: Tree, payoff: Payoff, paid: list[list[float]]) -> Terms:
    """Good play can score what random play never does, so a sample sets no bounds."""
    sides = tree.program.sides[: tree.program.players]
    bound = 1.0 if payoff in (_wins, _shared_win) else float(LARGEST)
    cancel = any(map(any, paid)) and all(abs(sum(each)) < _ROUNDING for each in paid)
    identical = len(sides) > 1 and len(set(sides)) == 1 and all(len(set(x)) == 1 for x in paid)
    total = 0.0 if cancel or payoff is _wins else None
    chances = tree.max_chance if tree.outcomes else 0
    return Terms(payoff, -bound, bound, total, identical, tree.max_moves, chances)


def _sample(tree: Tree) -> tuple[list[Game], bool]:
    """The positions of random games in which the scores changed or play stopped.

    With them comes whether the games had few enough choices for the tree to be small.
    """
    dice, left, positions, narrow = random.Random(0), _MOVES, [], True
    for _ in range(_GAMES):
        game, branches, moves = tree.root.game.clone(), 1, 0
        while left and moves < tree.max_moves and not game.is_over:
            check_choice(game)
            legal, scores = game.legal_actions(), game.scores
            branches = min(branches * len(legal), _MOST_NODES + 1)
            left, moves = left - 1, moves + (game.actor != CHANCE)
            game.apply(dice.choice(legal))
            if game.scores != scores and not game.is_over:
                positions.append(game.clone())
        narrow = narrow and branches <= _MOST_NODES
        positions.append(game)
        if not left:
            break
    return positions, narrow


def _leaves(tree: Tree) -> list[Node] | None:
    """Every leaf, or None if the tree is too large. A small tree keeps its nodes from now on."""
    tree.keeps, found, waiting, left = True, [], [tree.root], _MOST_NODES
    while waiting:
        node = waiting.pop()
        if node.is_leaf:
            found.append(node)
        elif (left := left - len(edges := node.edges())) < 0:
            tree.keeps, tree.root = False, Node(tree, tree.root.game, None, None)
            return None
        else:
            waiting += map(node.child, edges)
    return found


def _scores(sign: int, game: Game) -> list[float]:
    return [sign * score for score in game.scores]


def _wins(game: Game) -> list[float]:
    """The winners share 1 and the losers share -1."""
    count, winners = game.rules.players, game.winners
    if len(winners) in (0, count):
        return [0] * count
    return [1 / len(winners) if n in winners else -1 / (count - len(winners)) for n in range(count)]


def _shared_win(game: Game) -> list[float]:
    """For players who win or lose together."""
    return [(1 if game.winners else -1) * game.is_over] * game.rules.players


def _usual_payoff(program: Program, positions: Sequence[Game]) -> Payoff:
    """The scores, negated if the lowest wins. If they do not say who wins, just who does."""
    splits = list(_splits(positions))
    for sign in (1, -1):
        if program.game.scores and all(
            sign * (a - b) >= 0 for won, lost in splits for a in won for b in lost
        ):
            return partial(_scores, sign)
    return _wins if splits or len(set(program.sides[: program.players])) > 1 else _shared_win


def _splits(positions: Sequence[Game]) -> Iterator[tuple[list[int], list[int]]]:
    """The scores of those who would win and of those who would not, where there are both."""
    for game in positions:
        # The rules need only say who wins once the game is over.
        with suppress(RulesError):
            ahead = inspect.leaders(game)
            if 0 < len(ahead) < game.rules.players:
                behind = [score for n, score in enumerate(game.scores) if n not in ahead]
                yield [game.scores[n] for n in ahead], behind
