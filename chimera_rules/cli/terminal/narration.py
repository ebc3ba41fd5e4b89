"""Tells what has happened, leaving out what the player knows already."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from chimera_rules.cli.output import counted, plain, times
from chimera_rules.cli.terminal.paint import Lines, Painter
from chimera_rules.cli.terminal.scene import Data, Scene
from chimera_rules.diagnostics import listing

_SPOKEN = ("say", "show")
_MINOR = ("move", "turn", "set", "shuffle")
# More cards than this at once are a deal, which the table shows better.
_MOST_NAMED = 4


def narration(events: list[Data], known: set[str], scene: Scene, paint: Painter) -> Lines:
    """`known` names the cards that the player had in sight before these events."""
    lines: Lines = []
    told = (event for spell in _spells(events) for event in _news(spell, known, scene))
    for kind, run in groupby(told, key=lambda event: event["kind"]):
        if kind == "action":
            lines += paint.flow(paint(scene.reworded(turn)) for turn in _turns(list(run), scene))
        else:
            lines += [line for event in run for line in _line(event, scene, paint)]
    return lines


def _turns(actions: list[Data], scene: Scene) -> Iterator[str]:
    """A seat's moves in a row share its name: "Seat 3: draw, play 8♦"."""
    for seat, run in groupby(actions, key=lambda event: event["seat"]):
        who = f"{scene.name(seat)}: "
        moves = groupby(event["label"].removeprefix(who) for event in run)
        yield who + ", ".join(move + times(len(list(alike))) for move, alike in moves)


def in_sight(scene: Scene) -> set[str]:
    spread = (zone for zone in scene.zones.values() if zone.order != "pile")
    return {card["name"] for zone in spread for card in zone.seen}


def _spells(events: list[Data]) -> list[list[Data]]:
    """Each move, with all that followed from it."""
    spells: list[list[Data]] = [[]]
    for event in events:
        if event["kind"] == "action":
            spells.append([])
        spells[-1].append(event)
    return spells


def _news(spell: list[Data], known: set[str], scene: Scene) -> Iterator[Data]:
    said = (event["text"] for event in spell if event["kind"] in ("action", *_SPOKEN))
    mentioned = set(re.findall(r"\w+", " ".join(said)))
    known |= mentioned
    action = spell[0] if spell and spell[0]["kind"] == "action" else None
    explained = _explained([event for event in spell if event["kind"] != "trace"])
    # A sentence nearby accounts for a seat's or a card's figures, but not for everyone's.
    shared = {fact["name"] for fact in scene.facts_of(None)}
    sentences = " ".join(event["label"] for event in spell if event["kind"] in _SPOKEN).casefold()
    # Only the dice that change are logged, so the table gives the truer account of a roll.
    dice = {card["name"] for zone in scene.zones.values() for card in zone.seen if card["die"]}
    for event in spell:
        kind = event["kind"]
        if event is action:
            yield _with_value(event, spell)
        elif kind in ("move", "turn"):
            named = set(filter(None, event["cards"]))
            source = scene.zones.get(event.get("source") or "")
            # What comes off a pile is news even if another copy of it is in sight.
            fresh = named - (mentioned if source and source.order == "pile" else known)
            if fresh and (len(named) <= _MOST_NAMED or kind == "turn"):
                yield event
            known |= named
        elif kind == "set":
            subject = event["name"].partition(".")[0]
            implied = subject in mentioned or (action and _repeats(event, action))
            told = id(event) in explained and (subject not in shared or _is_said(event, sentences))
            if event["value"] not in (None, []) and not (implied or told or subject in dice):
                yield event
        elif kind != "shuffle":
            yield event


def _explained(spell: Sequence[Data]) -> set[int]:
    """The minor events that come just before or after one of the ruleset's own sentences."""
    runs = [list(run) for _, run in groupby(spell, key=lambda event: event["kind"] in _MINOR)]
    found: set[int] = set()
    for number, run in enumerate(runs):
        before = runs[number - 1][-1:] if number else []
        after = runs[number + 1][:1] if number + 1 < len(runs) else []
        if any(event["kind"] in _SPOKEN for event in before + after):
            found.update(map(id, run))
    return found


def _is_said(event: Data, sentences: str) -> bool:
    """Whether the sentences name the variable, or a value of it that is no bare number."""
    label, _, value = event["label"].casefold().rpartition(": ")
    return label.removesuffix("s") in sentences or (not value.isdigit() and value in sentences)


def _is_stored(event: Data, action: Data) -> bool:
    """Whether the event stores a move in the variable of the same name."""
    return bool(event["kind"] == "set" and event["name"].partition("[")[0] == action["name"])


def _repeats(event: Data, action: Data) -> bool:
    """Whether the event only notes what was chosen, or who chose it."""
    who = action["label"].partition(": ")[0]
    noted = action["args"] == [event["value"]] or event["label"].endswith(f": {who}")
    return noted or _is_stored(event, action)


def _with_value(action: Data, spell: list[Data]) -> Data:
    """Cards laid to spell a value are told with that value."""
    stored = next((event for event in spell if _is_stored(event, action)), None)
    if stored and any(isinstance(argument, list) for argument in action["args"] or ()):
        return {**action, "label": f"{action['label']} = {stored['value']}"}
    return action


def _placed(event: Data, scene: Scene, paint: Painter) -> str:
    names = [paint.labels[name] for name in event["cards"] if name]
    hidden = [counted(count, "card")] if (count := event["cards"].count(None)) else []
    cards = listing(names + hidden, "and") if paint.wordy or hidden else " ".join(names)
    if event["kind"] == "turn":
        return (
            f"{cards} turned face {'up' if event['up'] else 'down'} in {scene.place(event['zone'])}"
        )
    source = f" from {scene.place(event['source'])}" if event["source"] else ""
    return f"{cards}{source} to {scene.place(event['target'])}"


def _line(event: Data, scene: Scene, paint: Painter) -> Lines:
    kind, label = event["kind"], scene.reworded(event["label"])
    if kind == "trace":
        return paint.wrap(plain(label, "dim"), "    ")
    if kind == "fault":
        return paint.fault(event["text"])
    if kind == "score":
        return paint.wrap(plain(label, "green"))
    if kind in _MINOR:
        return paint.wrap(paint(label if kind == "set" else _placed(event, scene, paint)), "  ")
    clauses = event.get("clauses")
    head = plain(f"[{', '.join(clauses)}] ", "dim") if clauses else Text()
    return paint.wrap(paint(label), head)
