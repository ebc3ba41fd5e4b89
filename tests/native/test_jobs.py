"""What people ask for gives the same on either back end, and on any number of cores."""

import signal
import subprocess
import sys
from collections import Counter

import pytest

import chimera_rules as cr
from chimera_rules import verify
from chimera_rules.analysis import compare, random_playouts, simulate
from chimera_rules.analysis.workers import local_pool
from chimera_rules.backends.native import accelerator
from chimera_rules.engine import inspect
from tests.analysis.games import DIE, FAULTY, text, tiny
from tests.engine.support import ROOT, SMALL, small
from tests.support import load

both = pytest.mark.parametrize("back_end", ["python", "c"])
PICK = """
action go(n in 1 to 3): score n for 0 as points
action resign rarely: score 4 for 0 as points
score points per seat
step play_game: ask 0 to go or resign
"""
# Each move leaves a long list behind, so the heap would fill many times over.
LONG = """
var xs: list of Number
action go(n in 1 to 2): xs = [n to 1900]
score points per seat: count of xs
step play_game:
  repeat 20000 times: ask 0 to go
  tally
"""
ENDLESS = "action go\nstep play_game:\n  repeat until no: ask 0 to go\n"
# One game in about 4,000 breaks the invariant.
NEEDLE = """
var found: Number
action look: found = random of (1 to 2000) + random of [0, 2000]
invariant no_needle: found != 1234
step play_game: ask 0 to look
"""


@pytest.fixture
def python_games(monkeypatch):
    """The seeds of the games that have been started in Python."""
    seeds, reseeded = [], inspect.reseeded
    monkeypatch.setattr(
        inspect, "reseeded", lambda of, seed: seeds.append(seed) or reseeded(of, seed)
    )
    return seeds


def test_playouts_are_the_same_on_both_back_ends_and_any_number_of_cores(on, python_games):
    rules = load("hyperchimera42")
    rows = on("c", random_playouts, rules, 3000, 5)
    assert on("c", random_playouts, rules, 3000, 5, cores=3) == rows
    assert not python_games
    assert on("python", random_playouts, rules, 40, 5) == rows[:40]
    assert on("c", random_playouts, rules, 40, 6) != rows[:40]
    assert {len(row) for row in rows} == {rules.players}


def test_each_move_is_as_likely_as_any_other_but_those_marked_rarely(on):
    counts = Counter(own for own, _ in on("c", random_playouts, tiny(PICK), 200_000))
    # It comes up one time in four, and is then made one time in fifty.
    assert 900 < counts.pop(4) < 1100
    assert sorted(counts) == [1, 2, 3]
    assert all(abs(count - 199_000 / 3) < 800 for count in counts.values())


def test_each_playout_has_its_own_chance(on):
    counts = Counter(on("c", random_playouts, tiny(DIE), 60_000))
    assert sorted(counts) == [(n, 3) for n in range(1, 7)]
    assert all(abs(count - 10_000) < 400 for count in counts.values())


@both
def test_playouts_go_on_from_a_position_and_leave_it_as_it_is(on, back_end):
    game = small().new_game(1)
    game.apply(game.legal_actions()[0])
    before, ends = game.save(), set()

    def walk(game):
        ends.update([game.scores] * game.is_over)
        for move in game.legal_actions():
            (after := game.clone()).apply(move)
            walk(after)

    walk(game)
    assert set(on(back_end, random_playouts, game, 50)) == ends
    assert game.save() == before


def test_playouts_from_a_position_are_the_same_on_both_back_ends(on):
    game = load("hyperchimera42").new_game(2)
    for _ in range(9):
        game.apply(game.legal_actions()[-1])
    assert on("c", random_playouts, game, 20) == on("python", random_playouts, game, 20)


def test_a_fault_is_reported_with_its_line_and_its_game(on):
    messages = set()
    for back_end in ("python", "c"):
        with pytest.raises(cr.RulesError, match=r"(?s)<text>:7:\d+: This divides by zero") as fault:
            on(back_end, random_playouts, tiny(FAULTY), 100)
        messages.add(str(fault.value))
    (message,) = messages
    assert "Its moves were: go 0." in message


def test_a_game_that_never_ends_is_reported(on):
    with pytest.raises(cr.RulesError, match="has not ended after 200,000 moves"):
        on("c", random_playouts, tiny(ENDLESS), 1)


