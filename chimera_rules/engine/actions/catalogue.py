"""How moves are written and numbered."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import comb, log2, prod
from typing import Any

from chimera_rules.backends.python.formatter import HIDDEN, Formatter
from chimera_rules.backends.python.memo import Memo
from chimera_rules.backends.python.moves import CardRef, Move
from chimera_rules.compiler.ir import program as p
from chimera_rules.diagnostics import error
from chimera_rules.engine.actions.action import Action

# A move's text, as parts in order. Each part is a list of phrases that may come in any order.
Parts = list[list[str]]

_BITS_A_DIGIT = log2(10)


class Catalogue:
    def __init__(self, program: p.Program) -> None:
        self._program = program
        self._words = Formatter(program)
        self._fewer = Memo(_sets_by_size)
        self._sizes = [[self._size(s, i) for i in range(len(s.slots))] for s in program.shapes]
        # Manual chance adds shapes and may meet the others in another order, yet keeps their ids.
        own, shapes = len(program.game.actions), program.shapes
        rest = sorted(
            range(own, len(shapes)),
            key=lambda n: (
                shapes[n].name == "chance",
                shapes[n].name,
                [str(s.type) for s in shapes[n].slots],
            ),
        )
        order = [*range(own), *rest]
        starts = list(accumulate((prod(self._sizes[n]) for n in order), initial=0))
        self._starts, self.count = dict(zip(order, starts, strict=False)), starts[-1]
        for number, end in zip(order, starts[1:], strict=True):
            if end.bit_length() > program.limits.id_digits * _BITS_A_DIGIT:
                raise program.limits.exceeded("id_digits", shapes[number].span)
        self.made = 0
        # Whatever holds on to actions shares this one's pool.
        self.actions: Memo[Move, Action] = Memo(self._action, _room_for)

    def _size(self, shape: p.Shape, position: int) -> int:
        slot = shape.slots[position]
        cards = len(self._program.cards) * (2 if slot.hidden else 1)
        if slot.size and _is_faces(shape, position):
            either = shape.action and shape.action.faces == "either"
            return 1 << slot.size[1] if either else 1
        if slot.size:
            return self._sets(cards, slot.size[0], slot.size[1] + 1)
        values = (
            cards if slot.type.kind == "card" else self._bounds(slot)[1] - self._bounds(slot)[0] + 1
        )
        return values + slot.type.optional

    def _sets(self, cards: int, least: int, stop: int) -> int:
        """How many sets there are with `least` cards or more, and fewer than `stop`."""
        return self._fewer[cards][stop] - self._fewer[cards][least] if least < stop else 0

    def _bounds(self, slot: p.Slot) -> tuple[int, int]:
        if slot.type.kind == "zone":
            return p.FIRST_ZONE, p.FIRST_ZONE + self._program.zone_count - 1
        return slot.bounds

    def _id(self, move: Move) -> int:
        shape, number = self._program.shapes[move.shape], 0
        for position, size in enumerate(self._sizes[move.shape]):
            number = number * size + (self._digit(shape, position, move.shown) if size > 1 else 0)
        return self._starts[move.shape] + number

    def _digit(self, shape: p.Shape, position: int, shown: tuple[Any, ...]) -> int:
        slot, value = shape.slots[position], shown[position]
        if value is None:
            return 0
        if slot.size and _is_faces(shape, position):
            return sum(1 << place for place, pick in enumerate(shown[0]) if pick in value)
        if slot.size:
            cards = len(self._program.cards) * (2 if slot.hidden else 1)
            smaller = self._sets(cards, slot.size[0], len(value))
            return smaller + sum(comb(pick.number, place + 1) for place, pick in enumerate(value))
        if isinstance(value, CardRef):
            return value.number + slot.type.optional
        low, high = self._bounds(slot)
        if not low <= value <= high:
            title = f"A move names the number {value}, which is not within {low} to {high}."
            hint = (
                "Bound it by a variable whose type is a range, such as "
                f"'0 to {self._program.limits.list_length - 1}', and name that variable in the "
                "list itself. Count larger amounts in tens or hundreds."
            )
            raise error("range", title, shape.span, hint)
        return int(value - low + slot.type.optional)

    def card_word(self, pick: CardRef, *, pretty: bool = False) -> str:
        hidden = pick.number >= len(self._program.cards)
        design = None if hidden else self._program.cards[pick.number].design
        if pretty:
            name = design.label if design else "hidden card" if pick.note else HIDDEN
            return f"{name} ({pick.note})" if pick.note else name
        name = design.name if design else HIDDEN
        return (
            f"{name}/{pick.ordinal}" if pick.ordinal > 1 or (hidden and pick.ordinal > 0) else name
        )

    def parts(self, shape: p.Shape, shown: Sequence[Any], *, pretty: bool = False) -> Parts:
        """Everything after the move's name."""
        action = shape.action

        def phrases(position: int) -> list[str]:
            slot, value = shape.slots[position], shown[position]
            if slot.size:
                return [self.card_word(pick, pretty=pretty) for pick in value]
            if isinstance(value, CardRef):
                return [self.card_word(value, pretty=pretty)]
            return [self._words.word(value, slot.type, pretty=pretty)]

        if action and action.faces:
            if action.faces != "either":
                return [phrases(0)]
            faces = ("up" if pick in shown[1] else "down" for pick in shown[0])
            return [[f"{card} {face}" for card, face in zip(phrases(0), faces, strict=True)]]
        if action and action.written is not None:
            return _filled(action.written, phrases, shape)
        return [phrases(position) for position in range(len(shape.slots))]

    def text(
        self, shape: p.Shape, shown: Sequence[Any], meaning: Any = None, *, pretty: bool = False
    ) -> str:
        action = shape.action
        if pretty and action and action.label is not None:
            plain = p.Shape(shape.name, shape.span, shape.slots)
            words = [" ".join(part) for part in self.parts(plain, shown, pretty=True)]
            text = "".join(words[part] if isinstance(part, int) else part for part in action.label)
            # Moves that a label does not tell apart could not be chosen between.
            if unnamed := [w for n, w in enumerate(words) if w and n not in action.label]:
                text = f"{text.rstrip('.')}: {' '.join(unnamed)}"
        else:
            name = shape.name.replace("_", " ") if pretty else shape.name
            text = " ".join(
                [name, *(word for part in self.parts(shape, shown, pretty=pretty) for word in part)]
            )
        if pretty and action and action.means and meaning is not None:
            return f"{text} = {self._words.word(meaning, action.means.type, pretty=True)}"
        return text

    def args(self, shape: p.Shape, shown: Sequence[Any]) -> tuple[Any, ...]:
        def plain(value: Any, slot: p.Slot) -> Any:
            if slot.size:
                return tuple(map(self.card_word, value))
            return (
                self.card_word(value)
                if isinstance(value, CardRef)
                else self._words.plain(value, slot.type)
            )

        return tuple(plain(value, slot) for value, slot in zip(shown, shape.slots, strict=True))

    def _action(self, move: Move) -> Action:
        shape = self._program.shapes[move.shape]
        self.made += 1
        action = Action(self.text(shape, move.shown))
        action._name, action._kind, action._values = shape.name, move.shape, move.values
        action._args = self.args(shape, move.shown)
        action._label = self.text(shape, move.shown, move.meaning, pretty=True)
        action._id, action._probability = self._id(move), move.probability
        means = shape.action and shape.action.means
        action._value = self._words.plain(move.meaning, means.type) if means else None
        return action


def _sets_by_size(cards: int) -> list[int]:
    """At each index, the number of sets that have fewer cards than that."""
    exactly = accumulate(range(cards), lambda count, n: count * (cards - n) // (n + 1), initial=1)
    return list(accumulate(exactly, initial=0))


def _room_for(action: Action) -> int:
    return len(action) + len(action._label) // 2


def _is_faces(shape: p.Shape, position: int) -> bool:
    return position == 1 and bool(shape.action and shape.action.faces)


def _filled(
    written: Sequence[str | int], phrases: Callable[[int], list[str]], shape: p.Shape
) -> Parts:
    """A move's own way of being written. Words that lead up to an empty set are left out."""
    parts: Parts = []
    text, before = "", ""
    for piece in written:
        if isinstance(piece, str):
            text, before = text + piece, text
        elif shape.slots[piece].size:
            parts += [[word] for word in (text if phrases(piece) else before).split()]
            parts.append(phrases(piece))
            text = ""
        else:
            text += phrases(piece)[0]
    return parts + [[word] for word in text.split()]
