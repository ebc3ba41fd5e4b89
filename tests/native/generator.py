"""Writes random games that use most of the language, though they make no sense.

A form's <kind> is filled with a random form of that kind. @card, @number and @seat declare a name
of that kind, which a lone @ repeats, and which is in scope for what comes after a ~.
"""

import re
from random import Random

HEAD = """\
game nonsense "Nonsense"
use std/cards
option players: {players}
card Joker
deck pack: {pack}
zone stock: pile, seen by nobody, holds pack
zone hand per seat: {hand}
zone line: row, seen by all
zone heap: pile, top seen by all
zone bag: seen by all when n mod 2 = 0
zone column per 1 to 3: row, seen by nobody
zone melds: growing, seen by all
var n: Number
var chips: 0 to 100000 = {chips}
var tallies per seat: Number
var guess per seat: Number, seen by owner
var bonus per Suit: Number
var wounds per card "Wounds": Number{back}
var marked: Card or none
var noted: list of Card
var trail: list of Number
score points per seat
score extra per side: tallies[seat] mod 7
replace define side of seat = {side}
combination pair: 2 cards alike by card.rank{wild}
combination set: 2 to 3 cards alike by card.rank, different by card.suit
combination run: 2 to 4 cards in sequence by {place}{suited}{wild}
combination pairs_run: 2 or more pairs in sequence
combination loaded: a pair and as many cards, such that count of cards > n mod 4
combination meld: a pair or a run or a set or a pairs_run or a loaded
action pass
event struck(target: Card, amount: Number): add amount to target.wounds
trigger echo after struck(target, amount):
  when amount > 1 and amount < 6
  struck(target, amount - 1)
"""
CHOICES = {
    "players": ["2", "3", "4"],
    "pack": [
        "standard_52, Joker",
        "2 standard_52 where rank >= 9, 2 Joker",
        "2 standard_52, Joker",
        "standard_52 where rank < 8, 3 Joker",
    ],
    "hand": ["seen by owner", "seen by owner", "row, seen by owner", "row, seen by nobody"],
    "chips": ["40", "3000", "100000"],
    "back": ["", "", ", on back"],
    "side": ["seat", "seat mod 2"],
    "wild": ["", "", ", with Joker wild"],
    "place": ["card.rank", "([1, 14] if card.rank = ace else [height_of(card)])", "card.wounds"],
    "suited": ["", ", alike by card.suit"],
}
TAIL = "define height_of(card) = 0 if card.rank is none else card.rank + 0\n"

