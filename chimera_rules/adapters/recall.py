"""What a player remembers of the log, as text and as a fixed list of named numbers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from chimera_rules.adapters.features import MOST_FEATURES, Entries
from chimera_rules.adapters.tokens import END, vocabulary
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Game, Ruleset
from chimera_rules.engine.inspect import HIDDEN

_MOST_MOVES = 100
_NUMBERS_A_MOVE = 2


@frozen
class Recollection:
    """Of the first `events` of one player's log."""

    events: int = 0
    text: str = ""
    # The latest moves, last first.
    moves: tuple[Entries, ...] = ()
    # The zone in which each card was last seen, and each way that unseen cards have gone.
    places: Mapping[str, str] = {}
    flows: frozenset[tuple[str, str]] = frozenset()


class Recall:
    """`longest` is the most moves that a game can have."""

    def __init__(self, rules: Ruleset, longest: int) -> None:
        program = inspect.program(rules)
        unused = {*"-0123456789", END}
        words = [x for x in vocabulary(rules) if x not in unused and "/" not in x] + [HIDDEN]
        columns = [f"by {seat}" for seat in range(program.seats)]
        columns += [f"has {word}" for word in words]
        columns += [f"number {n + 1}" for n in range(_NUMBERS_A_MOVE)]
        self._columns = {name: number for number, name in enumerate(columns)}
        designs = dict.fromkeys(card.design.name for card in program.cards if card.home)
        zones = (str(x) for x in program.places.values() if program.is_zone(x.address))
        self._cards = {name: number for number, name in enumerate(designs)}
        self._zones = {name: number for number, name in enumerate(zones)}
        kept = max(1, min(longest, _MOST_MOVES, MOST_FEATURES // len(columns)))
        self.shapes = {"last_seen": (len(designs), len(self._zones)), "moves": (kept, len(columns))}

    def names(self) -> Iterator[str]:
        yield from (f"{card} last seen in {zone}" for card in self._cards for zone in self._zones)
        for age in range(1, self.shapes["moves"][0] + 1):
            yield from (f"move {age} back {column}" for column in self._columns)

    def caught_up(self, old: Recollection, game: Game, player: int) -> Recollection:
        news = [event.to_dict() for event in game.log(player, since=old.events)]
        if not news:
            return old
        moves, places, flows = old.moves, dict(old.places), old.flows
        for event in news:
            if event["kind"] == "action":
                moves = (self._move(event), *moves)[: self.shapes["moves"][0]]
            elif event["kind"] == "move":
                places |= {card: event["target"] for card in event["cards"] if card}
                if None in event["cards"] and event["source"]:
                    flows |= {(event["source"], event["target"])}
            elif event["kind"] == "turn":
                places |= {card: event["zone"] for card in event["cards"] if card}
            elif event["kind"] == "show" and len(event["zones"]) == 1:
                places |= {card: event["zones"][0] for card in event["cards"] if card}
            elif event["kind"] == "shuffle":
                # A card that may have been shuffled could now be anywhere.
                into = {flow for flow in flows if flow[1] == event["zone"]}
                mixed, flows = {event["zone"], *(source for source, _ in into)}, flows - into
                places = {card: zone for card, zone in places.items() if zone not in mixed}
        text = old.text + "".join(f"{event['text']}\n" for event in news)
        return Recollection(old.events + len(news), text, moves, places, flows)

    def _move(self, event: Mapping[str, Any]) -> Entries:
        given = event["args"] or ()
        values = [x for each in given for x in (each if isinstance(each, list) else [each])]
        numbers = [value for value in values if type(value) is int]
        words = [event["name"], *(_word(value) for value in values if type(value) is not int)]
        found = [(f"by {event['seat']}", 1), *((f"has {word}", 1) for word in words)]
        found += [(f"number {n}", value) for n, value in enumerate(numbers, 1)]
        return tuple([(self._columns[name], n) for name, n in found if name in self._columns])

    def fill(self, parts: Mapping[str, NDArray[np.float32]], known: Recollection) -> None:
        """The `parts` have the `shapes`, and start as 0."""
        for card, zone in known.places.items():
            parts["last_seen"][self._cards[card], self._zones[zone]] = 1
        moves: Any = parts["moves"].data
        for age, entries in enumerate(known.moves):
            for column, value in entries:
                moves[age, column] += value


def _word(value: object) -> object:
    return (
        "none" if value is None else "yes" if value is True else "no" if value is False else value
    )
