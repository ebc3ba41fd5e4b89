"""Ways of choosing moves. Uniform play seldom reaches the corners, so most are skewed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

from attrs import frozen

from chimera_rules.backends.python.memo import Memo
from chimera_rules.engine.actions.action import Action

Style = Callable[[Sequence[Action]], Action]
# Takes the legal moves and the player who is to choose among them.
Chooser = Callable[[Sequence[Action], int], Action]

# How often a player forgets their style, so that no style repeats itself for ever.
_LAPSES = 0.1


def _uniform(luck: Random) -> Style:
    return luck.choice


def _first(luck: Random) -> Style:
    return lambda legal: legal[0]


def _last(luck: Random) -> Style:
    return lambda legal: legal[-1]


def _favourite_actions(luck: Random) -> Style:
    """Some kinds of move are loved and others shunned, however many of each are on offer."""
    liking: Memo[str, float] = Memo(lambda name: 100 ** luck.random())

    def choose(legal: Sequence[Action]) -> Action:
        names = list(dict.fromkeys(move.name for move in legal))
        (name,) = luck.choices(names, [liking[name] for name in names])
        return luck.choice([move for move in legal if move.name == name])

    return choose


def _favourite_moves(luck: Random) -> Style:
    liking: Memo[str, float] = Memo(lambda move: luck.random())
    return lambda legal: max(legal, key=liking.__getitem__)


def _curious(luck: Random) -> Style:
    """Makes the move that it has made least."""
    made: Memo[str, float] = Memo(lambda move: luck.random())

    def choose(legal: Sequence[Action]) -> Action:
        move = min(legal, key=made.__getitem__)
        made[move] += 1
        return move

    return choose


STYLES = (_uniform, _favourite_actions, _curious, _favourite_moves, _first, _last)


@frozen
class Plan:
    """All that decides a game. The `styles` go round the table as often as need be."""

    seed: int
    styles: tuple[int, ...]
    luck: int

    def chooser(self) -> Chooser:
        luck = Random(f"{self.seed} {self.styles} {self.luck}")
        styles = [STYLES[number](luck) for number in self.styles]

        def choose(legal: Sequence[Action], player: int) -> Action:
            if luck.random() < _LAPSES:
                return luck.choice(legal)
            return styles[player % len(styles)](legal)

        return choose
