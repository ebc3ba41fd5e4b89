"""Whatever was played can be logged, viewed, saved and resampled, and its faults are reported."""

import pytest

import chimera_rules as cr
from chimera_rules.verify.examples import run_examples
from chimera_rules.verify.verification import Verifier
from tests.engine.support import SMALL, advanced, line_of, observed, viewers, zones
from tests.support import checked

NEVER = "var nothing: Number or none\nvar n: Number\n"
SLOW = "(sum of (sum of a + b + n for b in 1 to 2000) for a in 1 to 2000)"

# Each fault is on the line marked "# here".
IN_THE_LOG = {
    "a say": 'step tell after play: say "{nothing + 1}" # here',
    "a say's audience": 'var who: Seat or none\nstep tell after play: say "x" to who + 1 # here',
    "a show's sentence": 'step tell after play: show trick "{1 / n}" # here',
    "a slow say": f'step tell after play: say "{{{SLOW}}}" # here',
    "a say that is too long": f'define word = "{"x" * 900}"\n'
    'step tell after play: say "{list of word for i in 1 to 900}" # here',
    "sight in the middle of a move": "var m: Number = 1\n"
    "zone tray: seen by all when 1 / m = 1 # here\n"
    "step tell after play:\n  m = 0\n  move top of stock to tray\n  m = 1",
    "a variable's sight in the middle of a move": "var m: Number = 1\n"
    'var mark "Mark": Number, seen by all when 1 / m = 1 # here\n'
    "step tell after play:\n  m = 0\n  add 1 to mark\n  m = 1",
}
IN_THE_VIEW = {
    "a display": 'display d "D": nothing + 1 # here',
    "a display on each card": 'display d per card "D": card.rank / n # here',
    "a slow display": f'display d per seat "D": {SLOW} # here',
    "a display that is too long": f'define word = "{"x" * 900}"\n'
    'display d "D": list of word for i in 1 to 900 # here',
    "a zone's sight": "replace zone trick: row, seen by all when nothing > 0 # here",
    "a variable's sight": 'var mark "Mark": Number, seen by all when nothing > 0 # here',
    "a zone's order": "replace zone hand per seat: seen by owner, sorted by 1 / n # here",
    "a zone's columns": "replace zone hand per seat: seen by owner, in columns by 1 / n # here",
}
EVERY = IN_THE_LOG | IN_THE_VIEW


def text_of(case):
    return f"{SMALL}{NEVER}{EVERY[case]}\n"


def faults_in(game, viewer):
    return [event for event in game.log(viewer) if event.kind == "fault"]


@pytest.mark.parametrize("case", EVERY)
def test_a_game_with_such_a_fault_can_do_everything(case):
    game, sound = cr.loads(text_of(case)).new_game(3), cr.loads(SMALL).new_game(3)
    while not sound.is_over:
        move = sound.legal_actions()[0]
        game.apply(move), sound.apply(move)
        for viewer in viewers(game):
            game.view(viewer), game.log(viewer)
        for player in (0, 1, None):
            assert game.resample(player, seed=1).view(player) == game.view(player)
    assert game.scores == sound.scores
    assert observed(cr.restore(game.save())) == observed(game)
    actions = [event for event in game.log(None) if event.kind == "action"]
    assert len(actions) == 4


@pytest.mark.parametrize("case", IN_THE_LOG)
def test_the_log_names_the_line(case):
    game, line = advanced(cr.loads(text_of(case)).new_game(3), 2), line_of(text_of(case), "# here")
    for viewer in viewers(game):
        assert [event.to_dict()["line"] for event in faults_in(game, viewer)] == [line, line]
    assert faults_in(game, 0)[0].text.startswith(f"<text>:{line}:")
    assert "faults" not in game.view(0).to_dict()


@pytest.mark.parametrize("case", IN_THE_VIEW)
def test_the_view_names_the_line_once(case):
    view = advanced(cr.loads(text_of(case)).new_game(3), 1).view(1)
    (fault,) = view.faults
    assert fault.startswith(f"<text>:{line_of(text_of(case), '# here')}:")
    assert view.to_dict()["faults"] == [fault]


