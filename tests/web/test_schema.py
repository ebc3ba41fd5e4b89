"""The types in chimera_rules.schema and the OpenAPI document, against real data and real tools."""

import json
import os
import random
import shutil
import subprocess
from importlib.util import find_spec
from itertools import islice

import pytest
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter

import chimera_rules as cr
from tests.engine.support import ROOT, python, viewers
from tests.support import EFFORT, GAMES, SAMPLE, load, play_out
from tests.web.serving import good

ADAPTERS = {
    name: TypeAdapter(getattr(cr.schema, name))
    for name in ("View", "Event", "Offer", "BareAction", "Failure", "Ruleset")
}


def as_json(data):
    return json.loads(json.dumps(data))


def assert_typed(name, data):
    """A key that the type lacks would be lost on the way."""
    adapter = ADAPTERS[name]
    back = adapter.dump_json(adapter.validate_json(json.dumps(data), strict=True))
    assert json.loads(back) == as_json(data)


@pytest.mark.parametrize("name", GAMES)
def test_what_the_library_gives_has_its_type(name):
    rules = load(name)
    assert_typed("Ruleset", rules.to_dict())
    for game in islice(play_out(rules.new_game(1)), 0, 120 * EFFORT, 17):
        for viewer in (0, cr.REFEREE):
            assert_typed("View", game.view(viewer).to_dict())
        for move in game.legal_actions()[:3]:
            assert_typed("BareAction", move.to_dict())
    for viewer in (0, cr.REFEREE):
        for event in game.log(viewer):
            assert_typed("Event", event.to_dict())


@pytest.mark.parametrize("name", SAMPLE)
def test_an_offer_lists_each_viewers_own_moves(name):
    for manual in (False, True):
        for game in islice(play_out(load(name).new_game(1, manual_chance=manual)), 0, 60, 19):
            for viewer in viewers(game):
                offer = game.offer(viewer)
                assert_typed("Offer", offer)
                own = {None: (), cr.REFEREE: game.legal_actions()}.get(viewer)
                own = game.actions_for(viewer) if own is None else own
                listed = [move["text"] for move in offer["actions"] + offer["out_of_turn"]]
                assert listed == list(own) or offer["ranges"]


@pytest.fixture(scope="module")
def fitting(server):
    """Checks a reply against what the document says of its route, with no keys to spare."""
    document = good(server.http.get(f"{server.url}openapi.json"))
    for described in document["components"]["schemas"].values():
        if "properties" in described:
            described["additionalProperties"] = False

    def checked(route, response):
        operation = document["paths"][f"/api/v1{route}"][response.request.method.lower()]
        status = str(response.status_code) if response.is_success else "4XX"
        described = operation["responses"][status]["content"]["application/json"]["schema"]
        Draft202012Validator({**described, "components": document["components"]}).validate(
            response.json()
        )
        return response.json()

    return checked


@pytest.mark.parametrize("name", SAMPLE)
def test_replies_fit_the_document_and_are_what_the_library_gives(server, fitting, name):
    fitting("/rulesets/{name}", server.http.get(f"/rulesets/{name}"))
    match, game = server.start(name, seed=1), load(name).new_game(1)

    def ask(path, player, **query):
        return fitting(f"/games/{{game}}{path}", match.ask("GET", path, player, params=query))

    choose = random.Random(1).choice
    for number in range(16 * EFFORT):
        if (actor := game.actor) is None:
            break
        if number % 15 == 0:
            assert ask("", actor)["view"] == game.view(actor).to_dict()
            assert ask("/actions", actor).items() >= as_json(game.offer(actor)).items()
            ask("", None, table=True, me=0)
            with pytest.raises(cr.IllegalAction) as refusal:
                game.apply("dance")
            refused = fitting("/games/{game}/actions", match.post(actor, number, "dance"))
            assert refused == refusal.value.to_dict()
        game.apply(move := choose(game.legal_actions()))
        good(match.post(actor, number, move))
    told = [event for move in ask("/log", 0)["moves"] for event in move["events"]]
    assert told == [event.to_dict() for event in game.log(0)]
    ask("/log", 0, table=True)
    ask("/log", 0, table=True, frames=True, since=number)
    for table in (False, True):
        ask("/trace", None, table=table, since=number - 1)


PROGRAM = """
from typing import assert_type
import chimera_rules as cr

game = cr.load("hearts").new_game()
for card in game.view(0).to_dict()["zones"]["hand[0]"]:
    if card["name"] is not None:
        assert_type(card["label"], str)
for event in (each.to_dict() for each in game.log(0, since=3)):
    if event["kind"] == "score":
        assert_type(event["points"], int)
assert_type(game.offer(0)["refusals"][0]["reason"], str)
assert_type(cr.IllegalAction().to_dict()["rule"], str | None)
game.view(0).to_dict()["zonez"]  # type: ignore[typeddict-item]
"""


@pytest.mark.skipif(not find_spec("mypy"), reason="'python3 run lint' installs mypy.")
def test_mypy_tells_cards_and_events_apart_and_sees_a_misspelt_key(tmp_path):
    (tmp_path / "app.py").write_text(PROGRAM)
    assert "Success" in python("-m", "mypy", tmp_path / "app.py")


@pytest.mark.skipif(not os.environ.get("NPM"), reason="It downloads packages, so set NPM=npm.")
def test_a_generated_typescript_client_type_checks_and_plays_a_game(server, tmp_path):
    shutil.copytree(ROOT / "examples/typescript", tmp_path, dirs_exist_ok=True)
    (tmp_path / "openapi.json").write_text(server.http.get(f"{server.url}openapi.json").text)

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        return done.returncode, done.stdout + done.stderr

    npm = os.environ["NPM"]
    generate = "openapi-typescript openapi.json -o api.d.ts --default-non-nullable=false".split()
    for command in (["install", "--no-audit"], ["exec", "--", *generate], ["exec", "tsc"]):
        status, output = run(npm, *command)
        assert status == 0, output
    status, output = run("node", "play.js", server.url, "hearts")
    scores = output.rpartition("Final scores: ")[2].split(",")
    assert status == 0 and sum(map(int, scores)) in (26, 78), output
    # The types are more than `any`: a hidden card has no label.
    client = tmp_path / "play.ts"
    client.write_text(client.read_text().replace('.filter((card) => "label" in card)', ""))
    assert "'label' does not exist" in run(npm, "exec", "tsc")[1]
