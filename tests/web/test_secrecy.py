"""No response to one player holds a card that is hidden from them."""

import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import chimera_rules as cr
from tests.support import EVERY_GAME
from tests.web.serving import PERSON, RANDOM, Match, Server, good, refusal, save_text

BLIND_DRAW = """\
game blind_draw
use std/cards
option players: 2
zone stock: pile, seen by nobody, holds standard_52
zone hand per seat: seen by owner
var drawn: Number
action take(card in hand[1]):
  drawn = 100 / (card.rank - card.rank)
step play_game:
  shuffle stock
  move 5 cards from stock to hand[1]
  ask 0 to take
"""


def mentioned(text):
    """The cards in a response, whether they are written TH or 10♥."""
    text = re.sub(r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), text)
    text = text.translate(str.maketrans("♣♦♥♠", "CDHS")).replace("10", "T")
    return set(re.findall(r"\b[2-9TJQKA][CDHS]\b", text))


def everything_told(match, player, move, guess):
    paths = ("", "/wait?version=-1", "/actions", "/save", "/trace", "/problems")
    answers = [match.ask("GET", path, player) for path in paths]
    answers.append(match.ask("GET", f"/log?frames=true&since={max(0, move - 1)}", player))
    if guess:
        answers.append(match.post(player, move, guess))
    return " ".join(answer.text for answer in answers)


@pytest.mark.parametrize(
    "name", ["hyperchimera42", "hearts", "goofspiel", *["hyperchimera", "oh_hell"] * EVERY_GAME]
)
def test_no_response_holds_a_hidden_card(server, name):
    options = {} if name == "goofspiel" else {"deals": 1}
    match, dice, player = server.start(name, options=options, seed=11), random.Random(5), 1
    # What player 1 may know, worked out from the referee's view and the rules of these games.
    known = mentioned(
        str([e for e in match.get("/log")["moves"][0]["events"] if e["kind"] == "show"])
    )
    checked = 0
    while True:
        state = match.get()
        view, secret = state["view"], set()
        for zone, cards in view["zones"].items():
            hidden = zone in ("stock", "set_aside") or re.fullmatch(
                r"(hand|bid_cards|passed|sealed)\[[023]\]", zone
            )
            dummy = view["layout"][zone]["columns"] and view["layout"][zone]["public"]
            for card in cards:
                (secret if hidden and not dummy and not card["up"] else known).add(card["name"])
        secret -= known
        if view["over"]:
            break
        guess = None if view["actor"] == player else match.get("/actions")["actions"][0]["text"]
        assert not secret & mentioned(everything_told(match, player, state["move"], guess))
        assert secret <= mentioned(match.ask("GET", "", None).text)
        checked += len(secret)
        match.step(dice.choice)
    assert checked > 100


def test_face_down_aspects_are_not_named(server):
    match = server.start("red_rains", seed=4)
    aspects = {card["name"] for card in match.get()["view"]["zones"]["front[0]"]}
    told = everything_told(match, 0, 0, "choose nothing")
    assert aspects and not [name for name in aspects if name in told]


def blind_draw(server, seed):
    save = cr.loads(BLIND_DRAW).new_game(seed).save()
    return Match(server.http, good(server.http.post("/saves", json={"save": save})))


def test_where_a_hidden_card_is_said_to_lie_does_not_depend_on_the_card(server):
    for seed in range(5):
        actions = blind_draw(server, seed).get("/actions", 0)["actions"]
        spots = {action["text"]: action["cards"][0]["spots"] for action in actions}
        assert spots == {f"take ?/{n + 1}": [["hand[1]", n]] for n in range(5)}


def test_only_the_creator_reads_a_fault(server):
    match = blind_draw(server, 1)
    answer = match.post(0, 0, "take ?/1")
    assert answer.status_code == 422 and "zero" not in answer.text
    assert (match.get("", 0)["faulted"], match.get("", 0)["move"]) == (True, 0)
    (problem,) = match.get("/problems")["problems"]
    assert (problem["code"], problem["line"]) == ("zero", 8)


def disclosed(match, player=1):
    return [each["means"] for each in match.get("", player)["disclosures"]]


@pytest.mark.parametrize(
    ("path", "means"),
    [
        ("", "cards"),
        ("/wait?version=-1", "cards"),
        ("/log", "cards"),
        ("/actions", "cards"),
        ("/trace", "trace"),
        ("/save", "save"),
    ],
)
def test_a_waiting_player_is_told_when_the_creator_looks(server, path, means):
    match = server.start("whist")
    before = match.get("", 1)
    assert before["disclosures"] == []
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(match.get, "/wait", 1, version=0, disclosures=0, timeout=50)
        good(match.ask("GET", path, None))
        assert waiting.result() == {**before, "disclosures": [{"means": means, "player": None}]}


def test_whatever_the_creator_can_get_is_disclosed_or_names_no_card(server):
    """In Whist, only the dealer's last card is shown before the first lead."""
    paths = good(server.http.get(f"{server.url}openapi.json"))["paths"]
    routes = [p.partition("{game}")[2] for p in paths if "{game}" in p and "get" in paths[p]]
    assert len(routes) >= 8
    for route in routes:
        for spectator in (False, True):
            match = server.start("whist")
            query = {"version": -1, "frames": True, "spectator": spectator}
            told = mentioned(match.ask("GET", route, None, params=query).text)
            assert len(told) <= 1 or disclosed(match), route
            if spectator and route in ("", "/wait", "/log"):
                assert not disclosed(match)


def test_a_seed_a_save_and_an_undo_are_disclosed(server):
    assert disclosed(server.start("whist", seed=0)) == ["seed"]
    assert disclosed(blind_draw(server, 1)) == ["save"]
    match = server.start("whist")
    good(match.post(0, 0, match.get("/hint", 0)["action"]))
    assert disclosed(match) == []
    good(match.ask("POST", "/undo", None, json={"move": 1}))
    assert disclosed(match) == ["undo"]


def test_reading_a_fault_that_quotes_a_hidden_card_is_disclosed(server):
    text = BLIND_DRAW.replace("drawn: Number", "drawn: 0 to 1")
    save = cr.loads(text.replace("100 / (card.rank - card.rank)", "card.rank")).new_game().save()
    match = Match(server.http, good(server.http.post("/saves", json={"save": save})))
    assert refusal(match.post(0, 0, "take ?/1")) == (422, "rules-fault")
    assert not re.search(r"\d", match.get("", 0)["fault"])
    assert "fault" not in disclosed(match)
    assert re.match(r"\d+ is not", match.get("/problems")["problems"][0]["message"])
    assert "fault" in disclosed(match)


def test_a_second_browser_and_an_edit_are_disclosed_for_good(tmp_path):
    def seen_from(browser):
        headers = {"Authorization": f"Bearer {match.opened['tokens'][1]}", "X-Browser": browser}
        return good(server.http.get(f"/games/{match.opened['id']}", headers=headers))["disclosures"]

    path, text = tmp_path / "mine.rules", 'game mine "Mine"\nextends whist\n'
    path.write_text(text)
    with Server(path, "--store", tmp_path) as server:
        match = server.start("mine", PERSON, PERSON, RANDOM, RANDOM)
        assert seen_from("the creator's") == seen_from("the creator's") == []
        save_text(path, text + "# Or any other change.\n")
        match.until(lambda state: state["rewrites"], 0)
    with Server("--store", tmp_path) as server:
        assert seen_from("the guest's") == [
            {"means": "rules", "player": None},
            {"means": "link", "player": 1},
        ]
