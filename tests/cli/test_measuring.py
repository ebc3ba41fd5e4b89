"""simulate and compare, and the bots of play."""

import csv
import json
import re
import statistics

import pytest

import chimera_rules as cr
from chimera_rules.analysis import simulate
from tests.analysis.games import DIE, FAULTY, SNAP, text
from tests.analysis.test_search import GIFT

ALONE = ("--workers", 1, "--seed", 1)


def test_processes_give_what_one_thread_gives_and_the_csv_agrees(cli, tmp_path):
    rows = tmp_path / "games.csv"
    flags = ("--games", 20, "--seed", 1, "--bots", "search:5,random", "--workers", 2)
    run = cli("simulate", "leduc_poker", *flags, "--json", "--csv", rows)
    report = json.loads(run.out)
    alone = simulate(cr.load("leduc_poker"), games=20, seed=1, bots=["search:5", "random"])
    assert run.status == 0 and report == {"ok": True, **alone.to_dict()}
    table = list(csv.DictReader(rows.read_text().splitlines()))
    assert [row["game"] for row in table] == list(map(str, range(20)))
    for column, figure in (("score_0", "mean_score"), ("won_0", "win_rate")):
        mean = statistics.fmean(int(row[column]) for row in table)
        assert report["players"][0][figure] == pytest.approx(mean)


def test_a_report_is_printed_and_drawn(cli, rules_file, tmp_path):
    chart = tmp_path / "chart.svg"
    run = cli("simulate", rules_file(text(DIE)), "--games", 100, *ALONE, "--plot", chart)
    assert re.search(r"^1 random +3\.00 ± 0\.00 +\d\d\.0% \(", run.out, re.M)
    assert "Choices a move: 4.00" in run.out and "Mean score of each seat" in chart.read_text()


def test_a_long_run_shows_progress_apart_from_its_results(cli, rules_file, monkeypatch):
    monkeypatch.setattr("chimera_rules.cli.progress._LOG_SECONDS", 0)
    run = cli("simulate", rules_file(text(DIE)), "--games", 3, *ALONE, "--json")
    assert "2 of 3 games" in run.err and json.loads(run.out)["games"] == 3


@pytest.mark.parametrize("finished", [0, 1, 5])
def test_ctrl_c_prints_the_games_that_have_finished(cli, rules_file, monkeypatch, finished):
    moves = iter(["go 1"] * finished)

    def choose(*_):
        for move in moves:
            return move
        raise KeyboardInterrupt

    monkeypatch.setattr("chimera_rules.engine.inspect.Dice.move", choose)
    monkeypatch.setenv("CHIMERA_RULES_NATIVE", "never")
    run = cli("simulate", rules_file(text(DIE)), *ALONE)
    assert run.status == 0 and f": {finished} game" in run.out and "Interrupted" in run.out


def test_a_fault_is_reported_with_a_save_to_replay(cli, rules_file, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    path = rules_file(text(FAULTY))
    run = cli("simulate", path, "--games", 30, *ALONE)
    assert run.status == 1 and f"{path}:7:" in run.err and "on the move 'go 0'" in run.err
    (save,) = re.findall(r"chimera-rules replay (.*)", run.err)
    assert cli("replay", save).status == 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--bots", "clever"), "There is no bot 'clever'."),
        (("--bots", "random,random,random"), "at most 2"),
        (("--plot", "chart.doc"), ".png, .svg or .pdf"),
        (("--plot", "nowhere/chart.png"), "Cannot write"),
        (("--csv", "nowhere/games.csv"), "Cannot write"),
        (("--scheduler", "nonsense://127.0.0.1"), "Cannot reach a Dask scheduler"),
    ],
)
def test_bad_input_is_refused_before_any_game(cli, flags, words):
    run = cli("simulate", "leduc_poker", "--games", 1, *flags)
    assert (run.status, run.out) == (1, "") and words in run.err


def test_a_variant_is_compared_with_its_base(cli):
    run = ("compare", "leduc_poker", "leduc_poker", "--games", 60, *ALONE)
    assert "Nothing differs beyond noise." in cli(*run).out
    assert re.search(r"^Moves a game .* \+\d", cli(*run, "--option-b", "deals=3").out, re.M)


def test_the_opponent_searches_and_so_does_a_hint(cli, rules_file):
    def gift(seat):
        return rules_file(text(GIFT.format(points=f"gift if seat = {seat} else 3", seat=seat)))

    assert "Seat 1: give 5" in cli("play", gift(1), "--seed", 1).out
    out = cli("play", gift(0), "--seed", 1, typed=["hint"]).out
    assert (
        re.search(r"rivals:\n +\+2.0 +(give )?5\n +\+1.0 +(give )?4\n", out)
        and "Seat 0: give" not in out
    )


def test_the_opponent_moves_out_of_turn_before_a_person_is_asked(cli, rules_file):
    out = cli("play", rules_file(text(SNAP.replace("PRIZE", "5"))), "--bot", "normal").out
    assert "snap" in out.partition("> ")[0]
