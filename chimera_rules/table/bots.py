"""The bots that take the places which people leave."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from chimera_rules.analysis.bots import QUICK_SEARCH, RandomBot, named_bot
from chimera_rules.analysis.interruptions import interruption
from chimera_rules.analysis.search import SearchBot
from chimera_rules.analysis.teaching import training_advice
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Game


class Hint(NamedTuple):
    """The best few moves with their worths, and whether the bot has learnt just these rules."""

    moves: list[tuple[str, float | None]]
    learnt: bool


# A bot is kept, so that it keeps to a line which it has found.
@lru_cache(maxsize=8)
def _seated(name: str) -> RandomBot | SearchBot:
    return named_bot(QUICK_SEARCH if name == "search" else name, prompt=True)


def searched_move(name: str, game: Game) -> str:
    return str(_seated(name)(game))


def searched_interruption(names: Mapping[int, str], game: Game) -> str | None:
    move = interruption(game, {player: _seated(name) for player, name in names.items()})
    return move and str(move)


def hint(game: Game) -> Hint:
    moves = adviser(None).advice(game)
    rounded = [(str(move), worth and round(worth, 2)) for move, worth in moves]
    return Hint(rounded, training_advice(game.rules) is None)


def adviser(seed: int | None) -> SearchBot:
    """A budget in seconds would make a seeded game differ from one run to the next."""
    bot = _seated("search") if seed is None else named_bot("search", seed)
    assert isinstance(bot, SearchBot)
    return bot


def random_move(game: Game) -> str:
    """A seeded game repeats. The hash keeps the bot's moves from giving the seed away."""
    position = f"{inspect.start(game).seed} {inspect.move_count(game)}"
    return RandomBot(seed=int.from_bytes(hashlib.sha256(position.encode()).digest()))(game)
