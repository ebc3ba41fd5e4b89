"""A rules file means the same however an editor saved it."""

import codecs
import re
import unicodedata

import pytest

import chimera_rules as cr

TEXT = """\
game cafe "Café"
define players = 1
define crème = 7 - 3

step play_game:
  if crème = 4:  # always
    say "Voilà: {crème}."
"""


def curly(text):
    return re.sub(r'"([^"]*)"', r"“\1”", text)


SAVED = {
    "UTF-8": lambda text: text.encode(),
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big end first": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-16 with no mark, big end first": lambda text: text.encode("utf-16-be"),
    "UTF-16 with half a character": lambda text: f"{text}# \ud83c".encode(
        "utf-16", "surrogatepass"
    ),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: curly(text).encode("cp1252"),
    "Windows-1252 with a byte that it lacks": lambda text: text.encode("cp1252") + b"# \x8f\x8d",
    "UTF-8 that claims otherwise": lambda text: f"{text}# coding: cp1252".encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: text.replace("  ", "\t").encode(),
    "a wider indent": lambda text: text.replace("  ", "     ").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "curly quotes": lambda text: curly(text).encode(),
    "a minus sign": lambda text: text.replace(" - ", " \u2212 ").encode(),
    "a dash for minus": lambda text: text.replace(" - ", " \u2013 ").encode(),
    "separate accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "a last comment": lambda text: (text + "  # the end").encode(),
    "an end-of-file mark": lambda text: (text + "\x1a").encode(),
}


def load(tmp_path, data):
    path = tmp_path / "cafe.rules"
    path.write_bytes(data)
    return cr.load(path)


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_the_game_is_the_same(tmp_path, save):
    rules = load(tmp_path, save(TEXT))
    assert rules.title == "Café"
    assert [str(event) for event in rules.new_game(seed=0).log(0)] == ["Voilà: 4."]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_an_error_is_on_the_same_line(tmp_path, save):
    with pytest.raises(cr.RulesError) as failure:
        load(tmp_path, save(TEXT.replace("if crème", "if creme")))
    assert [(d.span.line, d.span.text) for d in failure.value.diagnostics] == [(6, "creme")]


TITLES = [
    "é",
    "ÀÉÎÕÜ",
    "Ã",
    "½ × ¼ ± °",
    "£5 €6",
    "~" * 40 + "!?",
    "♣♦♥♠",
    "─" * 40,
    "斗地主",
    "قواعد",
]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("end", ["", "\n"], ids=["odd", "even"])
def test_a_short_file_with_few_clues_is_read_rightly(tmp_path, encoding, end):
    for title in TITLES:
        if title.encode(encoding, "replace").decode(encoding) == title:
            data = f'game cafe "{title}"\nextends whist{end}'.encode(encoding)
            assert load(tmp_path, data).title == title


def test_an_accent_is_joined_to_its_letter_however_long_the_sentence(tmp_path):
    title = "あ" + "がぎぐげご" * 20
    text = unicodedata.normalize("NFD", TEXT.replace("Café", title))
    assert load(tmp_path, text.encode()).title == title


@pytest.mark.parametrize("on_disk", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
def test_a_file_is_found_however_its_accents_are_written(tmp_path, on_disk, typed):
    files = {"été/règles.rules": TEXT, "thé.rules": 'game tea "Thé"\nextends ./été/règles'}
    for name, text in files.items():
        path = tmp_path / unicodedata.normalize(on_disk, name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(unicodedata.normalize(typed, text), encoding="utf-8")
    assert cr.load(tmp_path / unicodedata.normalize(typed, "thé.rules")).title == "Thé"


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "not-a-game"),
        (b"PK\x03\x04 a word processor's file", "control-character"),
        (TEXT.replace("Voilà", "\x1b[2J").encode(), "control-character"),
        (rb"{\rtf1\ansi game cafe}", "syntax"),
    ],
)
def test_what_is_not_rules_is_refused(tmp_path, data, code):
    with pytest.raises(cr.RulesError) as failure:
        load(tmp_path, data)
    assert failure.value.diagnostics[0].code == code
    assert "\x1b" not in str(failure.value)
