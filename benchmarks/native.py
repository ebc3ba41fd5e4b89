"""The native back end, against OpenSpiel's loop in C++ and against the Python back end."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import pyspiel

import chimera_rules as cr
from benchmarks.races import RACES, compare
from chimera_rules.analysis import SearchBot, random_playouts, simulate

# As in RACES. Bridge is played out, where OpenSpiel would by default ask its solver for the result.
OTHERS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "bridge": ({}, {"use_double_dummy_result": False}),
    "gin_rummy": ({}, {}),
    "dou_dizhu": ({}, {}),
    "hanabi": ({"players": 2}, {"players": 2}),
}
_ROUND_SECONDS = 0.05
_FIRST_PLAYOUT = """
import time, chimera_rules as cr, sys
from chimera_rules.analysis import random_playouts
rules, began = cr.load(sys.argv[1]), time.perf_counter()
random_playouts(rules, 1)
print(time.perf_counter() - began)
"""


def on(mode: str, work: Callable[[], object]) -> None:
    os.environ["CHIMERA_RULES_NATIVE"] = mode
    work()


def one_deal(name: str) -> cr.Ruleset:
    options = (RACES | OTHERS)[name][0]
    return cr.load(name, **options, **{"deals": 1} if name != "hanabi" else {})


def _enough(play: Callable[[int], object]) -> int:
    """How many games make a round."""
    play(10)
    began = time.perf_counter()
    play(200)
    return max(10, int(200 * _ROUND_SECONDS / (time.perf_counter() - began)))


def race(name: str, rounds: int) -> float:
    """Our games a second, over those of OpenSpiel's `evaluate_bots`. Every game has a new seed."""
    ours, theirs = one_deal(name), pyspiel.load_game(name, (RACES | OTHERS)[name][1])
    bots = [pyspiel.make_uniform_random_bot(n, n) for n in range(theirs.num_players())]
    seeds = iter(range(1 << 31))

    def our_games(count: int) -> None:
        on("always", lambda: random_playouts(ours, count, next(seeds)))

    def their_games(count: int) -> None:
        for _ in range(count):
            pyspiel.evaluate_bots(theirs.new_initial_state(), bots, next(seeds))

    n, m = _enough(their_games), _enough(our_games)
    return compare(partial(their_games, n), partial(our_games, m), rounds) * m / n


def gain(job: Callable[[int], object], python: int, native: int, rounds: int) -> float:
    """The native rate over Python's, when they are given these amounts of the job."""
    slow = partial(on, "never", partial(job, python))
    return compare(slow, partial(on, "always", partial(job, native)), rounds) * native / python


def gains(rounds: int) -> dict[str, float]:
    hearts, rains = cr.load("hearts"), cr.load("red_rains")
    game = one_deal("spades").new_game(1)
    return {
        "random_playouts of Hearts": gain(partial(random_playouts, hearts), 20, 2000, rounds),
        "random_playouts of Red Rains": gain(partial(random_playouts, rains), 10, 300, rounds),
        "simulate Hearts": gain(lambda n: simulate(hearts, games=n, workers=1), 20, 1000, rounds),
        "a search in Spades": gain(lambda n: SearchBot(playouts=n)(game), 60, 10_000, rounds),
    }


def more_cores(cores: int, rounds: int) -> float:
    """Matches of Hearts a second, over those on one core. It goes by the clock."""
    rules = cr.load("hearts")

    def seconds(count: int) -> float:
        began = time.perf_counter()
        on("always", lambda: random_playouts(rules, 20_000, cores=count))
        return time.perf_counter() - began

    return statistics.median(seconds(1) / seconds(cores) for _ in range(rounds))


def build_seconds(*names: str) -> list[float]:
    """The first playout of each in turn, each in a new process, starting with an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {**os.environ, "CHIMERA_RULES_CACHE": folder, "CHIMERA_RULES_NATIVE": "always"}
        commands = ([sys.executable, "-c", _FIRST_PLAYOUT, name] for name in names)
        return [float(subprocess.check_output(command, env=settings)) for command in commands]


def memory_growth() -> float:
    """The peak memory after five million playouts, over that after half a million."""
    rules, peaks = one_deal("hearts"), []
    for seed in range(100):
        on("always", partial(random_playouts, rules, 50_000, seed))
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return peaks[-1] / peaks[9]
