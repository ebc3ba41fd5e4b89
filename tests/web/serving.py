"""A real server in another process, and a client for one of its games."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[2]
OWN = (sys.executable, "-m", "chimera_rules")
RANDOM = {"bot": "random"}
PERSON = {}
CALLS = """\
game calls
option players: 2
action call(number in 1 to 9)
action pass
step play_game:
  repeat 9 times:
    ask 0 to call
    ask 1 to call
"""
# No move of the game above is legal in this one, which starts with a pass and a bot's move.
CALLS_WITH_A_PASS = CALLS.replace("  repeat", "  ask 0 to pass\n  ask 1 to call\n  repeat")


class Server:
    def __init__(self, *arguments, command=OWN, cwd=ROOT):
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, "serve", "--port", "0", *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            cwd=cwd,
            env={**os.environ, "PYTHONPATH": str(ROOT) if command == OWN else ""},
        )
        found = re.search(r"http://\S+", self.process.stdout.readline())
        assert found, self.complaints()
        self.url = found[0]
        self.http = httpx.Client(base_url=f"{self.url}api/v1", trust_env=False, timeout=60)

    def complaints(self):
        self._errors.seek(0)
        return self._errors.read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        self.process.communicate(timeout=30)
        complaints = self.complaints()
        self._errors.close()
        assert "Traceback" not in complaints, complaints

    def start(self, ruleset, *players, **more):
        body = {"ruleset": ruleset, "players": players, **more}
        return Match(self.http, good(self.http.post("/games", json=body)))


def good(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def refusal(response):
    return response.status_code, response.json()["diagnostics"][0]["code"]


class Match:
    """A player is named by number, and the creator by None."""

    def __init__(self, http, opened):
        self.http, self.opened = http, opened

    def ask(self, method, path, player, **more):
        token = self.opened["token"] if player is None else self.opened["tokens"][player]
        headers = {"Authorization": f"Bearer {token}"}
        return self.http.request(
            method, f"/games/{self.opened['id']}{path}", headers=headers, **more
        )

    def get(self, path="", player=None, **query):
        return good(self.ask("GET", path, player, params=query))

    def post(self, player, move, action):
        return self.ask("POST", "/actions", player, json={"move": move, "action": action})

    def until(self, holds, player=None):
        """The first state of which this holds."""
        state = self.get("", player)
        while not holds(state):
            version = state["version"]
            state = self.get("/wait", player, version=version, timeout=30)
            assert state["version"] != version, "Nothing has happened."
        return state

    def settled(self):
        """Once a person is to move, or the game is over."""
        return self.until(
            lambda s: s["view"]["over"] or not s["players"][s["view"]["actor"]]["bot"]
        )

    def step(self, choose=lambda actions: actions[0]):
        """Makes a move for the next person. Gives its text, or None at the end."""
        actor = self.settled()["view"]["actor"]
        if actor is None:
            return None
        offer = self.get("/actions", actor)
        text = choose(offer["actions"])["text"]
        good(self.post(actor, offer["move"], text))
        return text


def save_text(path, text):
    """As most editors do it: a new file takes the place of the old."""
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
