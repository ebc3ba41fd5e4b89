"""Short rules files that try to hang a host or exhaust its memory, and a host to try them on.

`python -m tests.engine.hostile` times each of them, or the files that it is given.
"""

import json
import resource
import sys
import tempfile
import time
from pathlib import Path

import chimera_rules as cr
from tests.engine.support import python

BIG = """\
game big "Big"
use std/cards
option players: 2
deck shoe: 19 standard_52
zone stock: row, seen by all, holds shoe
zone box: pile, seen by nobody
var n: Number
var xs: list of Number = [1 to 2000]
var ys: list of Number = [1 to 2000]
action pass
"""
ONE_PACK = BIG.replace("19 standard_52", "standard_52")
WORD = f'define word = "{"x" * 990}"\n'
LONG = "n" * 900
SLOW = "(sum of (sum of a + b + n for b in xs) for a in xs)"


def numbered(line, count, between="\n"):
    return between.join(line.replace("#", str(number)) for number in range(count))


def game(declaring="", then=(), asking="pass", head=BIG, first=()):
    """Rules that ask for a move, run the lines of `then`, and ask again."""
    lines = [*first, f"ask 0 to {asking}", *then, f"ask 1 to {asking}"]
    return f"{head}{declaring}\nstep play_game:\n" + "".join(f"  {line}\n" for line in lines)


def forever(*lines):
    return ["repeat until n < 0:", *(f"  {line}" for line in lines)]


def one_of(count):
    return "pass or " + numbered("a#", count, " or ")


FILES = {
    "a table for every value of a counter": game(
        then=forever("add 1 + (count of c in stock where c.rank + 1 = n) to n")
    ),
    "a table of keys for every value of a counter": game(
        then=forever("add 1 + (highest of c.rank mod (2 + n mod 99999) for c in [AS] + box) to n")
    ),
    "many tables made in advance": game(
        "var k: 0 to 29\n"
        + numbered("display d#: count of c in stock where c.rank * k + c.rank * # = k + #", 900)
    ),
    "many tables that are constants": game(
        numbered("display d#: count of c in stock where c.rank * 3 + # = 9", 2500)
    ),
    "many long ranges": game(numbered("display d#: n in (1000 + # to 2999 + #)", 5000)),
    "a long list of seats, turned often": game(
        "define crowd = list of (0 if i > 0 else dealer0) for i in 1 to 2000\n"
        "var dealer0: Seat\n" + numbered("display d#: count of (crowd from dealer0) + #", 3000)
    ),
    "a slow test of a choice": game(
        first=[
            "let cs = 0 chooses 3 from stock such that "
            "(sum of a * n + (count of cs) for a in 1 to 500) < 0"
        ]
    ),
    "a million candidates, nearly all refused": game(
        "action a(x in 1 to 700 + n, y in 1 to 700)\n"
        + 'rule r on a "R.": must x = 1 and y = 1\n'
        + numbered('rule r# on a "R.": must n = 0', 500),
        asking="a",
    ),
    "many tables of moves": game(
        numbered("action a#(card in stock)", 400), asking=one_of(400), head=ONE_PACK
    ),
    "many lists of moves": game(
        numbered("action a#(x in 1 to 10, y in 1 to 10)", 900), asking=one_of(900)
    ),
    "many actions, each with a thousand moves": game(
        numbered("action a#(x in 1 to 31, y in 1 to 31 + n mod 2)", 900), asking=one_of(900)
    ),
    "many fixed lists of candidates": game(
        numbered("action a#(x in 1 to 44, y in 1 to 44)", 3000), asking=one_of(900)
    ),
    "many actions on every card": game(
        numbered("action a#(card in box)", 900),
        asking=one_of(900),
        first=["move stock to box"],
    ),
    "ids for sets of sets": game(
        numbered("action a#(" + numbered("any s# in box", 8, ", ") + ")", 40), asking=one_of(40)
    ),
    "ids for a great many kinds of set": game(numbered("action a#(any s in box)", 5000)),
    "the id of a huge set": game(
        "action a(987 cards in box)", asking="a", first=["move stock to box"]
    ),
    "moves with long names": game(
        f"enum Long: {numbered(LONG + '#', 100, ', ')}\n"
        "action a(x in Long, y in Long, " + numbered(f"z# in [{LONG}1]", 12, ", ") + ")",
        asking="a",
    ),
    "moves with a long label": game(
        'action a(x in 1 to 30, y in 1 to 30) "' + "{x}" * 300 + '"\n', asking="a"
    ),
    "a wall of text on every card": game(WORD + 'display d per card "D": list of word for i in xs'),
    "a page of text on every card": game(
        WORD + 'display d per card "D": list of word for i in 1 to 90'
    ),
    "many displays on every card": game(numbered("display d# per card: n", 5000)),
    "many slow displays": game(numbered(f"display d#: {SLOW}", 500)),
    "long lists on show": game(
        f"enum Long: {LONG}\n"
        + numbered(f'var v# "V": list of Long = list of {LONG} for i in 1 to 100', 300)
    ),
    "many traits on every card": game(WORD + numbered('trait t# "T": Number = 1', 3000)),
    "a slow order for a zone": game(
        f"zone tray: seen by all, sorted by {SLOW}", then=["move stock to tray"]
    ),
    "slow sight for every card's variable": game(
        f"var v per card: Number, seen by all when {SLOW} > 0"
    ),
    "slow sight for many zones": game(
        "define seats_here = 32\n" + numbered(f"zone z# per seat: seen by all when {SLOW} > 0", 300)
    ),
    "cheap sight for many variables": game(
        numbered("var v# per card: Number, seen by all when n > 0", 95)
    ),
    "a wall of text, said often": game(
        WORD + "define wall = list of word for i in 1 to 90",
        then=['repeat 5000 times: say "{wall}"'],
    ),
    "slow sentences": game(then=[f'say "{{{SLOW}}}"'] * 500),
    "a pack moved to and fro": game(
        then=["repeat 700 times:", "  move stock to box", "  move box to stock"]
    ),
    "a hidden pack, shuffled and shown": game(
        first=["move stock to box"], then=["repeat 300 times:", "  shuffle box", "  show box"]
    ),
    "a hidden hand, drawn from again and again": game(
        "zone bag: seen by nobody",
        first=["shuffle stock", "move stock to box", "shuffle box", "move box to bag"],
        then=["repeat 1000 times:", "  move (first of bag) to box", "  move top of box to bag"],
    ),
    "a long list, set again and again": game(
        'var zs "Zs": list of Number', then=["repeat 3000 times:", "  zs = xs", "  zs = []"]
    ),
    "a wall of text in a prompt": game(
        WORD, asking='pass "' + "{list of word for i in xs}" * 20 + '"'
    ),
    "long lists, compared for ever": game(then=forever(*["if xs = ys: n = 1"] * 20)),
    "long lists, subtracted for ever": game(then=forever("n = count of ([n] - xs)")),
    "long lists, built for ever": game(then=forever("ys = list of x for x in xs")),
    "long lists, sorted for ever": game(then=forever("ys = each x in xs by (x * 7919) mod 2003")),
    "long sentences, compared for ever": game(
        WORD + WORD.replace("word", "other").replace('x"', 'y"'),
        first=["let wall = list of (word if n = 0 else other) for i in xs"],
        then=forever("if other in wall: n = 1"),
    ),
    "a long list of cards, masked for ever": game(
        "var cs: list of Card",
        first=["cs = stock + stock"],
        then=forever("move cs to box"),
    ),
    "a slow rule that a resample asks about": game(
        "zone hand per seat: seen by owner\n"
        "action a(card in hand[seat]): move card to stock\n"
        'rule r on a "R.": must (sum of (sum of a + b for b in 1 to 400 + n) for a in 1 to 400) > 0'
        " and (count of hand[seat]) mod 2 = 0",
        asking="a",
        first=[
            "move stock to box",
            "shuffle box",
            "for s in seats: move 1 card from box to hand[s]",
            "for s in seats: move 1 card from box to hand[s]",
        ],
    ),
    "slow invariants": game(numbered(f"invariant i#: {SLOW} > 0", 300)),
    "a slow secret": game(
        "var secret per seat: Number, seen by owner",
        first=[
            "secret[1] = random of xs",
            'say "{secret[1]}"',
            "n = 0 * (sum of (sum of a + b for b in xs) for a in 1 to 300 + n)",
        ],
    ),
    "many zones, searched for ever": game(
        "replace option players: 32\n" + numbered("zone z# per seat: seen by all", 1400),
        then=forever("move AS to z1399[31]", "move AS to z1399[30]"),
    ),
    "long lists of copies, told apart": game(
        "var links per card: list of Card\naction a(card in stock)",
        asking="a",
        first=["for c in stock: links[c] = stock + stock"],
    ),
}


