"""The bots that take the places which people leave."""

from __future__ import annotations

import hashlib

from chimera_rules.analysis.bots import QUICK_SEARCH, RandomBot, named_bot
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Game


def searched_move(game: Game) -> str:
    return str(named_bot(QUICK_SEARCH)(game))


def random_move(game: Game) -> str:
    """A seeded game repeats. The hash keeps the bot's moves from giving the seed away."""
    position = f"{inspect.start(game).seed} {inspect.move_count(game)}"
    return RandomBot(seed=int.from_bytes(hashlib.sha256(position.encode()).digest()))(game)
