"""A program's compiled code, loaded and ready to play whole games."""

from __future__ import annotations

import ctypes
import weakref
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_int64, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from chimera_rules.backends.jobs import Job
from chimera_rules.backends.native import description, emitter
from chimera_rules.backends.native.words import Unsupported, Words, enum, portable, record
from chimera_rules.backends.plans import Rows
from chimera_rules.backends.python.machine import Machine

_P, _V = c_void_p, c_int64
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "open_game": (_P, _P, _V, _V, _V),
    "close_game": (None, _P),
    "load_words": (_V, _P, _P, _V, _V),
    "heap_of": (ctypes.POINTER(_V), _P),
    "play_games": (_V, _P, _P, _P, _V, _P, _P),
    "open_mind": (_P, _P, _V, _P),
    "close_mind": (None, _P),
    "take_lesson": (None, _P, _P, _P, _P, c_uint64, _P, _P),
    "improve": (None, _P, _P, _V, _P, _V, _P, _P, _V, _P, _P),
    "open_tree": (_P,),
    "close_tree": (None, _P),
    "compare_moves": (_V, *[_P] * 8),
}


class Translation:
    """A program as C, with the constants that the C reads."""

    def __init__(self, machine: Machine) -> None:
        self.program = machine.program
        self.constants = Words(len(machine.program.initial))
        self.source = emitter.source(machine, self.constants)
        self.rules = self.constants.value(description.described(machine))


def address(words: array[Any], start: int = 0) -> int:
    return words.buffer_info()[0] + start * words.itemsize


class Library:
    """Threads may share it. Its calls release the GIL."""

    def __init__(self, translation: Translation, path: Path) -> None:
        self.constants = translation.constants
        self._rules = translation.rules
        program = translation.program
        points = sum(len(program.scorers(line)) for line in program.game.scores)
        self._widths = {"scores": program.players, "outcome": program.players + points + 3}
        self.code = ctypes.CDLL(str(path))
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(self.code, name)
            function.restype, function.argtypes = result, arguments
        self._idle: list[int] = []
        weakref.finalize(self, _close_all, self.code, self._idle).atexit = False

    def width(self, job: Job) -> int:
        return self._widths.get(job.kind, 2)

    @contextmanager
    def game(self) -> Iterator[int]:
        """A heap for this thread alone. It is kept for the next, with what it has remembered."""
        words = self.constants
        try:
            game = self._idle.pop()
        except IndexError:
            own = address(words.words)
            game = self.code.open_game(own, words.start, len(words.words), self._rules)
        if not game:
            raise Unsupported("There is no room for a game.")
        try:
            yield game
        finally:
            self._idle.append(game)

    @contextmanager
    def mind(self, game: int, plan: int, weights: Rows) -> Iterator[int]:
        """A policy, whose plan is on the game's heap."""
        if not (mind := self.code.open_mind(game, plan, weights.address)):
            raise Unsupported("There is no room for a policy.")
        try:
            yield mind
        finally:
            self.code.close_mind(mind)

    def load(self, game: int, words: Words) -> None:
        if not self.code.load_words(game, address(words.words), words.start, len(words.words)):
            raise Unsupported("There is no room for this position.")

    def play(self, job: Job, seeds: array[int], stop: c_int64) -> tuple[array[int], list[int]]:
        """A row for each seed, and the places of those that are left to Python."""
        width, count, words = self.width(job), len(seeds), self.constants.after()
        rows, left, done = array("q", bytes(8 * width * count)), [], 0
        position = 0 if job.position is None else words.value(portable(job.position))
        given = {"most": job.most, "checks": job.checks, "traced": job.traced, "width": width}
        asked = array("q", record("Job", kind=enum(job.kind.upper()), position=position, **given))
        with self.game() as game:
            self.load(game, words)
            while done < count and not stop.value:
                ends = address(seeds, done), count - done, address(rows, done * width)
                done += self.code.play_games(game, address(asked), *ends, ctypes.byref(stop))
                left += [done] * (done < count)
                done += 1
        return rows, left


def _close_all(code: ctypes.CDLL, games: list[int]) -> None:
    for game in games:
        code.close_game(game)