LEAVES = {
    "number": "n|0|1|2|3|5|(-2)|13|chips|tallies[<seat>]|total of <seat>|bonus[<suit>]",
    "seat": "0|1",
    "suit": "clubs|hearts|spades",
    "truth": "n mod 2 = 0|stock is empty|line is not empty|marked is none|n < 5",
    "card": "marked|first of stock|last of line|AS|first of hand[<seat>]",
    "zone": "line|heap|bag|hand[<seat>]|hand[<seat>]|column[2]",
    "cards": "<zone>|<zone>|noted|[AS, KH]|first 4 of stock",
    "numbers": "trail|[1, 2, 3]|[4 to 9]",
}
FORMS = {
    "number": [
        *("<number> + <number>", "<number> - <number>", "<number> * <number>", "abs(<number>)"),
        *("<number> / 3", "<number> / (-2)", "<number> mod 4", "<number> mod (-5)"),
        *("<number> mod (1 + abs(<number>))", "<number> if <truth> else <number>"),
        *(
            "count of <cards>",
            "count of <numbers>",
            "height(<few>, meld)",
            "count of runs of <few>",
        ),
        "count of @card in <cards> where ~<test>",
        "sum of height_of(@card) for @ in <cards>",
        "sum of @card.wounds for @ in <cards> where ~<test>",
        "sum of @number for @ in <numbers>",
        "count of x in subsets of (first 4 of <cards>) where count of x > 1",
    ],
    "seat": ["<number> mod players", "(<seat> + 1) mod players"],
    "suit": ["<suit> if <truth> else diamonds"],
    "truth": [
        *("<number> < <number>", "<number> = <number>", "<number> >= <number>", "not <truth>"),
        *("<truth> and <truth>", "<truth> or <truth>", "<card> in <cards>", "<card> is none"),
        *("<number> in <numbers>", "<numbers> = <numbers>", "<few> is a meld", "<cards> is empty"),
        *("kind(<few>, meld) = run", "<card>.suit = <suit>", "<card>.zone = <zone>"),
        *('"{n} {line}" = "{<leaf>} {heap}"', "position(<card>, <cards>) = 2"),
        "some @card in <cards> has ~<test>",
        "every @number in <numbers> has ~@ < <number>",
        "every need in [2, 9, 9] has its own d in <cards> where height_of(d) >= need",
    ],
    "test": [
        *("#.suit = <suit>", "#.wounds > 0", "# is up", "height_of(#) > <number>", "# in <cards>"),
        *("<test> and <test>", "<test> or <truth>", "not <test>", "#.name = AS", "# != <card>"),
    ],
    "card": [
        *("first of <cards>", "last of <cards>", "(<cards>)[<number> mod 3]"),
        "highest @card in <cards> by height_of(@) where ~<test>",
        "lowest @card in <cards> by @.wounds then height_of(@)",
        "first @card in <cards> where ~<test>",
    ],
    "zone": ["column[1 + <number> mod 3]", "<zone> if <truth> else <zone>"],
    "cards": [
        *("<cards> + <cards>", "<cards> - <cards>", "reverse of <cards>", "distinct of <cards>"),
        *("first (<number>) of <cards>", "last 2 of <cards>", "all of column", "all of melds"),
        "<cards> - (best split of <few> into melds by height_of(card))",
        "last x in (best split of <few> into runs) where count of x > 1",
        "each @card in <cards> where ~<test>",
        "each @card in <cards> by @.wounds - height_of(@)",
    ],
    "few": ["first 6 of distinct of <cards>", "first 7 of hand[<seat>]"],
    "numbers": [
        *("<numbers> + <numbers>", "<numbers> - <numbers>", "distinct of <numbers>"),
        *("1 to <number> mod 9", "[<number>, <number>]", "each @number in <numbers> by 0 - @"),
        "list of @card.wounds for @ in <cards>",
    ],
    "bound": [
        *("amount > <number>", "amount + 3 <= chips", "amount != <number>", "not <bound>"),
        *("<bound> or <bound>", "<bound> and <bound>", "amount < 50 and amount mod 3 = 0"),
    ],
}
STATEMENTS = [
    *("n = <number> mod 1000", "add <number> mod 50 to tallies[<seat>]", "marked = <card>"),
    *("noted = first 5 of <cards>", "trail = last 6 of (trail + [<number>])", "reset trail"),
    *("bonus[<suit>] = <number> mod 9", "guess[<seat>] = random of [1 to 4]", "n = n * n"),
    *("move <cards> to <zone>", "move <card> to <zone> face up", "move <card> to line at 2"),
    *("move first 2 of <cards> to stock at end", "shuffle stock", "turn <cards> face up"),
    *("move first of stock to hand[<seat>]", "marked = random of <cards>", "tally"),
    *('score <number> mod 9 for <seat> as points "for {marked} and {line}"', "shuffle heap"),
    "if count of stock > 2: move 2 cards from stock to <zone>",
    "if count of melds < 9: move first 2 of <cards> to melds",
    "if n mod 97 = 13: end game",
    "for @card in first 2 of <cards>:\n  ~struck(@, <number> mod 5)",
    "for @seat in seats from <seat>:\n  ~<statement>",
    "if <truth>:\n  <statement>\nelse:\n  <statement>",
    "repeat <number> mod 3 times:\n  <statement>\n  <statement>",
]
DECISIONS = [
    *["ask <seat> to <action> or pass"] * 4,
    "ask <seat> to <action> or <action> or pass",
    "ask <seat> to <action> until pass",
    "let @card = <seat> may choose one from <cards>\nmove @ to <zone>",
    "let @x = <seat> chooses one from 1 to chips\nchips = larger(50, chips / 2)",
    "let @x = <seat> chooses any from first 4 of <cards>\nmove @ to <zone>",
    "let @x = <seat> chooses any from <few> such that count of @ != 1\nnoted = @",
    "let @x = <seat> chooses 0 to 2 from <numbers>\ntrail = @",
    "for @seat in seats:\n  ~ask @ to <action> or pass",
    "if <truth>:\n  <decision>\n  <statement>",
]
# The arguments, what is done with them, and a rule.
ACTIONS = [
    ("card in hand[seat]", "move card to <zone>", "<test>"),
    ("card in <cards>", "struck(card, 1)", "<test>"),
    ("card in <few>, s in seats", "move card to hand[s]", "s != seat or <test>"),
    ("1 to 2 cards in <few>", "move cards to <zone>", "count of cards = 1 or <truth>"),
    ("cards in melds of first 7 of hand[seat]", "move cards to <zone>", "height(cards, meld) > n"),
    ("cards in runs of <few>", "noted = cards", "kind(cards, meld) = run"),
    ("amount in 1 to chips", "n = amount mod 100", "<bound>"),
    ("amount in [3, 1, 3, 2], suit in Suit", "bonus[suit] = amount", "amount < <number>"),
    ("z in column, card in z", "move card to line", "<test>"),
]
MANNERS = ["", "", "", "", " rarely", " secretly", " at any time"]
_ACTIONS = 4