def test_a_long_game_stays_within_the_heap(on, python_games):
    assert set(on("c", random_playouts, tiny(LONG), 3)) <= {(1899, 1899), (1900, 1900)}
    assert not python_games


@pytest.mark.parametrize(
    ("arguments", "cores", "words"),
    [
        (("hearts", 1), 1, "given as a Ruleset"),
        ((None, -1), 1, "'n' is a number"),
        ((None, 1.0), 1, "'n' is a number"),
        ((None, 1, "x"), 1, "A seed is"),
        ((None, 1), 0, "'cores' is"),
    ],
)
def test_bad_arguments_are_refused(arguments, cores, words):
    with pytest.raises(cr.RulesError, match=words):
        random_playouts(arguments[0] or small(), *arguments[1:], cores=cores)


def test_a_misspelt_setting_is_refused(monkeypatch):
    monkeypatch.setenv("CHIMERA_RULES_NATIVE", "off")
    with pytest.raises(cr.RulesError, match="is 'off', but can be only auto, always or never"):
        random_playouts(small(), 1)


@pytest.mark.parametrize("rules", [lambda: load("hyperchimera42"), lambda: tiny(FAULTY)])
def test_a_simulation_has_the_same_games(on, rules):
    def played(workers):
        games = []
        report = simulate(rules(), games=60, seed=3, workers=workers, on_game=games.append)
        return games, report.to_dict()

    assert on("c", played, 1) == on("c", played, 3) == on("python", played, 1)


def test_a_comparison_is_the_same(on):
    def compared():
        return compare(small(), small(players=3), games=600, seed=3).to_dict()

    assert on("c", compared) == on("python", compared)


def test_worker_processes_build_and_play_natively(on, own_cache):
    def simulated():
        with local_pool(2) as pool:
            return simulate(small(), games=300, seed=1, executor=pool, workers=2).to_dict()

    assert on("c", simulated) == on("python", simulate, small(), games=300, seed=1).to_dict()
    assert len(list(own_cache.glob("*.so"))) >= 1
    assert not list(own_cache.glob("making-*"))


def test_the_hunt_finds_what_the_checked_games_miss(on, tmp_path):
    (path := tmp_path / "needle.rules").write_text(text(NEEDLE))
    verify.check(path, games=5, hunt=0)
    stories = set()
    for back_end in ("python", "c"):
        with pytest.raises(cr.RulesError, match="no_needle does not hold") as failure:
            on(back_end, verify.check, path, games=5, hunt=50_000)
        stories.add(str(failure.value))
    assert len(stories) == 1


def test_a_short_job_does_not_wait_for_a_compiler(monkeypatch, own_cache):
    monkeypatch.setenv("CHIMERA_RULES_NATIVE", "auto")
    assert len(random_playouts(cr.loads(SMALL), 20)) == 20
    assert not own_cache.exists()


def test_a_long_job_changes_back_end_on_the_way(on, monkeypatch, python_games):
    rules = cr.loads(SMALL)
    monkeypatch.setenv("CHIMERA_RULES_NATIVE", "auto")
    monkeypatch.setattr(accelerator, "_TO_BUILD", 0.05)
    rows = random_playouts(rules, 100_000)
    assert 0 < len(python_games) < 50_000
    assert rows == on("c", random_playouts, rules, 100_000)


SLOW_TO_STOP = """
import chimera_rules as cr, signal, sys, threading
from chimera_rules.analysis import random_playouts
from chimera_rules.engine import inspect
signal.signal(signal.SIGINT, signal.default_int_handler)
rules = cr.loads(sys.argv[1])
assert inspect.accelerator(rules).library()
threading.Timer(0.2, print, ["playing"], {"flush": True}).start()
try:
    random_playouts(rules, 1000, cores=2)
except KeyboardInterrupt:
    print("stopped")
"""
# Natively, one game of this takes minutes.
HEAVY = """
var n: Number
action go:
  repeat 200000 times: n = (n * 7 + 1) mod 1009
step play_game:
  repeat 190000 times: ask 0 to go
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It sends a signal.")
def test_other_threads_run_meanwhile_and_ctrl_c_stops_a_game_midway(on):
    command = [sys.executable, "-c", SLOW_TO_STOP, text(HEAVY)]
    with on("c", subprocess.Popen, command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            assert process.stdout.readline() == "playing\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[0] == "stopped\n"
        finally:
            process.kill()
