"""Saving, resuming, replaying, undoing and manual chance."""

import json
import random
import re

import pytest

import chimera_rules as cr
from chimera_rules.cli.files import SaveFile
from tests.cli.test_play import BID, DUMMIES, small_game
from tests.support import finished


@pytest.fixture
def save(tmp_path):
    return tmp_path / "game.json"


def moves_in(path):
    return list(cr.restore(path.read_text()).history)


def test_a_game_is_saved_and_resumed(cli, save):
    run = cli("play", *DUMMIES, "--save", save, typed=[BID])
    first = moves_in(save)
    assert run.out.endswith(f"Game saved in {save}.\n") and first[0] == "bid 8C up 9D down"
    run = cli("play", "--resume", save, "--seed", 1, "--bot", "easy", typed=["kh"])
    assert "Trumps: clubs" in run.out and "Seat 0: bid" not in run.out
    assert moves_in(save)[: len(first) + 1] == [*first, "play KH"]
    assert list(save.parent.iterdir()) == [save]


def test_resuming_into_another_file_leaves_the_first(cli, save):
    cli("play", *DUMMIES, "--save", save)
    other = save.with_name("other.json")
    cli("play", "--resume", save, "--save", other, "--seed", 1, typed=[BID])
    assert moves_in(other) and not moves_in(save)


@pytest.mark.parametrize("content", ["my notes", "", cr.load("hearts").new_game(1).save()], ids=len)
def test_a_file_that_exists_is_not_overwritten(cli, save, content):
    save.write_text(content)
    run = cli("play", *DUMMIES, "--save", save, typed=[BID])
    assert run.status == 1 and "exists already" in run.err and save.read_text() == content


def test_a_file_changed_in_mid_game_is_not_overwritten(cli, save, monkeypatch):
    def meddle(*_):
        save.write_text("another game")
        return BID

    monkeypatch.setattr("chimera_rules.cli.terminal.keyboard.read_line", meddle)
    run = cli("play", *DUMMIES, "--save", save)
    assert run.status == 1 and "has changed" in run.err and save.read_text() == "another game"


def test_a_write_that_fails_leaves_the_old_save(cli, save, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    cli("play", *DUMMIES, "--save", save, typed=[BID])
    before = save.read_text()
    monkeypatch.setattr("os.fsync", full)
    run = cli("play", "--resume", save, typed=["kh"])
    assert run.status == 1 and "No space left" in run.err
    assert save.read_text() == before and list(save.parent.iterdir()) == [save]


def test_paths_that_cannot_be_used(cli, save):
    for arguments, words in [
        (("play", "hearts", "--save", save / "x"), "Cannot write"),
        (("play", "hearts", "--save", save.parent), "exists already"),
        (("play", "--resume", save), "Cannot read"),
        (("replay", save.parent), "Cannot read"),
    ]:
        run = cli(*arguments)
        assert run.status == 1 and words in run.err


@pytest.mark.parametrize(
    "arguments", [(), ("hearts", "--resume", "x"), ("hearts", "--manual", "--watch")]
)
def test_wrong_usage(cli, arguments):
    assert cli("play", *arguments).status == 2


@pytest.fixture
def played(save):
    game = finished(cr.load("hyperchimera", deals=1).new_game(1))
    save.write_text(game.save())
    return game


def test_a_replay_numbers_every_move(cli, save, played):
    out = cli("replay", save).out
    told = re.findall(r"^(\d+)\. +Seat \d: (\w+)", out, re.M)
    assert told == [(str(n), move.name) for n, move in enumerate(played.history, 1)]
    assert "Game over." in out and max(map(len, out.splitlines())) <= 80


@pytest.mark.parametrize("player", [cr.REFEREE, 1])
def test_a_replay_as_json_is_the_viewers_log(cli, save, played, player):
    flags = () if player is cr.REFEREE else ("--player", player)
    data = json.loads(cli("replay", save, "--json", *flags).out)
    events = data["start"] + [event for move in data["moves"] for event in move["events"]]
    assert [event["text"] for event in events] == list(map(str, played.log(player)))
    assert data["scores"] == list(played.scores)
    for move, true in zip(data["moves"], played.history, strict=True):
        assert move["move"] == (true if player in (cr.REFEREE, move["player"]) else None)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:500], "cut short"),
        (lambda text: text.replace('"seed": "1"', '"seed": "2"'), "edited"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "newer release"),
    ],
)
def test_a_bad_save_is_refused_with_its_cause(cli, save, played, spoil, cause):
    save.write_text(spoil(played.save()))
    for run in (cli("replay", save), cli("play", "--resume", save)):
        assert run.status == 1 and cause in run.err
    run = cli("replay", save, "--json")
    assert run.status == 1 and cause in json.loads(run.out)["diagnostics"][0]["message"]


def test_undo_goes_back_past_the_bots_to_the_last_move_typed(cli, save):
    out = cli("play", *DUMMIES, "--save", save, typed=[BID, "undo", "undo"]).out
    assert moves_in(save) == [] and "There is no move to take back." in out
    out = cli("play", *DUMMIES, typed=[BID, "undo", "9s up ks up"]).out
    assert "Seat 0: bid 9♠ up K♠ up = 8" in out.partition("taken back")[2]


TWO_CARDS = """
deck pack: standard_52
zone stock: pile, seen by nobody, holds pack
zone hand per seat: seen by owner
action play(card in hand[seat])
step play_game:
  shuffle stock
  for s in seats: move 2 cards from stock to hand[s]
  ask 0 to play
"""


def test_people_type_in_their_own_cards(cli, rules_file, save, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    typed = ["", "qs", "qs", "7", "chance 2H", "", "10d", "undo", "9d", "ac", "", "qs"]
    run = cli("play", rules_file(small_game(TWO_CARDS)), "--manual", "--save", save, typed=typed)
    assert moves_in(save) == ["chance QS", "chance 2H", "chance 9D", "chance AC", "play QS"]
    second = run.out.split("\x1b[2J")[-3]
    assert "to your hand?" in second and "♠" not in second


def test_a_game_too_long_for_a_host_still_opens_in_the_terminal(save):
    game, rng = cr.load("freecell").new_game(1), random.Random(1)
    while len(game.history) < 500:
        game.apply(rng.choice([move for move in game.legal_actions() if not move.rare]))
    save.write_text(game.save())
    with pytest.raises(cr.RulesError, match="Loader that has a higher 'replay_work'"):
        cr.restore(game.save())
    assert len(SaveFile(save).read().history) == 500
