"""The rulebook's sections on the cards, and on where they lie."""

from __future__ import annotations

from collections import Counter, defaultdict

from chimera_rules import schema
from chimera_rules.compiler.linked import Linked
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Ruleset
from chimera_rules.engine.inspect import REFEREE
from chimera_rules.rulebook.document import Block, Item, Paragraph
from chimera_rules.rulebook.quoting import spoken
from chimera_rules.syntax import nodes as n
from chimera_rules.wording import counted, listing, times, title

# A deal may depend on chance, so several are looked at.
_DEALS = 12


def pack(rules: Ruleset) -> list[Block]:
    found = inspect.printed_cards(rules)
    copies, dice = Counter(card["name"] for card in found), sum(card["die"] for card in found)
    plain: dict[str, list[str]] = defaultdict(list)
    blocks: list[Block] = []
    for card in {card["name"]: card for card in found}.values():
        name = card["label"] + times(copies[card["name"]])
        printed = [_fact(fact) for fact in card["facts"] if fact["name"] in card["traits"]]
        if card["text"] or printed or card["die"]:
            figures = ", ".join([*map(spoken, card["types"][:1]), *printed])
            blocks.append(Item(name, ". ".join(filter(None, (figures, card["text"])))))
        else:
            kind = next((value for value in card["traits"].values() if isinstance(value, str)), "")
            plain[spoken(kind).capitalize()].append(name)
    totals = [counted(len(found) - dice, "card")]
    if dice:
        totals.append(counted(dice, "die", "dice"))
    groups = (Item(kind, ", ".join(labels)) for kind, labels in plain.items())
    return [Paragraph(f"{listing(totals, 'and')}."), *groups, *blocks] if found else []


def _fact(fact: schema.CardFact) -> str:
    return fact["label"] if fact["value"] is True else f"{fact['label']} {fact['text']}"


def deal(rules: Ruleset, linked: Linked) -> list[Block]:
    views = [rules.new_game(seed).view(REFEREE).to_dict() for seed in range(_DEALS)]
    layouts, seats = views[0]["layout"], views[0]["seats"]
    blocks: list[Block] = []
    for zone in linked.of_kind("zone"):
        assert isinstance(zone, n.Zone)
        keys = [key for key, layout in layouts.items() if layout["name"] == zone.name.word]
        holders: dict[str, list[str]] = defaultdict(list)
        for key in keys:
            seat, member = layouts[key]["seat"], layouts[key]["member"]
            member = f"no. {member}" if member and member.isdigit() else member
            whose = filter(None, (None if seat is None else seats[seat]["name"], member))
            holders[_size([view["zones"].get(key, []) for view in views])].append(" ".join(whose))
        every = f" for each {' and '.join(map(_each, zone.per))}" if zone.per else ""
        sizes = [
            f"{size} for {listing(each, 'and')}"
            if len(holders) > 1
            else size + every * (size != "empty")
            for size, each in holders.items()
        ]
        sights = "; ".join(spoken(part) for part in zone.parts if part.word.endswith("seen by"))
        label = title(zone.name.word, zone.sentence)
        blocks.append(Item(label, f"{', '.join(sizes) or 'none yet'}; {sights}"))
    return blocks and [
        Paragraph("When the first decision is asked for, the cards lie so:"),
        *blocks,
    ]


def _each(per: n.Expr) -> str:
    return per.word.lower() if isinstance(per, n.Name) else f"of {spoken(per)}"


def _size(samples: list[list[schema.Card | schema.HiddenCard]]) -> str:
    least, most = min(map(len, samples)), max(map(len, samples))
    dice = all(card["name"] is not None and card["die"] for cards in samples for card in cards)
    amount = counted(most, "die", "dice") if dice else counted(most, "card")
    return "empty" if not most else amount if least == most else f"about {least} to {amount}"
