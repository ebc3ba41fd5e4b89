"""What OpenSpiel is shown of a node: a player's observation, or their information state."""

from __future__ import annotations

import json
from math import prod
from typing import Protocol

import numpy as np

from chimera_rules.adapters.features import Features
from chimera_rules.adapters.recall import Recall, Recollection
from chimera_rules.adapters.tree import Node, Tree
from chimera_rules.adapters.watcher import Watcher
from chimera_rules.engine.inspect import HIDDEN, Viewer, Viewpoint


class AtNode(Protocol):
    node: Node


def table_text(node: Node, viewer: Viewer) -> str:
    """The view in a few lines, and how far the viewer's own turn has got."""
    view = node.game.view(viewer).to_dict()
    lines = [f"{key} = {json.dumps(view[key])}" for key in ("viewer", "actor", "seat", "scores")]
    lines += [f"{name} = {json.dumps(value)}" for name, value in view["vars"].items()]
    for zone, cards in view["zones"].items():
        words = []
        for card in cards:
            notes = [f"{fact['name']} {fact['text']}" for fact in card.get("facts", ())]
            if card["name"] is None and card["back"] is not None:
                notes.insert(0, f"back {card['back']}")
            name = (card["name"] or HIDDEN) + "^" * bool(card.get("up"))
            words.append(f"{name}({', '.join(notes)})" if notes else name)
        lines += [f"{zone}: {' '.join(words)}"] * bool(words)
    for fact in view["facts"]:
        name = fact["name"] if fact["seat"] is None else f"{fact['name']}[{fact['seat']}]"
        lines += [f"{name}: {fact['text']}"] * (name not in view["vars"])
    return "\n".join([*lines, *filter(None, [view["prompt"]])]) + _progress(node, viewer)


def _progress(node: Node, viewer: Viewer) -> str:
    turn = node.turn
    if turn is None or not Viewpoint(viewer, node.tree.program).among(1 << turn.player):
        return ""
    asked = "" if turn.seat is None else f"\nout of turn: {turn.seat}"
    return asked + (f"\nchosen: {' '.join(turn.chosen)}" if turn.chosen else "")


class Observer:
    """OpenSpiel reads the `tensor` through `dict`, which names its parts."""

    def __init__(self, tree: Tree, features: Features, recall: Recall | None) -> None:
        spare, self._recall = len(tree.numbering.features), recall
        self._watchers = [Watcher(features, n, spare) for n in range(tree.rules.players)]
        shapes: dict[str, tuple[int, ...]] = {"observation": (len(features.names) + spare,)}
        shapes |= recall.shapes if recall else {}
        self.tensor = np.zeros(sum(map(prod, shapes.values())), np.float32)
        ends = np.cumsum([prod(shape) for shape in shapes.values()])
        parts = zip(shapes.items(), np.split(self.tensor, ends[:-1]), strict=True)
        self.dict = {name: part.reshape(shape) for (name, shape), part in parts}

    def set_from(self, state: AtNode, player: int) -> None:
        node, seen = state.node, self.dict["observation"]
        self.tensor.fill(0)
        seen[:] = self._watchers[player].look(node.game)
        if node.turn and node.turn.player == player:
            for place, value in node.turn.features():
                seen[place] = value
        if self._recall:
            self._recall.fill(self.dict, self._recollection(self._recall, node, player))

    def string_from(self, state: AtNode, player: int) -> str:
        node = state.node
        if self._recall is None:
            return table_text(node, player)
        if player not in node.strings:
            # The log is for people to read. It is the key that tells every two states apart.
            log = self._recollection(self._recall, node, player).text
            key = node.game.information_state(player)
            node.strings[player] = f"{log}key {key}{_progress(node, player)}"
        return node.strings[player]

    def _recollection(self, recall: Recall, node: Node, player: int) -> Recollection:
        old = node.recollections.get(player, Recollection())
        found = node.recollections[player] = recall.caught_up(old, node.game, player)
        return found
