"""A decision as a page needs it: which cards on the table each move is made of."""

from __future__ import annotations

from functools import cache
from typing import Any

from chimera_rules.backends.python.runtime.chance import scrambled
from chimera_rules.compiler.ir import program as p
from chimera_rules.compiler.types import CARDS
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.actions.refusal import barred_cards
from chimera_rules.engine.build import TRACED
from chimera_rules.engine.game import Game
from chimera_rules.engine.views.recorder import named_cards
from chimera_rules.engine.views.view import arrangement
from chimera_rules.engine.views.viewpoint import Viewer

Data = dict[str, Any]
Spot = tuple[str, int]


def offer(game: Game, viewer: Viewer) -> Data:
    """For the player who decides now, or the referee."""
    layout, legal = _Layout(game, viewer), game.legal_actions()
    named = {move: layout.named(move) for move in legal}
    usable = {card for cards in named.values() for card in cards}
    picked = _picked(game)
    barred = barred_cards(game._state, game._observed(TRACED))

    @cache
    def spots(card: int) -> list[Spot]:
        twins = (twin for twin in layout.twins(card) if twin not in usable and twin not in picked)
        return [layout.spots[each] for each in (card, *twins)]

    def piece(move: Action, card: int) -> Data:
        action = game._machine.program.shapes[move._kind].action
        return {
            "spots": spots(card),
            "up": card in move._values[1] if action and action.faces == "either" else None,
        }

    actions = [{**move.to_dict(), "cards": [piece(move, c) for c in named[move]]} for move in legal]
    offered = {spot for move in actions for each in move["cards"] for spot in each["spots"]}
    refusals = [
        {"spot": spot, "reason": barred[card]}
        for card, spot in layout.spots.items()
        if card in barred and spot not in offered and layout.sees(card)
    ]
    return {
        "prompt": game.prompt,
        "actions": actions,
        "picked": [layout.spots[card] for card in picked if card in layout.spots],
        "refusals": refusals,
    }


def _picked(game: Game) -> list[int]:
    """The cards taken so far, in a choice that is made a piece at a time."""
    machine, state = game._machine, game._state
    site = machine.site(state)
    slots = machine.program.shapes[game.legal_actions()[0]._kind].slots
    if site is None or site.kind != "pieces" or not slots:
        return []
    _seat, _items, taken, *_ = state[p.FRAME][2:]
    return named_cards(taken, [slots[0].type] * len(taken))


class _Layout:
    """Where each card lies in a view."""

    def __init__(self, game: Game, viewer: Viewer) -> None:
        state, self._program = game._state, game._machine.program
        self._view = game.view(viewer).to_dict()
        self._zones = arrangement(state, game._machine, viewer)
        self.spots: dict[int, Spot] = {}
        for zone, cards in self._zones.items():
            if not self._view["layout"][zone]["order"]:
                # Hidden cards come last, in an order that would hint at what they are.
                seen = sum(card["name"] is not None for card in self._view["zones"][zone])
                cards[seen:] = sorted(
                    cards[seen:],
                    key=lambda card: (str(self._program.cards[card].back), scrambled(state, card)),
                )
            self.spots.update({card: (zone, place) for place, card in enumerate(cards)})

    def _shown(self, card: int) -> Data:
        zone, place = self.spots[card]
        shown: Data = self._view["zones"][zone][place]
        return shown

    def sees(self, card: int) -> bool:
        return self._shown(card)["name"] is not None

    def named(self, move: Action) -> list[int]:
        """The cards that a move names, but for any that are not on the table."""
        slots = self._program.shapes[move._kind].slots
        found: dict[int, None] = {}
        for value, slot in zip(move._values, slots, strict=True):
            cards = named_cards([value], [CARDS if slot.size else slot.type])
            found.update(
                dict.fromkeys(sorted(self.spots.keys() & cards, key=self.spots.__getitem__))
            )
        return list(found)

    def twins(self, card: int) -> list[int]:
        """The copies beside a card that look just like it."""
        zone, _ = self.spots[card]
        if self._view["layout"][zone]["order"] or not self.sees(card):
            return []
        return [c for c in self._zones[zone] if c != card and self._shown(c) == self._shown(card)]
