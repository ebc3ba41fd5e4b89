from pathlib import Path

import pytest

from tests.web.serving import (
    CALLS,
    CALLS_WITH_A_PASS,
    PERSON,
    RANDOM,
    Match,
    Server,
    good,
    refusal,
    save_text,
)

MINE = 'game mine "Mine"\nextends oh_hell\nuse ./extra\n'
MODEST = 'rule modest on bid "Be modest.": must number < 2\n'


@pytest.fixture
def served(tmp_path):
    (tmp_path / "mine.rules").write_text(MINE)
    (tmp_path / "extra.rules").write_text("")
    with Server("mine.rules", "-o", "deals=1", cwd=tmp_path) as server:
        yield server


def bid(match, *numbers):
    for number in numbers:
        match.step(lambda actions, n=number: next(a for a in actions if a["args"] == [n]))


def save_with_backup(path, text):
    path.replace(path.with_suffix(".old"))
    path.write_text(text)


def after_saving(match, path, text):
    version = match.get()["version"]
    save_text(path, text)
    return match.until(lambda state: state["version"] != version)


def test_a_game_is_replayed_as_far_as_it_is_still_legal(served, tmp_path):
    match, bystander = served.start("mine"), served.start("oh_hell")
    bid(match, 1, 0, 5, 1)
    before = match.get()
    cut = after_saving(match, tmp_path / "extra.rules", MODEST)
    assert (cut["move"], cut["options"]["deals"]) == (2, 1)
    assert cut["notice"] == "The rules have changed. The game goes back to move 2 of 4."
    assert cut["view"]["zones"]["hand[0]"] == before["view"]["zones"]["hand[0]"]
    assert match.post(2, 2, "bid 5").json()["rule"] == "modest"
    assert after_saving(match, tmp_path / "extra.rules", "")["view"] == before["view"]
    assert bystander.get()["version"] == 0


def test_errors_are_shown_while_the_last_good_game_goes_on(served, tmp_path):
    match = served.start("mine")
    bid(match, 3)
    broken = after_saving(match, tmp_path / "mine.rules", MINE + MODEST.replace("number", "nmber"))
    (problem,) = match.get("/problems")["problems"]
    assert (broken["move"], problem["file"], problem["line"]) == (1, "mine.rules", 4)
    assert "nmber" in problem["text"] and "Did you mean 'number'?" in problem["text"]
    bid(match, 4)
    assert served.start("mine").get()["problems"] == 1
    mended = after_saving(match, tmp_path / "mine.rules", MINE)
    assert (mended["move"], mended["problems"], mended["rewrites"]) == (2, 0, 0)


def test_a_file_that_is_named_before_it_exists_is_noticed(served, tmp_path):
    match = served.start("mine")
    assert after_saving(match, tmp_path / "mine.rules", MINE + "use ./later\n")["problems"] == 1
    assert after_saving(match, tmp_path / "later.rules", MODEST)["problems"] == 0
    assert len(match.get("/actions", 0)["actions"]) == 2


@pytest.mark.parametrize("save", [save_text, Path.write_text, save_with_backup])
def test_each_way_of_saving_is_noticed_every_time(served, tmp_path, save):
    match = served.start("mine")
    for most in (2, 3):
        save(tmp_path / "extra.rules", MODEST.replace("2", str(most)))
        match.until(lambda _, most=most: len(match.get("/actions", 0)["actions"]) == most)


def test_a_base_in_a_folder_that_is_made_later_is_followed(served, tmp_path):
    match, base = served.start("mine"), tmp_path / "old" / "base.rules"
    moved = after_saving(match, tmp_path / "mine.rules", 'game mine "Mine"\nextends ./old/base\n')
    assert moved["problems"] == 1
    base.parent.mkdir()
    save_text(base, "game base\nextends oh_hell\n")
    match.until(lambda state: not state["problems"])
    save_text(base, "game base\nextends oh_hell\n" + MODEST)
    match.until(lambda _: len(match.get("/actions", 0)["actions"]) == 2)


