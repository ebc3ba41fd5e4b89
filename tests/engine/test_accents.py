"""An accent may be one character with its letter (NFC), or a character of its own (NFD)."""

import json
import unicodedata
from itertools import product

import pytest

import chimera_rules as cr
from tests.engine.support import observed, refused, sealed

FORMS = ["NFC", "NFD"]
BASE = """\
enum Saison: été, hiver
option début: Saison = hiver
define players = 1
card Élan "あがぎぐげご"
card Bélier
zone forêt: seen by all, holds [Élan, Bélier]
var année: Number
action lâcher(card in forêt, saison in Saison): add 1 to année
step play_game:
  repeat 3 times: ask 0 to lâcher
""".replace("がぎぐげご", "がぎぐげご" * 8)


def nfd(text):
    return unicodedata.normalize("NFD", text)


def rewritten(text, form):
    """As a tool leaves it that writes accents as themselves, in that form."""
    return unicodedata.normalize(form, json.dumps(json.loads(text), ensure_ascii=False))


@pytest.fixture(params=FORMS)
def game(request, tmp_path):
    files = {"règles": BASE, "thé": "extends ./règles", "crème": "define sucré = yes"}
    for name, text in files.items():
        path = tmp_path / unicodedata.normalize(request.param, f"{name}.rules")
        path.write_text(unicodedata.normalize(request.param, text), encoding="utf-8")
    rules = cr.load(tmp_path / "thé.rules", tmp_path / "crème.rules", début="été")
    game = rules.new_game(1, given=unicodedata.normalize(request.param, "année = 4"))
    game.apply("lâcher Élan été")
    return game


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", [str, str.encode])
def test_a_save_opens_whatever_became_of_its_accents(game, form, kind):
    restored = cr.restore(kind(rewritten(game.save(), form)))
    assert restored.history == ("lâcher Élan été",)
    assert restored.rules.options == {"début": "été"}
    assert restored.view(0).to_dict()["vars"]["année"] == 5
    assert restored.save() == cr.restore(game.save()).save()


@pytest.mark.parametrize("form", FORMS)
def test_so_does_one_from_the_first_release_which_kept_names_as_they_were_typed(game, form):
    expected = observed(cr.restore(game.save()))
    for game_name, given, root, overlay in product([str, nfd], repeat=4):
        save = json.loads(game.save())
        save.update(game=game_name(save["game"]), given=given(save["given"]))
        for file, change in zip(save["rules"]["files"], (root, overlay), strict=False):
            file["name"] = change(file["name"])
        assert observed(cr.restore(rewritten(sealed(save), form))) == expected


def test_so_does_one_in_which_the_first_release_left_an_accent_apart(game):
    save = json.loads(game.save())
    (file,) = (file for file in save["rules"]["files"] if file["name"] == "règles.rules")
    # It composed 64 characters at a time, and this sentence's 64th is the 32nd letter after あ.
    cut = file["text"].index("あ") + 32
    file["text"] = file["text"][:cut] + nfd(file["text"][cut]) + file["text"][cut + 1 :]
    assert cr.restore(rewritten(sealed(save), "NFD")).history == game.history


def test_losing_an_accent_is_still_damage(game):
    with refused("bad-save", "edited or damaged"):
        cr.restore(rewritten(game.save(), "NFD").replace(nfd("sucré"), "sucre"))


def test_moves_and_options_may_be_typed_either_way():
    game = cr.loads(BASE, **{nfd("début"): nfd("été")}).new_game(0)
    game.apply(nfd("lâcher bélier été"))
    assert game.rules.options == {"début": "été"}
    assert game.history == ("lâcher Bélier été",)
