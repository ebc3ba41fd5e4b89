"""The end of a log, and what clones share of the work of writing it."""

import pickle
from collections import Counter

import pytest

from chimera_rules.engine.history import Replay
from tests.engine.support import advanced, refused, small, table, viewers
from tests.support import EVERY_GAME, GAMES, SAMPLE, load

ASKS = {
    "log": lambda game: game.log(0),
    "key": lambda game: game.information_state(0),
    "resample": lambda game: table(game.resample(0, 1)),
}


@pytest.fixture
def replayed(monkeypatch):
    counts, after = Counter(), Replay.after

    def counted(self, moves):
        counts["moves"] += len(moves)
        return after(self, moves)

    monkeypatch.setattr(Replay, "after", counted)
    return counts


@pytest.mark.parametrize("name", SAMPLE)
def test_since_leaves_out_the_first_events(name):
    game = advanced(load(name).new_game(1), 12)
    sample = advanced(advanced(game.resample(0, 1), 3).resample(0, 2), 3)
    for each in (game, sample, pickle.loads(pickle.dumps(sample))):
        for viewer in viewers(each):
            whole = each.log(viewer)
            for count in (*range(0, len(whole), 7), len(whole), len(whole) + 1, 10**30):
                assert each.log(viewer, since=count) == whole[count:]


@pytest.mark.parametrize("since", [-1, 1.0, "1", None, True])
def test_since_is_a_count(since):
    with refused("bad-argument", "since"):
        small().new_game().log(0, since=since)


@pytest.mark.parametrize("ask", ASKS.values(), ids=ASKS)
def test_a_game_and_its_clones_replay_each_move_once(ask, replayed):
    game = advanced(load("whist").new_game(1), 40)
    ask(game.clone())
    assert replayed.pop("moves") == 40
    for twin in (game.clone(), game.clone().clone(), game):
        ask(twin)
    assert not replayed
    ask(advanced(advanced(game, 2).clone(), 3))
    assert replayed.pop("moves") == 5
    ask(game.clone())
    assert not replayed


@pytest.mark.parametrize("ask", ASKS.values(), ids=ASKS)
def test_clones_that_were_made_before_anyone_asked_share_the_work_too(ask, replayed):
    line = [load("whist").new_game(1)]
    for _ in range(20):
        line.append(advanced(line[-1].clone(), 1))
    for game in reversed(line):
        ask(game)
    assert replayed["moves"] == 20


@pytest.mark.parametrize("name", SAMPLE)
def test_clones_that_part_ways_do_not_disturb_one_another(name):
    family = [advanced(load(name).new_game(2), 4)]
    for seed in range(6):
        parent = family[seed // 2]
        family.append(advanced(parent.clone(), 2, seed))
        if seed % 3 == 2:
            parent.undo()
            advanced(parent, 1, seed)
        for game in (parent, family[-1]):
            alone = game.rules.new_game(2)
            for move in game.history:
                alone.apply(move)
            assert [ask(game) for ask in ASKS.values()] == [ask(alone) for ask in ASKS.values()]


def test_a_first_resample_follows_only_the_present_deal(replayed):
    advanced(load("whist", deals=9).new_game(1), 3 * 52 + 10).resample(0)
    assert replayed["moves"] == 1 + 10


KEPT_SECRET = """
var luck: Number, seen by nobody
replace step play_game:
  luck = random of (1 to 900)
  repeat 3 times:
    shuffle stock
    ask 0 to wait
action wait
"""


def test_a_secret_from_before_a_shuffle_is_still_drawn_again():
    game = advanced(small(KEPT_SECRET).new_game(1), 2)
    assert len({table(game.resample(0, seed))["vars"]["luck"] for seed in range(5)}) > 1


@pytest.mark.parametrize("name", GAMES if EVERY_GAME else ["euchre", "ninety_nine"])
def test_passing_over_earlier_deals_changes_no_resample(name):
    followed = load(name).new_game(1)
    followed.resample(0)
    for seed in range(8):
        late = followed.rules.new_game(1)
        for move in advanced(followed, 19, seed).history:
            late.apply(move)
        assert table(late.resample(0, seed)) == table(followed.resample(0, seed))
