"""What one player knows of the hidden part of a game, as a resample carries it."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import Factory, define, frozen

from chimera_rules.backends.python.state import Cards, State
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.resampling.past import Past


@define(eq=False)
class Run:
    """What the rules did between two decisions.

    `before` is the state that `move` was made in; with no move, the state before the game.
    """

    before: State
    move: Action | None
    # The variables that it set and that the player cannot see.
    addresses: frozenset[int] = frozenset()
    shuffles: list[Cards] = Factory(list)
    # What the player saw of it, if chance or a secret move may have had a part.
    seen: list[str] | None = None
    # Under manual chance, how many outcomes of `random` it takes in a row, starting with `move`.
    rolls: int = 0


@frozen(eq=False)
class Belief:
    player: int | None
    slots: tuple[int, ...]
    # The runs that set the variables which are still hidden.
    secrets: tuple[Run, ...]
    # The cards that a hidden choice may have marked out.
    doubtful: int
    # For each card of the game that was resampled, the card that took its place.
    names: Sequence[int] = ()
    # It is of the game that was resampled, and so lacks the new names.
    past: Past = Factory(Past)