def test_the_file_behind_a_symbolic_link_is_followed(tmp_path):
    real, link = tmp_path / "kept" / "real.rules", tmp_path / "served" / "mine.rules"
    for path in (real, link):
        path.parent.mkdir()
    real.write_text('game mine "Before"\nextends whist\n')
    link.symlink_to(real)
    with Server(link) as server:
        edited = after_saving(server.start("mine"), real, 'game mine "After"\nextends whist\n')
        assert edited["title"] == "After"


def test_places_come_and_go_with_the_number_of_players(served, tmp_path):
    match, path = served.start("mine", PERSON, RANDOM), tmp_path / "extra.rules"
    after_saving(match, path, "replace option players: 3 to 7 = 3\n")
    assert refusal(match.ask("GET", "", 3)) == (403, "not-allowed")
    more = after_saving(match, path, "replace option players: 3 to 7 = 5\n")
    assert [player["bot"] for player in more["players"]] == [None, "random", None, None, "search"]


def test_a_stored_game_keeps_its_rules_until_the_file_is_saved(tmp_path):
    path, arguments = tmp_path / "mine.rules", ("mine.rules", "--store", "games")
    path.write_text('game mine "Before"\nextends whist\n')
    with Server(*arguments, cwd=tmp_path) as server:
        games = [server.start("mine").opened for _ in range(2)]
    path.write_text('game mine "After"\nextends whist\n')
    with Server(*arguments, cwd=tmp_path) as server:
        opened, unopened = (Match(server.http, game) for game in games)
        assert opened.get()["title"] == "Before"
        assert after_saving(opened, path, path.read_text())["title"] == "After"
        assert unopened.get()["title"] == "After"


def cut_short(match, path):
    """Four bids, of which the last two are cut off. Gives the view before that."""
    bid(match, 1, 0, 5, 1)
    before = match.get()["view"]
    assert after_saving(match, path, MODEST)["set_aside"] == 2
    return before


def test_moves_stay_set_aside_through_undo_errors_and_other_edits(served, tmp_path):
    match, path = served.start("mine"), tmp_path / "extra.rules"
    before = cut_short(match, path)
    good(match.ask("POST", "/undo", None, json={"move": 2}))
    assert refusal(match.post(1, 1, "bid 7")) == (422, "illegal-action")
    assert after_saving(match, path, "nonsense")["set_aside"] == 3
    other = after_saving(match, path, MODEST.replace("2", "3"))
    assert other["notice"] == "The rules have changed. The game goes on from move 2 of 4."
    assert after_saving(match, path, MODEST.replace("2", "1"))["set_aside"] == 4
    mended = after_saving(match, path, "")
    assert (mended["view"], mended["set_aside"]) == (before, 0)
    assert "are back" in mended["notice"]


def test_a_persons_choice_drops_them_unless_it_was_made_before_the_cut(served, tmp_path):
    match, path = served.start("mine"), tmp_path / "extra.rules"
    cut_short(match, path)
    move = {"move": 2, "action": "bid 0"}
    late = match.ask("POST", "/actions", 2, json={**move, "rewrites": 0})
    assert refusal(late) == (409, "stale-move")
    played = good(match.ask("POST", "/actions", 2, json={**move, "rewrites": 1}))
    assert (played["set_aside"], played["notice"]) == (0, None)
    assert after_saving(match, path, "")["move"] == 3


@pytest.mark.parametrize("mended_while_down", [False, True])
def test_moves_stay_set_aside_through_bots_forced_passes_and_a_restart(tmp_path, mended_while_down):
    path = tmp_path / "calls.rules"
    path.write_text(CALLS)
    with Server(path, "--store", tmp_path) as server:
        match = server.start("calls", PERSON, RANDOM)
        for move in ("call 1", "call 2", "call 3"):
            good(match.post(0, match.settled()["move"], move))
        match.settled()
        moves = match.get("/save")["moves"]
        assert after_saving(match, path, CALLS_WITH_A_PASS)["set_aside"] == 6
        good(match.post(0, 0, "pass"))
        assert match.settled()["move"] == 2
    if mended_while_down:
        path.write_text(CALLS)
    with Server(path, "--store", tmp_path) as server:
        match = Match(server.http, match.opened)
        if not mended_while_down:
            assert match.get()["set_aside"] == 6
            after_saving(match, path, CALLS)
        assert match.get("/save")["moves"] == moves
