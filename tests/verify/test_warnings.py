"""Each kind of warning: what raises it, where it points, and what looks like it but is sound."""

from pathlib import Path

import pytest

import chimera_rules as cr
from chimera_rules.engine import inspect
from chimera_rules.verify.verification import Verifier
from tests.released import test_surface
from tests.support import EFFORT, EVERY_GAME, GAMES, OVERLAYS

SMALL_WHIST = Path(__file__).with_name("small_whist.rules")

DRAWING = "step draw after play_trick:\n  for s in seats from leader:\n"
BETTING = """
var calls: Number{}
action call: add 1 to calls
step calling before play_trick:
  repeat until calls = 2:
    ask leader to call
"""
DOUBLING = """
var contract: 0 to 3, until new_deal
var doubled: yes or no, until new_deal
action bid(level in 1 to 3):
  contract = level{}
action double: doubled = yes
action pass
rule higher on bid "Bid more.": must level > contract
rule once on double "Double a bid, once.": must contract > 0 and not doubled
step auction after deal:
  for s in seats from left of dealer:
    ask s to bid, double or pass
score bonus per seat: contract * (2 if doubled else 1) if seat = leader else 0
"""
KITTY = """
zone kitty: seen by {}
step lay_kitty after deal: move 2 cards from stock to kitty
step show_kitty before score_hand: turn kitty face up
"""

# The overlay, the warning's code, the text that it points at, and the most moves in its game.
SLIPS = {
    "say": (
        "step boast after deal:\n"
        '  say "The dealer has {count of c in hand[dealer] where c.rank = ace} aces."',
        "log-leak",
        "say",
        0,
    ),
    "public variable": (
        'var aces "Aces": Number, until new_deal\n'
        "step count_aces after deal: aces = count of c in hand[dealer] where c.rank = ace",
        "variable-leak",
        "aces = count",
        0,
    ),
    "question for the holder of a card": (
        "action boast\naction pass\nstep offer after deal:\n  for s in seats from dealer:\n"
        "    if some c in hand[s] has c.rank = ace: ask s to boast or pass",
        "turn-leak",
        "ask s",
        0,
    ),
    "hand seen by a neighbour": (
        "replace zone hand per seat: seen by owner, seen by left of seat",
        "onlooker",
        "hand",
        0,
    ),
    "hand seen by all": ("replace zone hand per seat: seen by all", "open-hand", "hand", 0),
    "stock seen by all": (
        "replace zone stock: pile, seen by all, holds pack",
        "open-pile",
        "stock",
        0,
    ),
    "kitty seen by all": (KITTY.format("all"), "open-zone", "kitty", 12),
    "no shuffle": (
        "replace step new_deal:\n  if deal_number > 0: dealer = next_dealer\n"
        "  add 1 to deal_number\n  move all_cards to stock\n  if deal_number = 1: shuffle stock",
        "unshuffled",
        "stock",
        12,
    ),
    "every draw shown": (
        "replace deck pack: standard_52 where rank >= 6\n"
        f"{DRAWING}    show top of stock\n    move top of stock to hand[s]",
        "open-draw",
        "hand",
        3,
    ),
    "count kept for the next deal": (
        "replace var tricks_won per seat: Number",
        "stale",
        "tricks_won",
        24,
    ),
    "count kept for the next round": (BETTING.format(", until new_deal"), "stale", "calls", 5),
    "double kept for the next bid": (DOUBLING.format(""), "stale-answer", "doubled", 3),
    "cards left out of the next deal": (
        "zone burnt: seen by nobody\nstep burn after deal: move top of stock to burnt\n"
        "replace step new_deal:\n  if deal_number > 0: dealer = next_dealer\n"
        "  add 1 to deal_number\n  for s in seats: move won[s] to stock\n"
        "  shuffle stock",
        "not-gathered",
        "burnt",
        12,
    ),
    "scored twice": ("step again after play_hand: tally", "tallied-twice", "tricks", 12),
    "one seat scores more": (
        "replace score tricks per seat: tricks_won[seat] * (2 if seat = 1 else 1)",
        "uneven-seats",
        "tricks",
        12,
    ),
    "one suit need not be followed": (
        'replace rule follow_suit on play "Follow suit.":\n'
        "  when trick is not empty and led != clubs\n  must card.suit = led if able",
        "uneven-suits",
        "follow_suit",
        3,
    ),
    "one seat always leads": ("replace define first_leader = 0", "same-starter", "ask s", 12),
    "one seat always leads, and the winner deals": (
        "replace define first_leader = 0\nreplace define next_dealer = leader",
        "same-starter",
        "ask s",
        12,
    ),
    "tie among seats": (
        "score most per seat: 1 if seat = (highest s in seats from dealer by tricks_won[s]) else 0",
        "tie",
        "highest s",
        12,
    ),
    "tie among cards": (
        "replace define rank_of(card) = smaller(card.rank, 11)",
        "tie",
        "highest c",
        3,
    ),
    "move that does nothing": (
        "action sort\nreplace step play_hand:\n  repeat until hand[dealer] is empty:\n"
        "    ask dealer to play or sort\n  for s in seats:\n    ask s to sort",
        "empty-move",
        "sort",
        1,
    ),
    "card that nobody sees, in a say": (
        'step burn after deal: say "The next card is {top of stock}."',
        "unnamed-card",
        "say",
        0,
    ),
    "card that nobody sees, in a sentence that is passed on": (
        'define news = "The next card is {top of stock}."\nstep burn after deal: say "{news}"',
        "unnamed-card",
        '"The next',
        0,
    ),
    "card that only its holder sees, in a reason": (
        "score luck per seat: 0\nstep reward after deal:\n"
        '  score 1 for dealer as luck "holding {first of hand[dealer]}"',
        "unnamed-card",
        '"holding',
        0,
    ),
    "card that is out of sight by the tally": (
        'replace score tricks per seat: tricks_won[seat], for "tricks, with {last of stock}"',
        "unnamed-card",
        '"tricks, with',
        12,
    ),
}

