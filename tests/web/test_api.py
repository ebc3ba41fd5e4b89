import json
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import chimera_rules as cr
from tests.analysis.games import SNAP, text
from tests.support import EFFORT, GAMES, SAMPLE
from tests.web.serving import PERSON, RANDOM, Match, Server, good, refusal

FOLLOW = "Follow suit if you can."


def names(view, zone):
    return [card["name"] for card in view["zones"][zone]]


def card_at(view, spot):
    return view["zones"][spot[0]][spot[1]]


def test_a_game_over_http_is_the_game_that_the_library_plays(server):
    match = server.start("hyperchimera", options={"players": 5, "deals": 1}, seed=3)
    game, dice = cr.load("hyperchimera", players=5, deals=1).new_game(3), random.Random(1)
    while not game.is_over:
        offer = match.get("/actions", game.actor)
        assert [action["text"] for action in offer["actions"]] == list(game.legal_actions())
        actor, move = game.actor, dice.choice(game.legal_actions())
        game.apply(move)
        assert good(match.post(actor, offer["move"], move))["view"] == game.view(actor).to_dict()
    told = [event for move in match.get("/log", 2)["moves"] for event in move["events"]]
    assert told == [event.to_dict() for event in game.log(2)]
    assert cr.restore(json.dumps(match.get("/save"))).history == game.history


def test_an_answer_is_worded_for_a_table_only_when_that_is_asked_for(server):
    match = server.start("go_fish", {"name": "Ann"}, {"name": "Zed"}, options={"players": 2})
    for path in ("/actions", "", "/log"):
        assert "Zed" not in json.dumps({**match.get(path, 0), "players": None})
    assert all("Zed" in each["label"] for each in match.get("/actions", 0, table=True)["actions"])
    # A player is always "you". The creator says who that is.
    assert match.get("", 1, table=True, me=0)["table"]["me"] == 1
    assert [match.get(table=True, me=n)["table"]["me"] for n in (1, 99)] == [1, None]
    assert "to your hand" in json.dumps(match.get("/trace", table=True, me=1))
    assert refusal(match.ask("GET", "/trace", 0, params={"table": True})) == (403, "not-allowed")


def test_the_list_has_every_bundled_game_with_its_overlays_and_options(server):
    listed = {each["name"]: each for each in good(server.http.get("/rulesets"))["rulesets"]}
    assert listed.keys() == set(GAMES)
    assert [overlay["name"] for overlay in listed["spades"]["overlays"]] == ["blind_nil"]
    six = good(server.http.get("/rulesets/chimera", params={"option": "players=6"}))
    assert (six["players"], six["options"]["pairs"]["value"]) == (6, True)
    refused = server.http.get("/rulesets/chimera", params={"option": ["players=5", "pairs=yes"]})
    assert "Five players play for themselves." in refused.text


def test_a_token_reads_and_moves_only_as_its_player(server):
    match, other = server.start("whist"), server.start("whist")
    first = match.get("/actions", 0)["actions"][0]["text"]
    assert match.get("", 1)["view"]["viewer"] == 1
    assert match.get("/actions", 1)["actions"] == []
    assert refusal(match.post(1, 0, first)) == (409, "not-your-turn")
    assert refusal(match.ask("GET", "/hint", 1)) == (409, "not-your-turn")
    assert refusal(match.post(None, 0, first)) == (403, "not-allowed")
    stranger = Match(server.http, {**other.opened, "id": match.opened["id"]})
    for holder in (0, None):
        assert refusal(stranger.ask("GET", "", holder)) == (401, "no-token")
    assert refusal(server.http.get(f"/games/{match.opened['id']}")) == (401, "no-token")
    assert match.get()["move"] == 0


@pytest.mark.parametrize(
    ("method", "path"),
    [("GET", "/trace"), ("GET", "/save"), ("GET", "/problems"), ("POST", "/undo"), ("DELETE", "")],
)
def test_only_the_creator_may(server, method, path):
    match = server.start("whist")
    match.step()
    body = {"json": {"move": 1}} if method == "POST" else {}
    assert refusal(match.ask(method, path, 0, **body)) == (403, "not-allowed")
    assert match.ask(method, path, None, **body).is_success


def test_a_doubled_or_stale_move_is_refused(server):
    # In Hearts one player passes three cards in a row, so only the number can refuse these.
    match = server.start("hearts")
    cards = [action["text"] for action in match.get("/actions", 0)["actions"]]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda text: match.post(0, 0, text), cards[:8]))
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 7
    assert refusal(match.post(0, 2, cards[-1])) == (409, "stale-move")
    assert refusal(match.ask("POST", "/undo", None, json={"move": 0})) == (409, "stale-move")
    assert match.get()["move"] == 1


