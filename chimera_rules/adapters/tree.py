"""A ruleset as a game tree, with explicit chance and a whole number on each edge."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from chimera_rules.adapters.recall import Recollection
from chimera_rules.adapters.turns import MOST_IDS, Numbering, Turn
from chimera_rules.diagnostics import RulesError, Span, error
from chimera_rules.engine import inspect
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import CHANCE, Game, Ruleset
from chimera_rules.engine.inspect import refused

# An edge, or else the player and the seed of a resample.
Step = int | tuple[int, int]
# The last step, and the path that led to it.
Path = tuple[Step, "Path"] | None

_CHANCE_A_MOVE = 100


def _inexpressible(rules: Ruleset, why: str, span: Span | None, hint: str) -> RulesError:
    return error("inexpressible", f"{rules.title} cannot be made a game tree: {why}", span, hint)


@contextmanager
def explaining(rules: Ruleset) -> Iterator[None]:
    """A fault that only manual chance causes is no fault of the rules."""
    try:
        yield
    except RulesError as failure:
        if failure.diagnostics[0].code != "unsettled":
            raise
        why = "a rule here looks at shuffled cards that have not been drawn."
        hint = "Have a step move the cards to another zone first, so that chance can name them."
        raise _inexpressible(rules, why, failure.diagnostics[0].span, hint) from None


def check_choice(game: Game) -> None:
    """Refuses a decision that hides a random draw."""
    if game.actor != CHANCE and (shape := inspect.blind_pick(game)):
        why = "a player picks among hidden cards that look alike, which is chance in disguise."
        hint = "Let the rules take the card, with 'random of', or keep those cards in a row."
        raise _inexpressible(game.rules, why, shape.span, hint)


class Tree:
    """A branch is cut off after `max_moves` edges of players, or `max_chance` of chance.

    A tree is not pickled: `found_again` is, and must give it back.
    """

    def __init__(self, rules: Ruleset, max_moves: int, found_again: Callable[[], Tree]) -> None:
        self.rules, self.program = rules, inspect.program(rules)
        self._found_again = found_again
        self.numbering = Numbering(rules, in_pieces=False, out_of_turn=True)
        self.max_moves, self.max_chance = max_moves, _CHANCE_A_MOVE * max_moves
        # Whether nodes hold on to their children, which only a small tree can afford.
        self.keeps = False
        with explaining(rules):
            game = rules.new_game(0, manual_chance=True)
        # Chance's ids follow the players'. If they are too many, an outcome goes by its place.
        self.first_outcome: int = rules.to_dict()["action_ids"]
        self.outcomes = inspect.machine(game).runtime.catalogue.count - self.first_outcome
        self.by_place = self.outcomes > MOST_IDS
        if self.by_place:
            limits = self.program.limits
            self.outcomes = max(limits.list_length, limits.cards)
        self.root = Node(self, game, None, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._found_again, ()

    def at(self, steps: list[Step]) -> Node:
        node = self.root
        for step in steps:
            node = node.resampled(*step) if isinstance(step, tuple) else node.child(step)
        return node


class Node:
    """It never changes. `turn` is None at a leaf, and where chance moves."""

    def __init__(
        self,
        tree: Tree,
        game: Game,
        parent: Node | None,
        step: Step | None,
        turn: Turn | None = None,
    ) -> None:
        self.tree, self.game = tree, game
        self.path: Path = None
        # How many edges of players and of chance lead here.
        self.moves = self.chances = 0
        # For observers: what each player recalls here or higher up, and their information state.
        self.recollections: dict[int, Recollection] = {}
        self.strings: dict[int, str] = {}
        if parent and step is not None:
            edge, by_chance = isinstance(step, int), parent.game.actor == CHANCE
            self.path, self.recollections = (step, parent.path), parent.recollections.copy()
            self.moves = parent.moves + (edge and not by_chance)
            self.chances = parent.chances + (edge and by_chance)
        cut_off = self.moves >= tree.max_moves or self.chances >= tree.max_chance
        self.is_leaf = game.is_over or cut_off
        self.turn = None if self.is_leaf else turn
        if not (self.is_leaf or turn or game.actor == CHANCE):
            check_choice(game)
            self.turn = tree.numbering.first_turn(game)
        self._children: dict[int, Node] = {}

    def outcomes(self) -> dict[int, Action]:
        """Where chance moves, each of its edges in order."""
        if self.is_leaf or self.turn:
            return {}
        legal, first = self.game.legal_actions(), self.tree.first_outcome
        if self.tree.by_place:
            return dict(enumerate(legal))
        return dict(sorted([(move.id - first, move) for move in legal]))

    def edges(self) -> list[int]:
        return self.turn.numbers() if self.turn else list(self.outcomes())

    def child(self, edge: int) -> Node:
        if edge in self._children:
            return self._children[edge]
        if self.is_leaf:
            raise refused("The game is over.")
        found = self.turn.after(edge) if self.turn else self.outcomes().get(edge)
        if found is None:
            raise refused(f"Chance cannot give {edge!r:.40} here.")
        if isinstance(found, Turn):
            child = Node(self.tree, self.game, self, edge, found)
        else:
            game = self.game.clone()
            with explaining(game.rules):
                game.apply(found)
            child = Node(self.tree, game, self, edge)
        if self.tree.keeps:
            self._children[edge] = child
        return child

    def resampled(self, player: int, seed: int) -> Node:
        """Another player's turn starts again, since how far it had got may tell of their cards."""
        game, turn = self.game.resample(player, seed), self.turn
        if turn and (turn.player == player or turn.seat is None):
            chosen = turn.chosen if turn.player == player else None
            turn = Turn(self.tree.numbering, game, turn.seat, chosen)
        else:
            turn = None
        node = Node(self.tree, game, self, (player, seed), turn)
        node.recollections = {n: own for n, own in self.recollections.items() if n == player}
        return node

    def __deepcopy__(self, memo: object) -> Node:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        steps, path = [], self.path
        while path:
            steps.append(path[0])
            path = path[1]
        return self.tree.at, (steps[::-1],)