# No game can show these.
IDLE = {
    "definition": ("define bonus = 5", "unused", "bonus"),
    "option": ("option bonus: yes or no = no", "unused", "bonus"),
    "action": ("action concede: end game", "unused", "concede"),
    "step": ("step cut: shuffle stock", "unused", "cut"),
    "let": ("step note after deal:\n  let spare = top of stock", "unused", "spare"),
    "hook's name": ('step note after play(card): say "A card."', "unused", "card"),
    "score": (
        "score bonus per seat: 1\nreplace step score_hand: tally tricks",
        "unused",
        "bonus",
    ),
    "never read": (
        "var plays: Number\nstep note after play: add 1 to plays",
        "never-read",
        "plays",
    ),
    "never set": (
        "var bonus: Number\nreplace score tricks per seat: tricks_won[seat] + bonus",
        "never-set",
        "bonus",
    ),
    "rule": ('rule high on play "Play high.": must card.rank >= 10', "never", "high"),
    "branch": (
        'step slam after play_trick:\n  if tricks_won[leader] > 12: say "A slam."',
        "never",
        "say",
    ),
    "score of 0": ("score slam per seat: 5 if tricks_won[seat] > 12 else 0", "never", "slam"),
    "player": (
        "replace define active_seats = [0, 1]\nreplace define first_leader = 0",
        "no-turn",
        "ask s",
    ),
    "card": (
        "zone box: seen by nobody, holds kept\ndeck kept: standard_52 where rank = 2\n"
        "step unpack after deal: move (each c in box where c != 2C) to won[dealer]\n"
        "replace step new_deal:\n  if deal_number > 0: dealer = next_dealer\n"
        "  add 1 to deal_number\n  for s in seats: move won[s] to stock\n"
        "  shuffle stock",
        "still-card",
        "box",
    ),
}

SOUND = {
    "nothing": "",
    "own count of aces": (
        'var aces per seat "Aces": Number, seen by owner, until new_deal\n'
        "step count_aces after deal:\n"
        "  for s in seats: aces[s] = count of c in hand[s] where c.rank = ace"
    ),
    "card that is shown": (
        "step turn_up after deal:\n  show top of stock\n  trump = (top of stock).suit"
    ),
    "hidden kitty": KITTY.format("nobody"),
    "count that scoring carries": (
        "var wins per seat: Number\nstep note after score_hand: add 1 to wins[leader]\n"
        "score streak per seat: wins[seat]"
    ),
    "variable that is set before it is read": (
        "var spare: Seat\nstep note after play: spare = seat\n"
        "score last per seat: 1 if seat = spare else 0"
    ),
    "count reset each round": BETTING.format(", until calling"),
    "double reset by a bid": DOUBLING.format("\n  doubled = no"),
    "dealt from seat 0": "replace step deal:\n  for s in seats: move 4 cards from stock to hand[s]",
    "sealed choices in seat order": (
        "zone laid per seat: seen by owner\n"
        "action lay(card in hand[seat]): move card to laid[seat]\n"
        "step lay_away after deal:\n  for s in seats: ask s to lay"
    ),
    "suit that is said to differ": (
        'step name_trumps after deal "Spades are trumps.": trump = spades'
    ),
    "tie that is then looked for": (
        "define best = highest s in seats by tricks_won[s]\n"
        "score most per seat: 1 if tricks_won[seat] = tricks_won[best] else 0"
    ),
    "score that is only rare": (
        "score aces per seat: 50 if (count of c in won[seat] where c.rank >= king) = 8 else 0"
    ),
}


def warnings(game, *overlays, games=20, fixed=None, examples=False):
    verifier = Verifier(inspect.read(game, overlays, examples=examples), fixed or {})
    verifier.run_examples()
    verifier.play(games, 0)
    assert not verifier.report.failure, verifier.report.failure.diagnostic
    return verifier.report.warnings


def one_of(found, code):
    assert code in [each.diagnostic.code for each in found], [x.diagnostic.title for x in found]
    return next(each for each in found if each.diagnostic.code == code)