def test_an_illegal_card_has_the_rules_sentence_before_and_after_it_is_tried(server):
    match = server.start("whist", seed=1)
    led = match.step()[-1]
    view, offer = match.get("", 1)["view"], match.get("/actions", 1)
    others = [name for name in names(view, "hand[1]") if name[-1] != led]
    assert 0 < len(others) < 13
    barred = {card_at(view, each["spot"])["name"]: each["reason"] for each in offer["refusals"]}
    assert barred == dict.fromkeys(others, FOLLOW)
    answer = match.post(1, 1, f"play {others[0]}")
    assert (answer.status_code, answer.json()["rule"]) == (422, "follow_suit")
    assert answer.json()["diagnostics"][0]["message"] == FOLLOW


@pytest.mark.parametrize("name", SAMPLE)
def test_each_move_points_at_the_cards_that_it_names(server, name):
    match, dice = server.start(name, seed=2), random.Random(2)
    for _ in range(40 if name == "red_rains" else 8):
        actor = match.get()["view"]["actor"]
        if actor is None:
            break
        view, offer = match.get("", actor)["view"], match.get("/actions", actor)
        for action in offer["actions"]:
            said = set(re.findall(r"\w+", str(action["args"])))
            in_sight = {card["name"] for zone in view["zones"].values() for card in zone}
            spots = [spot for piece in action["cards"] for spot in piece["spots"]]
            pointed = {card_at(view, spot)["name"] for spot in spots}
            assert pointed - {None} == said & in_sight
        good(match.post(actor, offer["move"], dice.choice(offer["actions"])["text"]))


def test_a_bid_has_its_value_and_the_way_that_each_card_lies(server):
    match = server.start("hyperchimera")
    view = match.get("", 0)["view"]
    for action in match.get("/actions", 0)["actions"]:
        up = [card_at(view, piece["spots"][0])["name"] for piece in action["cards"] if piece["up"]]
        assert action["value"] == sum("CDHS".index(name[-1]) + 1 for name in up)


def test_the_log_shows_a_finished_trick_before_it_is_gathered(server):
    match = server.start("whist")
    played = [match.step().removeprefix("play ") for _ in range(4)]
    (last,) = match.get("/log", 1, since=4, frames=True)["moves"]
    assert [names(frame["view"], "trick") for frame in last["frames"]] == [played, []]
    assert "wins the trick" in last["events"][last["frames"][0]["events"] - 1]["text"]


def test_waiting_ends_at_the_next_change_or_at_the_timeout(server):
    match = server.start("whist")
    version = match.get()["version"]
    assert match.get("/wait", 1, version=version, timeout=0.05)["version"] == version
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(match.get, "/wait", 1, version=version, timeout=50)
        match.step()
        assert waiting.result()["move"] == 1


def test_undo_goes_back_past_the_bots_to_a_persons_choice(server):
    match = server.start("oh_hell", PERSON, RANDOM, RANDOM, RANDOM)
    before = match.get()
    assert refusal(match.ask("POST", "/undo", None, json={"move": 0})) == (409, "nothing-to-undo")
    match.step()
    good(match.ask("POST", "/undo", None, json={"move": match.settled()["move"]}))
    after = match.get()
    assert (after["view"], after["move"], after["rewrites"]) == (before["view"], 0, 1)
    assert len(match.get("/log", 0)["moves"]) == 1


def test_the_trace_names_the_rule_that_fired_with_its_line(server):
    match = server.start("whist")
    match.step()
    (move,) = match.get("/trace", since=1)["moves"]
    (fired,) = [event for event in move["events"] if event.get("name") == "follow_suit"]
    lines = (cr.resources.RULESETS / fired["file"]).read_text(encoding="utf-8").split("\n")
    assert lines[fired["line"] - 1].startswith("rule follow_suit")


