"""Values as the words of the runtime's heap. runtime/values.h says how they are laid out."""

from __future__ import annotations

import re
from array import array
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cache
from math import lcm
from pathlib import Path
from typing import Any

from chimera_rules.backends.python import lazy
from chimera_rules.backends.python.formatter import Phrase
from chimera_rules.backends.python.intervals import Intervals
from chimera_rules.backends.python.moves import CardRef
from chimera_rules.backends.python.state import State
from chimera_rules.compiler.ir import program as p
from chimera_rules.limits import LARGEST, SMALLEST

RUNTIME = Path(__file__).parent / "runtime"
NONE = SMALLEST
LEAST_NUMBER = SMALLEST + (1 << 56)
RAW, TEXT = 1 << 54, 2 << 54
_MOST_WORDS = 1 << 21


class Unsupported(Exception):
    """Only the Python back end can do this. The message says why."""


@cache
def _declared() -> tuple[dict[str, list[str]], dict[str, int]]:
    header = (RUNTIME / "records.h").read_text("utf-8")
    structs = re.findall(r"typedef struct \{([^}]*)\} (\w+);", header)
    enums = (re.findall(r"\w+", names) for names in re.findall(r"enum \{([^}]*)\}", header))
    return (
        {name: re.findall(r"(\w+)[,;]", fields) for fields, name in structs},
        {name: number for names in enums for number, name in enumerate(names)},
    )


def record(struct: str, /, **fields: Any) -> tuple[Any, ...]:
    """The fields, in the order that runtime/records.h gives them."""
    names = _declared()[0][struct]
    assert len(names) == len(fields), struct
    return tuple([fields[name] for name in names])


def enum(name: str) -> int:
    return _declared()[1][name]


def card_tag(tag: str | None) -> int:
    return enum(tag.upper() if tag else "NO_CARDS")


class Words:
    """The words that are to go on the heap from `start` on. Equal lists share theirs."""

    def __init__(self, start: int, texts: dict[Hashable, int] | None = None) -> None:
        self.start = start
        self.words = array("q")
        # The runtime knows a text or a sentence only by its number here.
        self._texts = {} if texts is None else texts
        self._lists: dict[tuple[int, ...], int] = {}
        self._seen: dict[int, tuple[object, int]] = {}

    @property
    def end(self) -> int:
        return self.start + len(self.words)

    def after(self) -> Words:
        return Words(self.end, self._texts.copy())

    def text_number(self, text: Hashable) -> int:
        return self._texts.setdefault(text, len(self._texts))

    def value(self, value: Any) -> int:
        if isinstance(value, int):
            if value < LEAST_NUMBER:
                raise Unsupported("The rules hold a number that is nearly as low as can be.")
            return int(value) if value <= LARGEST else self._list(_limbs(value), RAW)
        if value is None:
            return NONE
        if id(value) not in self._seen:
            self._seen[id(value)] = value, self._stored(value)
        return self._seen[id(value)][1]

    def _stored(self, value: Any) -> int:
        if isinstance(value, str):
            return self._list((len(value), 0, self.text_number(value)), TEXT)
        if isinstance(value, Phrase):
            head = value.size, value.depth, self.text_number(value.template)
            return self._list((*head, *map(self.value, value.values)), TEXT)
        if isinstance(value, Intervals):
            return self._list([end for run in value.runs for end in (run[0], run[-1])], RAW)
        if isinstance(value, CardRef):
            return value.number
        return self._list([*map(self.value, value)], 0)

    def _list(self, words: Sequence[int], kind: int) -> int:
        if not (words := tuple(words)):
            return 0
        if words not in self._lists:
            self._lists[words] = self.end
            self.words.extend(words)
            if self.end > _MOST_WORDS:
                raise Unsupported("The rules hold too many values.")
        return NONE + (kind | len(words) << 32 | self._lists[words])


def portable(state: State) -> State:
    """The state at a decision, with its moves in the runtime's form."""
    slots = state.copy()
    slots[p.LEGAL], slots[p.FRAME] = runs_of(state[p.LEGAL]), _frame(state[p.FRAME])
    slots[p.OBSERVER] = slots[p.RESULT] = slots[p.AT_HAND] = None
    slots[p.WORK] = 0
    return slots


def _limbs(mask: int) -> Sequence[int]:
    ends = range(0, mask.bit_length(), 64)
    return [((mask >> end) - SMALLEST) % (1 << 64) + SMALLEST for end in ends]


def _frame(frame: Any) -> Any:
    """A frame may hold the move that an action is answering, or the moves on offer."""
    if frame is None or len(frame) < 2:
        return frame
    return frame[0], _frame(frame[1]), *map(_saved, frame[2:])


def _saved(value: Any) -> Any:
    if hasattr(value, "_kind"):
        return move_record(value)
    is_moves = isinstance(value, tuple) and value and hasattr(value[0], "_kind")
    return runs_of(value) if is_moves or isinstance(value, lazy.LazyMoves) else value


def move_record(move: Any) -> tuple[Any, ...]:
    kind, values, mover, shown = (getattr(move, f"_{x}") for x in "kind values mover shown".split())
    return record("Move", shape=kind, values=values, mover=mover, shown=shown)


def runs_of(moves: Sequence[Any]) -> tuple[Any, ...]:
    """Moves in the runtime's form: the fields of one Run after another."""
    runs: list[tuple[int, str, Any]] = []
    odds = [move.probability for move in moves] if moves and moves[0].probability else []
    scale = lcm(*(each.denominator for each in odds))
    for part in lazy.unmade(moves):
        if isinstance(part, lazy.Run):
            form = "OF_MANY_NUMBERS" if isinstance(part.items, range) else "OF_ARGUMENTS"
            runs.append((part.shape, form, part.items))
            continue
        shape, values, _, shown = move_record(part)
        if not runs or runs[-1][:2] != (shape, "OF_CHOICES"):
            runs.append((shape, "OF_CHOICES", []))
        weight = int((part.probability or Fraction(1)) * scale)
        runs[-1][2].append(record("Choice", values=values, shown=shown, weight=weight))
    fields = (
        record("Run", shape=n, form=enum(form), count=len(x), items=getattr(x, "start", x))
        for n, form, x in runs
    )
    return tuple([field for run in fields for field in run])