@pytest.mark.parametrize(("text", "code", "where", "most"), SLIPS.values(), ids=SLIPS)
def test_a_slip_is_shown_in_a_short_game_unless_it_is_meant(text, code, where, most, rules_file):
    warning = one_of(warnings(SMALL_WHIST, rules_file(text)), code)
    assert warning.diagnostic.span.text.startswith(where)
    assert len(warning.moves) <= most
    assert list(cr.restore(warning.save).history) == [move for _, move in warning.moves]
    if EFFORT > 1 or text in [case[0] for case in SLIPS.values()][::4]:
        left = warnings(SMALL_WHIST, rules_file(f"{text}\n{warning.meant}\n"))
        assert warning.diagnostic.title not in [each.diagnostic.title for each in left]


@pytest.mark.parametrize(("text", "code", "where"), IDLE.values(), ids=IDLE)
def test_what_is_idle_is_named_unless_it_is_meant(text, code, where, rules_file):
    warning = one_of(warnings(SMALL_WHIST, rules_file(text), games=50), code)
    assert warning.diagnostic.span.text.startswith(where)
    if EFFORT > 1 or text in [case[0] for case in IDLE.values()][::4]:
        left = warnings(SMALL_WHIST, rules_file(f"{text}\n{warning.meant}\n"), games=50)
        assert code not in [each.diagnostic.code for each in left]


@pytest.mark.parametrize("name", [*SOUND][:: 1 if EFFORT > 1 else 2])
def test_a_sound_look_alike_gets_no_warning(name, rules_file):
    text = SOUND[name]
    assert not [x.diagnostic.title for x in warnings(SMALL_WHIST, rules_file(text), games=50)]


NO_SLIPS = {
    "the winner deals": "replace define next_dealer = leader",
    "the winner leads": (
        "var champion: Seat\nstep crown after play_hand: champion = leader\n"
        "replace define first_leader = champion\nmeant: crown is kept"
    ),
    "the winner leads, after seat 0": (
        "var champion: Seat or none\nstep crown after play_hand: champion = leader\n"
        "replace define first_leader = 0 if champion is none else champion"
    ),
    "a banker always deals": (
        "var champion: Seat\nstep crown after play_hand: champion = leader\n"
        "replace define next_dealer = dealer"
    ),
    "a card that its holder sees": 'step hint after deal: say "Dealt: {first of hand[dealer]}."',
    "a card that is being shown": 'step hint after deal: show top of stock "It is {top of stock}."',
}


@pytest.mark.parametrize("text", NO_SLIPS.values(), ids=NO_SLIPS)
def test_a_starter_or_a_sentence_is_not_blamed_for_chance_or_a_secret(text, rules_file):
    codes = {each.diagnostic.code for each in warnings(SMALL_WHIST, rules_file(text))}
    assert not codes & {"same-starter", "unnamed-card"}


def test_the_same_starter_is_set_against_the_dealer(rules_file):
    found = warnings(SMALL_WHIST, rules_file(SLIPS["one seat always leads"][0]), games=2)
    assert one_of(found, "same-starter").diagnostic.title.endswith("whoever is dealer.")


def test_the_manual_lists_each_code():
    raised = {f"code {case[1]}" for case in [*SLIPS.values(), *IDLE.values()]}
    assert raised == set(test_surface.warnings())


def test_a_few_games_do_not_show_that_something_never_happens(rules_file):
    assert not warnings(SMALL_WHIST, rules_file(IDLE["rule"][0]), games=5)


def test_a_rule_that_a_fixed_option_switches_off_is_not_idle(rules_file):
    text = 'option strict: yes or no = no\nrule low on play "No aces.":\n  when strict\n'
    overlay = rules_file(text + "  must card.rank != ace if able")
    assert not warnings(SMALL_WHIST, overlay, games=50, fixed={"strict": False})


def test_what_a_base_calls_meant_does_not_excuse_a_new_leak(rules_file):
    text = "replace define first_leader = first s in seats where QS in hand[s] or 2C in hand[s]"
    overlay = rules_file(f"{text}\ndrop rule opening_lead\n")
    assert one_of(warnings("hearts", overlay, fixed={"passing": None}), "variable-leak")


def test_a_leak_is_not_laid_on_a_line_that_has_yet_to_run(rules_file):
    text = "replace define first_leader = first s in seats where QS in hand[s]"
    overlay = rules_file(f"{text}\ndrop rule opening_lead\n")
    found = one_of(warnings("hearts", overlay, fixed={"passing": None}), "variable-leak")
    assert found.diagnostic.span.text == "leader = first_leader"


@pytest.mark.parametrize("name", GAMES + OVERLAYS if EVERY_GAME else GAMES[::4] + OVERLAYS[:1])
def test_bundled_games_have_none(name):
    for games in (1, 10, 100) if EVERY_GAME else (3,):
        found = warnings(name, games=games, examples=games > 10)
        assert not [str(each.diagnostic) for each in found]