class Writer:
    def __init__(self, seed):
        self.dice, self.names = Random(seed), 0

    def filled(self, form, depth, scope):
        scope, named, last = {kind: [*names] for kind, names in scope.items()}, [], ""

        def piece(found):
            nonlocal last
            indent = re.match(" *", form[: found.start()].rpartition("\n")[2])[0]
            if found[1]:
                return self.any(found[1], depth - 1, scope).replace("\n", f"\n{indent}")
            if found[2]:
                self.names += 1
                named.append((found[2], last := f"{found[2]}_{self.names}"))
            for kind, name in named if found[0] == "~" else ():
                scope.setdefault(kind, []).append(name)
            return {"~": "", "#": scope.get("card", [""])[-1]}.get(found[0], last)

        return re.sub(r"<([a-z]+)>|@([a-z]+)|[@~#]", piece, form)

    def any(self, kind, depth, scope):
        choose = self.dice.choice
        if kind in ("action", "leaf"):
            return f"a{self.dice.randrange(_ACTIONS)}" if kind == "action" else "chips"
        if kind in ("statement", "decision"):
            forms = STATEMENTS if kind == "statement" else DECISIONS
            return self.filled(
                choose([x for x in forms if depth > 1 or ":\n" not in x]), depth, scope
            )
        if kind in LEAVES and (depth <= 0 or self.dice.random() < 0.3):
            forms = LEAVES[kind].split("|") + scope.get(kind, []) * 3
        else:
            forms = [x for x in FORMS[kind] if depth > 0 or f"<{kind}>" not in x]
        return f"({self.filled(choose(forms), depth, scope)})"

    def action(self, number):
        arguments, effect, rule = self.dice.choice(ACTIONS)
        manner, ending = self.dice.choice(MANNERS), self.dice.choice(["", " if able"])
        own = {"seat": ["seat"]}
        scope = {**own, "card": ["card"] if "card in" in arguments else []}
        scope = {kind: names for kind, names in scope.items() if names}
        return (
            self.filled(f"action a{number}({arguments}){manner}:\n", 2, own)
            + self.filled(f"  {effect}\n  <statement>\n", 3, scope)
            + self.filled(f'rule r{number} on a{number} "No.": must {rule}{ending}\n', 3, scope)
        )

    def game(self):
        head = HEAD.format(**{name: self.dice.choice(ways) for name, ways in CHOICES.items()})
        lines = [self.dice.choice(["<statement>", "<decision>"]) for _ in range(8)]
        steps = (
            "step play_game:\n  shuffle stock\n"
            "  for s in seats: move 5 cards from stock to hand[s]\n"
            "  repeat 6 times:\n    <decision>\n    round\n  tally\n"
            "step round:\n" + "".join(f"  {line}\n" for line in lines)
        )
        actions = "".join(map(self.action, range(_ACTIONS)))
        return head + TAIL + actions + self.filled(steps, 4, {})


def random_game(seed):
    return Writer(seed).game()