def host(path):
    """Does all that a host does. Gives how each call ended, and the seconds that it took."""
    ends, seconds = {}, {}

    def attempt(name, call):
        started = time.process_time()
        try:
            return call()
        except cr.RulesError as failure:
            ends.setdefault(name, str(failure).splitlines()[0])
        finally:
            seconds[name] = seconds.get(name, 0) + time.process_time() - started

    def look(game):
        if view := attempt("view", lambda: game.view(0)):
            ends.update({"shown": view.faults[0]} if view.faults else {})
            attempt("view", lambda: json.dumps(view.to_dict()))
        attempt("ids", lambda: json.dumps([move.to_dict() for move in game.legal_actions()]))

    rules = attempt("load", lambda: cr.load(path))
    if rules and attempt("to_dict", lambda: json.dumps(rules.to_dict())):
        if game := attempt("start", lambda: rules.new_game(1)):
            attempt("refusal", lambda: game.why_not(f"{game.legal_actions()[-1].name} 0 0"))
            attempt("apply", lambda: game.apply(game.legal_actions()[-1]))
            look(game)
            for event in attempt("log", lambda: [each.to_dict() for each in game.log(0)]) or ():
                ends.update({"logged": event["text"]} if event["kind"] == "fault" else {})
            attempt("key", lambda: game.information_state(0))
            attempt("resample", lambda: game.resample(1, seed=1))
    return {"ends": ends, "seconds": seconds}


def under_the_cap(path):
    """`host`, in a process of its own with 1 GB of memory."""
    return json.loads(python("-m", "tests.engine.hostile", "--capped", path))


def main(arguments):
    if arguments[:1] == ["--capped"]:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        # The cap on time only stops a hang.
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        found = host(arguments[1])
        print(json.dumps({**found, "peak": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}))
        return
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments or FILES:
            path = Path(folder, "hostile.rules") if name in FILES else Path(name)
            if name in FILES:
                path.write_text(FILES[name])
            try:
                found = under_the_cap(path)
            except AssertionError as crash:
                print(f"CRASH {name}: {str(crash)[-300:]}", flush=True)
                continue
            slow = ", ".join(f"{k} {s:.1f}" for k, s in found["seconds"].items() if s >= 0.3)
            total = sum(found["seconds"].values())
            print(f"{total:4.1f} s {found['peak'] >> 10:4} MB  {name} ({slow})")
            for call, end in found["ends"].items():
                print(f"{'':18}{call}: {end.removeprefix(folder + '/')[:120]}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
