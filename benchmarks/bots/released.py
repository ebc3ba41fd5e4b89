"""The search bot of the first release, taken from git and run in a process of its own."""

import atexit
import json
import subprocess
import sys
import tarfile
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import chimera_rules as cr
from benchmarks.bots.duels import SECONDS, Table
from chimera_rules.analysis import Bot

RELEASE = "893b9a7"
GAMES = """
    chimera hyperchimera hyperchimera42 bridge briscola crazy_eights euchre german_whist go_fish
    goofspiel hearts klaverjassen leduc_poker ninety_nine oh_hell pinochle scopa scopone spades
    whist
""".split()
# A game is kept from move to move, so that what the bot has worked out is not lost.
_SERVER = """
import functools, json, sys
import chimera_rules as cr
from chimera_rules.analysis import SearchBot

@functools.cache
def loaded(name, options):
    rules = cr.load(name, **json.loads(options))
    SearchBot(playouts=8)(rules.new_game(0))
    return rules

last, made = None, []
for line in sys.stdin:
    name, options, seed, seconds, moves = json.loads(line)
    if last != (name, options, seed) or moves[: len(made)] != made:
        game, bot = loaded(name, options).new_game(seed), SearchBot(seconds=seconds, seed=seed)
        last, made = (name, options, seed), []
    for move in moves[len(made) :]:
        game.apply(move)
    made = moves
    print(json.dumps(bot(game)), flush=True)
"""


@cache
def _server() -> subprocess.Popen[str]:
    folder, root = TemporaryDirectory(), Path(__file__).parents[2]
    atexit.register(folder.cleanup)
    archive = subprocess.run(["git", "archive", RELEASE], cwd=root, capture_output=True, check=True)
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(folder.name)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-E", "-c", _SERVER], cwd=folder.name, **pipes)


def released(table: Table, seed: int) -> Bot:
    def move(game: cr.Game) -> str:
        server, options = _server(), json.dumps(table.settings())
        print(
            json.dumps([table.name, options, seed, SECONDS, game.history]),
            file=server.stdin,
            flush=True,
        )
        return json.loads(server.stdout.readline())

    return move
