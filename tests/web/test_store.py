import json
import random
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import httpx

from tests.web.serving import PERSON, RANDOM, Match, Server, good, refusal

GOLDEN = Path(__file__).parents[1] / "golden" / "store"


def test_killing_the_server_loses_no_acknowledged_move(tmp_path):
    def play(match, dice):
        try:
            while move := match.step(dice.choice):
                acknowledged[match.opened["id"]].append(move)
                if sum(map(len, acknowledged.values())) >= enough:
                    server.process.kill()
        except httpx.TransportError:
            pass

    games, acknowledged = [], {}
    for enough in (20, 45, 70):
        with Server("--store", tmp_path) as server:
            games = games or [server.start(name).opened for name in ("hearts", "bridge", "scopa")]
            matches = [Match(server.http, opened) for opened in games]
            for match in matches:
                moves = match.get("/save")["moves"]
                sent = acknowledged.get(match.opened["id"], [])
                # One more may have been written, but not yet answered.
                assert moves[: len(sent)] == sent and len(moves) <= len(sent) + 1
                acknowledged[match.opened["id"]] = moves
            players = [
                threading.Thread(target=play, args=(match, random.Random(enough)))
                for match in matches
            ]
            for player in players:
                player.start()
            for player in players:
                player.join()
            assert server.process.wait(30) != 0


def test_bots_tokens_and_deletions_outlive_a_restart(tmp_path):
    with Server("--store", tmp_path) as server:
        kept = server.start("whist", {"name": "Zoë"}, RANDOM, RANDOM, RANDOM).opened
        gone = server.start("whist")
        good(gone.ask("DELETE", "", None))
    assert not [t for t in (kept["token"], kept["tokens"][0]) if t.encode() in stored(tmp_path)]
    with Server("--store", tmp_path) as server:
        match = Match(server.http, kept)
        match.step()
        assert match.settled()["move"] >= 4
        assert match.get("", 0)["players"][0] == {"name": "Zoë", "bot": None}
        assert refusal(Match(server.http, gone.opened).ask("GET", "", None)) == (404, "not-found")


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


def test_a_damaged_game_is_reported_and_the_others_go_on(tmp_path):
    with Server("--store", tmp_path) as server:
        games = [server.start("whist", PERSON).opened for _ in range(3)]
    with closing(sqlite3.connect(tmp_path / "games.sqlite3")) as db, db:
        db.execute("UPDATE games SET save = substr(save, 1, 99) WHERE id = ?", [games[0]["id"]])
        db.execute("UPDATE games SET setup = '[]' WHERE id = ?", [games[1]["id"]])
    with Server("--store", tmp_path) as server:
        answers = [Match(server.http, opened).ask("GET", "", 0) for opened in games]
        unopenable = Match(server.http, games[0])
        assert refusal(unopenable.ask("DELETE", "", 0)) == (403, "not-allowed")
        good(unopenable.ask("DELETE", "", None))
        assert refusal(unopenable.ask("GET", "", 0)) == (404, "not-found")
    assert [answer.status_code for answer in answers] == [422, 503, 200]
    assert "cut short" in answers[0].text and "damaged" in answers[1].text


def test_a_store_of_version_1_opens(tmp_path):
    """The golden store stands for stores in the wild, and is never rewritten."""
    with closing(sqlite3.connect(tmp_path / "games.sqlite3")) as db:
        db.executescript((GOLDEN / "version_1.sql").read_text(encoding="utf-8"))
    expected = json.loads((GOLDEN / "version_1.json").read_text(encoding="utf-8"))
    with Server("--store", tmp_path) as server:
        match = Match(server.http, expected["opened"])
        assert match.get("/save")["moves"] == expected["moves"]
        assert match.get("", 0)["players"] == expected["players"]
        assert match.step()
