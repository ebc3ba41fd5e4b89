"""What an observation should hold, worked out from a whole view as docs/research.md describes."""

import zlib
from collections import Counter

from chimera_rules.engine import inspect


def in_numbers(game, player):
    view, program, found = game.view(player).to_dict(), inspect.program(game), Counter()
    declared = {x.name: x.type for x in program.game.variables}

    def note(name, type_, value):
        kind = (type_.item or type_).kind
        if value is None or kind == "text":
            return
        if isinstance(value, list):
            found[name] += len(value)
            for place, item in enumerate(value, 1):
                if item is not None and kind != "number":
                    found[f"{name} = {item}"] += 1
                elif item is not None and place <= 16:
                    found[f"{name} item {place}"] += item
        elif kind in ("number", "bool"):
            found.update({name: value, f"{name} is set": kind == "number"})
        else:
            found[f"{name} = {value}"] += 1

    found.update(
        f"{key} = {view[key]}" for key in ("viewer", "actor", "seat") if view[key] not in (None, -1)
    )
    found["over"] += view["over"]
    found.update({f"score[{n}]": score for n, score in enumerate(view["scores"])})
    words = (view["prompt"] or "").split()
    found.update(f"prompt {zlib.crc32(word.encode()) % 32}" for word in words)
    for name, value in view["vars"].items():
        note(name, declared[name.partition("[")[0]], value)
    facts = {(fact["name"], fact["seat"]): fact["value"] for fact in view["facts"]}
    for shown in program.game.displays:
        for seat in program.subjects(shown):
            name = f"display {shown.name}" + ("" if seat is None else f"[{seat}]")
            note(name, shown.value.type, facts.get((shown.name, seat)))
    copies = Counter()
    for zone, cards in view["zones"].items():
        for place, card in enumerate(cards, 1):
            if card["name"] is None:
                back = "" if card["back"] is None else f" with back {card['back']}"
                found[f"hidden in {zone}{back}"] += 1
                for mark, value in card.get("vars", {}).items() if place <= 16 else ():
                    note(f"{zone} place {place}.{mark}", declared[mark], value)
                continue
            copies[card["name"]] += 1
            name = card["name"] + f"/{copies[card['name']]}" * (copies[card["name"]] > 1)
            found[f"{name} in {zone}"] += 1
            found[f"{name} position"] += place * bool(view["layout"][zone]["order"])
            found[f"{name} is up"] += card["up"]
            for part, value in card["vars"].items():
                note(f"{name}.{part}", declared[part], value)
            for trait in program.game.shown_traits:
                if trait.type.kind == "number":
                    note(f"{name}.{trait.name}", trait.type, card["traits"].get(trait.name))
    return {name: value for name, value in found.items() if value}
