"""Other games are answered while one is slow, and a limit is reported wherever it is met."""

import asyncio
import threading
from contextlib import asynccontextmanager

import httpx
import pytest

import chimera_rules as cr
from chimera_rules.engine import loader
from chimera_rules.limits import Limits
from chimera_rules.table import frames
from chimera_rules.table.session import Session
from chimera_rules.table.setup import Setup
from chimera_rules.web.library import Library
from chimera_rules.web.lobby import Lobby
from chimera_rules.web.server import application
from chimera_rules.web.store import Store
from tests.web.serving import RANDOM, Match, good, refusal

SLOW = """\
game slow
option players: 2
action wait
step play_game:
  ask 0 to wait
  ask 1 to wait
"""
# More than the threads that asyncio or Starlette would start.
MANY = 45
# Only a failing test waits this long.
GIVE_UP = 60


class Hold:
    """Stops each call of an engine function that `slow` picks out, until it is released."""

    def __init__(self, monkeypatch, owner, name, slow):
        self.released, self._entered = threading.Event(), asyncio.Semaphore(0)
        real, loop = getattr(owner, name), asyncio.get_running_loop()

        def held(*arguments, **keywords):
            if slow(*arguments):
                assert threading.current_thread() is not threading.main_thread()
                loop.call_soon_threadsafe(self._entered.release)
                self.released.wait(2 * GIVE_UP)
            return real(*arguments, **keywords)

        monkeypatch.setattr(owner, name, held)

    async def while_others_play(self, http, requests, held):
        """The answers to the requests, of which `held` were inside the engine all the while."""
        pending = [asyncio.create_task(request) for request in requests]
        try:
            async with asyncio.timeout(GIVE_UP):
                for _ in range(held):
                    await self._entered.acquire()
                await play_another_game(http)
            assert not any(request.done() for request in pending)
        finally:
            self.released.set()
        return await asyncio.gather(*pending)


async def play_another_game(http):
    good(await http.get("/rulesets"))
    good(await http.get("/rulesets/leduc_poker"))
    wanted = {"ruleset": "leduc_poker", "players": [{}, RANDOM]}
    match = Match(http, good(await http.post("/games", json=wanted)))
    state = good(await match.post(0, 0, "check"))
    state = good(await match.ask("GET", "/wait", 0, params={"version": state["version"]}))
    assert state["move"] >= 2
    good(await match.ask("DELETE", "", None))


@asynccontextmanager
async def serving(folder):
    store = Store(folder)
    lobby = Lobby(Library(None, (), {}), store, 100)
    transport = httpx.ASGITransport(application(lobby, host="localhost"))
    try:
        async with lobby.running():
            async with httpx.AsyncClient(
                transport=transport, base_url="http://localhost/api/v1"
            ) as http:
                yield http
    finally:
        store.close()


def post_save(http):
    return http.post("/saves", json={"save": cr.loads(SLOW).new_game(0).save()})


def is_slow(game, *_):
    return game.rules.name == "slow"


def test_while_saves_are_opened(tmp_path, monkeypatch):
    async def run():
        async with serving(tmp_path) as http:
            hold = Hold(monkeypatch, loader, "restore_save", lambda *_: True)
            return await hold.while_others_play(http, [post_save(http) for _ in range(MANY)], 2)

    assert {answer.status_code for answer in asyncio.run(run())} == {201}


@pytest.mark.parametrize("call", ["view", "apply", "save"])
def test_while_games_from_saves_are_busy(tmp_path, monkeypatch, call):
    async def run():
        async with serving(tmp_path) as http:
            matches = [Match(http, good(await post_save(http))) for _ in range(MANY)]
            hold = Hold(monkeypatch, cr.Game, call, is_slow)
            moves = [match.post(0, 0, "wait") for match in matches]
            return await hold.while_others_play(http, moves, MANY)

    assert {answer.json()["move"] for answer in asyncio.run(run())} == {1}


def test_while_a_busy_game_waits_to_be_deleted(tmp_path, monkeypatch):
    async def run():
        async with serving(tmp_path) as http:
            match = Match(http, good(await post_save(http)))
            hold = Hold(monkeypatch, cr.Game, "view", is_slow)
            requests = [match.ask(method, "", None) for method in ("GET", "DELETE")]
            return await hold.while_others_play(http, requests, 1)

    assert [answer.status_code for answer in asyncio.run(run())] == [200, 204]


def test_while_a_game_comes_back_from_the_store(tmp_path, monkeypatch):
    async def run():
        async with serving(tmp_path) as http:
            opened = good(await post_save(http))
        async with serving(tmp_path) as http:
            hold = Hold(monkeypatch, loader, "restore_save", lambda *_: True)
            moves = [Match(http, opened).post(0, 0, "wait") for _ in range(2)]
            return await hold.while_others_play(http, moves, 1)

    # Both requests reach one table, so the second move is stale.
    assert sorted(answer.status_code for answer in asyncio.run(run())) == [200, 409]


def test_while_other_options_are_compiled(tmp_path, monkeypatch):
    async def run():
        hold = Hold(monkeypatch, Library, "_compile", lambda _, name, *__: name == "whist")
        async with serving(tmp_path) as http:
            return await hold.while_others_play(http, [http.get("/rulesets/whist")], 1)

    assert [answer.status_code for answer in asyncio.run(run())] == [200]


@pytest.mark.parametrize(
    ("owner", "call", "method", "path"),
    [
        (cr.Game, "_follow", "GET", "/log"),
        (cr.View, "to_dict", "GET", "/actions"),
        (cr.Action, "to_dict", "GET", "/actions"),
        (cr.Game, "save", "POST", "/actions"),
    ],
)
def test_a_limit_is_reported_and_the_game_goes_on(tmp_path, monkeypatch, owner, call, method, path):
    def exceed(*_):
        raise Limits().exceeded("work", None)

    async def run():
        async with serving(tmp_path) as http:
            match = Match(http, good(await post_save(http)))
            good(await match.ask("GET", "", 0))
            with monkeypatch.context() as patch:
                patch.setattr(owner, call, exceed)
                answer = await match.ask(method, path, 0, json={"move": 0, "action": "wait"})
            assert refusal(answer) == (422, "limit")
            assert good(await match.post(0, 0, "wait"))["move"] == 1

    asyncio.run(run())


def test_a_view_that_is_too_large_is_explained_to_a_player():
    game = cr.Loader(view_size=1).load("whist").new_game(0)
    state = Session(Setup(()), game, lambda *_: None).state(0)
    assert state["view"] is None and "view_size" in state["fault"]
    assert frames.log_by_move(game, 0, 0, frames=True)[0]["frames"] == []


def test_only_the_latest_frames_are_given_when_views_are_large(monkeypatch):
    game = cr.loads(SLOW).new_game(0)
    game.apply("wait")
    assert [len(move["frames"]) for move in frames.log_by_move(game, 0, 0, frames=True)] == [1, 1]
    monkeypatch.setattr(frames, "_MOST_CHARACTERS", 1)
    assert [len(move["frames"]) for move in frames.log_by_move(game, 0, 0, frames=True)] == [0, 1]
