"""What a solver must be told of a game in advance: its payoffs, their bounds, and its length."""

from __future__ import annotations

import random

from attrs import evolve, frozen

from chimera_rules.adapters.payoffs import Payoff, paid_by, shared_win, usual_payoff, wins
from chimera_rules.adapters.tree import Node, Tree, check_choice, explaining
from chimera_rules.diagnostics import error
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.limits import LARGEST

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
        found = paid_by(self.payoff, game)
        if not self.least <= min(found) <= max(found) <= self.most:
            title = f"The returns {found} are outside the bounds {self.least:g} to {self.most:g}."
            raise error("payoff", title, None, "Give 'as_game' wider 'bounds'.")
        if self.total is not None and abs(sum(found) - self.total) > _ROUNDING:
            title = f"The returns {found} do not add up to {self.total:g}."
            raise error("payoff", title, None, "Give 'as_game' zero_sum=False.")
        return found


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
    payoff = payoff or usual_payoff(tree.program, positions)
    paid = [paid_by(payoff, game) for game in positions]
    terms = _exact(payoff, paid, leaves) if leaves else _safe(tree, payoff, paid)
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
    bound = 1.0 if payoff in (wins, shared_win) else float(LARGEST)
    cancel = any(map(any, paid)) and all(abs(sum(each)) < _ROUNDING for each in paid)
    identical = len(sides) > 1 and len(set(sides)) == 1 and all(len(set(x)) == 1 for x in paid)
    total = 0.0 if cancel or payoff is wins else None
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
