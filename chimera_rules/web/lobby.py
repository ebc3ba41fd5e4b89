"""The live games: opens, finds and forgets them. No game waits here for another's rules."""

from __future__ import annotations

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial

from chimera_rules.diagnostics import RulesError, error
from chimera_rules.engine.game import Game
from chimera_rules.engine.loader import Loader
from chimera_rules.limits import LARGEST
from chimera_rules.table.session import Session
from chimera_rules.table.setup import Setup
from chimera_rules.web.access import Access, from_store, to_store
from chimera_rules.web.bots import Bots
from chimera_rules.web.library import Choice, Library
from chimera_rules.web.room import Room
from chimera_rules.web.store import Store

# When the server is full, a game that has been left for this many seconds gives up its place.
_LEFT_WHEN_OVER = 60
_LEFT_UNFINISHED = 24 * 60 * 60
# Busy threads slow each other, so only this many saves are opened at a time, and only this many
# bots move at a time in games that came from saves.
_STRANGERS = 2


class Lobby:
    def __init__(
        self, library: Library, store: Store | None, most_games: int, *, native_saves: bool = False
    ) -> None:
        self.library = library
        self._native_saves = native_saves
        self._bots, self._strangers_bots = Bots(most_games), Bots(_STRANGERS)
        self._store = store
        self._most_games = most_games
        self._rooms: dict[str, Room] = {}
        self._fetching: dict[str, asyncio.Task[Room]] = {}
        self._restoring = asyncio.Semaphore(_STRANGERS)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        # A few slow games would fill the usual pool. This one adds a thread when none is idle.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(LARGEST))
        watching = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            watching.cancel()
            await self.close()
            self._bots.close()
            self._strangers_bots.close()

    async def close(self) -> None:
        stopping = error("stopping", "The server is stopping.")
        await asyncio.gather(*(room.close(stopping) for room in self._rooms.values()))

    async def restore(self, save: str) -> Game:
        """A save from anybody."""
        async with self._restoring:
            return await asyncio.to_thread(Loader(native=self._native_saves).restore, save)

    def _write(self, name: str, access: Access, setup: Setup, game: Game) -> None:
        if self._store:
            self._store.write(name, to_store(access, setup), game.save())

    async def _admit(self, name: str, access: Access, setup: Setup, game: Game) -> Room:
        while len(self._rooms) >= self._most_games:
            await self._dismiss(self._abandoned())
        bots = self._bots if access.choice else self._strangers_bots
        room = self._rooms[name] = Room(access, setup, game, bots, partial(self._write, name))
        if self._follows(room) and self.library.problems:
            room.session.report(self.library.problems)
        return room

    def _abandoned(self) -> str:
        now = time.monotonic()
        for name, room in sorted(self._rooms.items(), key=lambda pair: pair[1].visited):
            over = room.session.game.is_over and not room.session.setup.cut
            if now - room.visited > (_LEFT_WHEN_OVER if over else _LEFT_UNFINISHED):
                return name
        hint = "Delete a game, or start the server with a higher --max-games."
        raise error("full", f"This server already has {self._most_games} live games.", None, hint)

    async def _dismiss(self, name: str, *, forget: bool = False) -> None:
        """The room is listed until the end, so that nobody fetches a second from the store."""
        room = self._rooms.get(name)
        try:
            if room:
                await room.close()
            if forget and self._store:
                await asyncio.to_thread(self._store.delete, name)
        finally:
            if room and self._rooms.get(name) is room:
                del self._rooms[name]

    async def open(self, access: Access, setup: Setup, game: Game) -> str:
        name = secrets.token_hex(12)
        room = await self._admit(name, access, setup, game)
        try:
            await room.run(lambda now: self._write(name, room.access, now.setup, now.game))
        except RulesError:
            await self._dismiss(name)
            raise
        return name

    async def find(self, name: str) -> Room:
        if name not in self._rooms and name not in self._fetching:
            self._fetching[name] = asyncio.create_task(self._fetch(name))
        fetching = self._fetching.get(name)
        room = await asyncio.shield(fetching) if fetching else self._rooms[name]
        room.visited = time.monotonic()
        return room

    async def _stored(self, name: str) -> tuple[Access, Setup, str]:
        row = await asyncio.to_thread(self._store.read, name) if self._store else None
        if row is None:
            raise error("not-found", "There is no such game here.")
        return *from_store(row[0]), row[1]

    async def _fetch(self, name: str) -> Room:
        try:
            access, setup, save = await self._stored(name)
            # A stored game is opened however long it has run. Its rules may be a stranger's.
            native = self._native_saves or access.choice is not None
            loader = Loader(native=native, replay_work=LARGEST, save_size=LARGEST)
            game = await asyncio.to_thread(loader.restore, save)
            room = await self._admit(name, access, setup, game)
            # The rules that cut a game short may have been mended while the server was down.
            if (self.library.edited or setup.cut) and self._follows(room):
                await room.run(partial(self._reload, room.access.choice))
            return room
        finally:
            del self._fetching[name]

    async def access(self, name: str) -> Access:
        """It runs no rules, so it serves for a game that cannot be opened."""
        room = self._rooms.get(name)
        return room.access if room else (await self._stored(name))[0]

    async def delete(self, name: str) -> None:
        # A game that is on its way from the store would outlive its record.
        with suppress(RulesError):
            await self.find(name)
        await self._dismiss(name, forget=True)

    def _follows(self, room: Room) -> bool:
        choice = room.access.choice
        return choice is not None and choice.name == self.library.served

    async def _watch(self) -> None:
        async for _ in self.library.edits():
            await asyncio.gather(*map(self._follow, self._rooms.values()))

    async def _follow(self, room: Room) -> None:
        if self._follows(room):
            # The room may have closed.
            with suppress(RulesError):
                await room.run(partial(self._reload, room.access.choice))

    def _reload(self, choice: Choice | None, session: Session) -> None:
        assert choice is not None
        try:
            if self.library.problems:
                raise RulesError(*self.library.problems)
            session.reload(self.library.ruleset(choice))
        except RulesError as failure:
            session.report(failure.diagnostics)