@pytest.mark.parametrize("case", EVERY)
def test_verify_finds_it_and_prints_an_example_that_fails_until_it_is_mended(case, tmp_path):
    def failures(text):
        (tmp_path / "mine.rules").write_text(text)
        (outcome,) = run_examples(checked(tmp_path / "mine.rules"))
        return [found.span.line for found in outcome.failure]

    text = text_of(case)
    (tmp_path / "mine.rules").write_text(text)
    verifier = Verifier(checked(tmp_path / "mine.rules"), {"players": 2})
    verifier.play(1, 0)
    failure, line = verifier.report.failure, line_of(text, "# here")
    assert failure.diagnostic.span.line == line
    assert failures(text + failure.example) == [line]
    assert failures(SMALL + failure.example) == []


def test_the_other_sentences_and_displays_are_still_shown():
    more = 'step more after play: say "Played."\ndisplay e "E": 7\n'
    game = cr.loads(text_of("a slow say") + EVERY["a slow display"] + "\n" + more).new_game(3)
    assert [e.text for e in advanced(game, 4).log(0) if e.kind == "say"] == ["Played."] * 4
    assert [f["value"] for f in game.view(0).to_dict()["facts"] if f["label"] == "E"] == [7]


def test_a_slow_say_takes_nothing_from_the_work_of_the_move():
    tell = 'step tell after play:\n  repeat 20 times: say "{sum of a + n for a in 1 to 2000}"\n'
    game = advanced(cr.Loader(work=2_000).loads(SMALL + NEVER + tell).new_game(3), 1)
    assert [e.text for e in game.log(0) if e.kind == "say"] == [str(2000 * 2001 // 2)] * 20


def test_a_show_whose_sentence_faults_still_shows_its_cards():
    tell = 'step tell after play: show hand[seat] "{1 / n}"\n'
    game = advanced(cr.loads(SMALL + NEVER + tell).new_game(3), 1)
    (shown,) = (event.to_dict() for event in game.log(1) if event.kind == "show")
    assert shown["cards"] == zones(game)["hand[0]"]


def test_faulty_sight_leaves_a_zone_to_its_owner_alone():
    rules = """
zone kitty per seat: seen by owner, seen by all when nothing > 0
step fill after play: move top of stock to kitty[seat]
"""
    game = advanced(cr.loads(SMALL + NEVER + rules).new_game(3), 2)
    assert zones(game, 0)["kitty[0]"] == zones(game)["kitty[0]"] != []
    assert zones(game, 0)["kitty[1]"] == [None]


def test_a_card_that_moved_while_sight_was_faulty_is_shown_afterwards():
    rules = """
var m: Number = 1
zone tray: seen by all when 1 / m = 1
step tell after play:
  m = 0
  move top of stock to tray
  m = 1
"""
    game = advanced(cr.loads(SMALL + rules).new_game(3), 1)
    assert [e.to_dict()["cards"] for e in game.log(1) if e.kind == "show"] == [zones(game)["tray"]]


def test_a_fault_gives_away_no_hidden_value():
    rules = """
table worth by Number: 2 -> 1
step tell after play:
  say "{worth[(first of hand[seat]).rank]}"
  say "{1 / (count of trick - 1)}" to seat
"""
    game = advanced(cr.loads(SMALL + rules).new_game(3), 1)
    causes = {v: [e.text.split(": ", 1)[1] for e in faults_in(game, v)] for v in viewers(game)}
    assert causes[1] == causes[None] == ["A table has no row for a value here."]
    assert causes[0] == [*causes[1], "This divides by zero."]
    assert causes[cr.REFEREE][0].startswith("The table 'worth' has no row for ")


def test_a_log_that_runs_out_ends_by_saying_so():
    whole = advanced(cr.loads(SMALL).new_game(3), 4).log(0)
    *kept, last = advanced(cr.Loader(log_work=120).loads(SMALL).new_game(3), 4).log(0)
    assert kept and kept == whole[: len(kept)]
    assert last.kind == "fault" and "'log_work' is 120" in last.text
