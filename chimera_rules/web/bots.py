"""Bots' moves. A search runs in another process, so that it holds up no other game."""

from __future__ import annotations

import asyncio
import hashlib
import os
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack

from chimera_rules.analysis.bots import QUICK_SEARCH, RandomBot, named_bot
from chimera_rules.analysis.running import local_pool
from chimera_rules.diagnostics import error
from chimera_rules.engine.game import Game
from chimera_rules.engine.origins import Start


def _search(game: Game) -> str:
    return str(named_bot(QUICK_SEARCH)(game))


def _at_random(game: Game) -> str:
    """A seeded game repeats. The hash keeps the bot's moves from giving the seed away."""
    assert isinstance(game._origin, Start)
    key = hashlib.sha256(f"{game._origin.seed} {game._count()}".encode()).digest()
    return RandomBot(seed=int.from_bytes(key))(game)


class Bots:
    """`at_once` is how many games' bots may be making a move in the server's own process."""

    def __init__(self, at_once: int) -> None:
        self.turns = asyncio.Semaphore(at_once)
        self._open = ExitStack()
        self._pool: Executor | None = None

    async def move(self, bot: str, game: Game) -> str:
        if bot == "random" or len(game.legal_actions()) == 1:
            return _at_random(game)
        # A worker may die, as when memory runs short. Fresh ones get one more try.
        for _ in range(2):
            pool = self._pool or self._open.enter_context(local_pool(max(4, os.cpu_count() or 1)))
            self._pool = pool
            try:
                return await asyncio.wrap_future(pool.submit(_search, game))
            except BrokenExecutor:
                if self._pool is pool:
                    self.close()
        raise error("workers", "The bot's process has died, perhaps for lack of memory.")

    def close(self) -> None:
        self._pool = None
        self._open.close()