def test_a_save_opens_as_a_new_game_and_a_bad_one_is_explained(server):
    game = cr.load("euchre").new_game()
    game.apply("pass")
    opened = Match(server.http, good(server.http.post("/saves", json={"save": game.save()})))
    assert opened.get("", 1)["view"] == game.view(1).to_dict()
    edited = server.http.post("/saves", json={"save": game.save().replace('"pass"', '"alone"')})
    assert refusal(edited) == (422, "bad-save") and "checksum" in edited.text
    manual = cr.load("leduc_poker").new_game(manual_chance=True).save()
    assert "typed in by hand" in server.http.post("/saves", json={"save": manual}).text


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe",
        b"[" * 5000,
        b'{"ruleset": 3}',
        b'{"ruleset": "whist", "colour": 1}',
        b'{"ruleset": "whist", "seed": 1' + b"0" * 5000 + b"}",
        b'{"ruleset": "whist", "seed": 1' + b"0" * 500 + b"}",
        b'{"ruleset": "whist", "pause": NaN}',
        b'{"ruleset": "whist", "options": {"deals": [1]}}',
        b'{"ruleset": "whist", "options": {"deals": true}}',
        b'{"ruleset": "whist", "options": {"\\ud800": "\\ud800"}}',
        b'{"ruleset": "whist", "players": [{"name": "\\ud800"}]}',
        b'{"ruleset": "whist", "players": [{"bot": "search:999s"}]}',
        b'{"ruleset": "whist", "players": [{}, {}, {}, {}, {}]}',
    ],
    ids=lambda body: repr(body[-28:]),
)
def test_a_malformed_request_gets_a_diagnostic(server, body):
    answer = server.http.post("/games", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 422 and answer.json()["diagnostics"][0]["message"]


def test_a_thinking_bot_does_not_hold_up_another_game(server):
    quick = server.start("leduc_poker")
    slow = server.start("red_rains")
    with ThreadPoolExecutor(1) as pool:
        for _ in range(5):
            # The order of the answers is the test, so a busy machine gets several tries.
            thinking = pool.submit(slow.get, "/hint", 0)
            answered = 0
            while not thinking.done():
                quick.get("", 0)
                answered += 1
            if answered >= 10:
                break
    assert answered >= 10
    legal = [action["text"] for action in slow.get("/actions", 0)["actions"]]
    assert thinking.result()["action"] in legal


def test_many_games_at_once_all_finish(tmp_path):
    def start(number):
        name = ("hyperchimera", "euchre", "scopa", "leduc_poker", "hyperchimera42")[number % 5]
        other = {"bot": "search"} if name == "leduc_poker" and number < 20 else RANDOM
        return server.start(name, PERSON, other, options={"deals": 1}, seed=number)

    def play(match):
        dice = random.Random(1)
        while match.step(dice.choice):
            pass
        state = match.get()
        replayed = cr.restore(json.dumps(match.get("/save")))
        return replayed.is_over and list(replayed.scores) == state["view"]["scores"]

    count = 50 if EFFORT > 1 else 10
    with Server("--store", tmp_path) as server, ThreadPoolExecutor(count) as pool:
        matches = list(pool.map(start, range(count)))
        assert list(pool.map(play, matches)) == [True] * count
        assert not server.complaints()


def test_a_player_who_is_not_to_move_can_move_out_of_turn(server):
    match = server.start("doppelkopf", options={"deals": 1}, seed=1)
    game = cr.load("doppelkopf", deals=1).new_game(1)
    while game.actor == 2 or not game.actions_for(2):
        good(match.post(game.actor, len(game.history), move := game.legal_actions()[0]))
        game.apply(move)
    offer, count = match.get("/actions", 2), len(game.history)
    assert (offer["actions"], offer["prompt"]) == ([], None)
    assert [action["text"] for action in offer["out_of_turn"]] == list(game.actions_for(2))
    move = offer["out_of_turn"][0]["text"]
    assert refusal(match.post(2, count, game.legal_actions()[0])) == (409, "not-your-turn")
    assert refusal(match.post(game.actor, count, move))[1] == "illegal-action"
    assert good(match.post(2, count, move))["view"]["actor"] == game.actor
    assert cr.restore(json.dumps(match.get("/save"))).history[-1] == move


def test_a_long_run_of_numbers_is_offered_by_its_ends(server):
    match = server.start("texas_holdem", options={"players": 6, "chips": 1_000_000})
    actor = match.get()["view"]["actor"]
    offer = match.get("/actions", actor)
    assert len(offer["actions"]) < 40
    assert [each["last"]["text"] for each in offer["ranges"]] == ["raise 1000000"]
    good(match.post(actor, 0, "raise 654321"))


def test_a_bot_moves_out_of_turn_while_a_person_thinks(tmp_path):
    (path := tmp_path / "mine.rules").write_text(text(SNAP.replace("PRIZE", "5")))
    with Server(path) as own:
        match = own.start("mine", PERSON, {"bot": "normal"})
        match.until(lambda state: state["move"] == 1)
        hint = match.get("/hint", 0)
        assert (hint["move"], hint["action"], hint["learnt"]) == (1, "wait 2", False)
        assert hint["best"] == [{"action": "wait 2", "worth": 2}, {"action": "wait 1", "worth": 1}]
        assert good(match.post(0, 1, hint["action"]))["view"]["winners"] == [1]


def test_bots_of_each_level_take_their_turns(server):
    match = server.start("spades", *({"bot": level} for level in ("easy", "normal", "strong")))
    assert match.settled()["move"] == 3
    assert match.get("/hint", 3)["learnt"]
