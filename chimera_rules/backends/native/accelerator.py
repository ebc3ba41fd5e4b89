"""Decides when a program is worth compiling, and shares out games between the back ends."""

from __future__ import annotations

import os
import threading
import time
from array import array
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from ctypes import c_int64
from functools import cached_property
from typing import Protocol, TypeVar

from chimera_rules.backends.jobs import Job
from chimera_rules.backends.native import toolchain
from chimera_rules.backends.native.library import Library, Translation
from chimera_rules.backends.native.words import Unsupported
from chimera_rules.backends.python.machine import Machine
from chimera_rules.compiler.ir import nodes as ir
from chimera_rules.diagnostics import error

_T = TypeVar("_T", covariant=True)
_MODES = "auto", "always", "never"
# About how many seconds it takes to find a library or to build one, and more for each statement.
_TO_FIND, _TO_FIND_A_STATEMENT = 0.03, 0.00004
_TO_BUILD, _TO_BUILD_A_STATEMENT = 1.5, 0.001
_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 20_000


class Games(Protocol[_T]):
    """Numbered games, each of which comes to the same on either back end."""

    @property
    def job(self) -> Job: ...

    def seeds(self, numbers: range) -> Iterable[int]: ...

    def play(self, number: int) -> _T:
        """In Python."""

    def read(self, numbers: range, seeds: array[int], rows: array[int]) -> Iterable[_T]:
        """What these games came to natively."""


def mode() -> str:
    found = os.environ.get("CHIMERA_RULES_NATIVE") or "auto"
    if found not in _MODES:
        title = f"CHIMERA_RULES_NATIVE is '{found[:40]}', but can be only auto, always or never."
        raise error("bad-argument", title)
    return found


class Accelerator:
    """It compiles once Python has taken, or is going to take, as long as compiling would.

    `spent` counts the seconds that Python has taken. `obstacle` says why there can be no library.
    One that is not `allowed` never has any.
    """

    def __init__(self, machine: Machine, *, allowed: bool) -> None:
        self._machine = machine
        self._allowed = allowed
        self._library: Library | None = None
        self._translation: Translation | None = None
        self._lock = threading.Lock()
        self.spent = 0.0
        self.obstacle: Unsupported | OSError | None = None

    @cached_property
    def _costs(self) -> tuple[float, float]:
        functions = self._machine.program.functions
        size = sum(1 for function in functions for _ in ir.statements(function.body))
        return _TO_FIND + size * _TO_FIND_A_STATEMENT, _TO_BUILD + size * _TO_BUILD_A_STATEMENT

    def is_possible(self) -> bool:
        """Whether a library may be had, for all that is known without making one."""
        if not self._allowed or mode() == "never":
            return False
        try:
            toolchain.find_compiler()
        except Unsupported as obstacle:
            self.obstacle = obstacle
        return self.obstacle is None

    def library(self, ahead: float = 0, *, wait: bool = True) -> Library | None:
        """`ahead` is how long Python would go on. Unless it may `wait`, a thread prepares it."""
        if not self._allowed or (asked := mode()) == "never":
            return None
        if self._library or self.obstacle:
            return self._library
        at_stake = self.spent + ahead
        build = asked == "always" or (at_stake > _TO_FIND and at_stake > self._costs[1])
        if build or (self._translation is None and at_stake > self._costs[0]):
            if wait or asked == "always":
                self._prepare(build)
            elif not self._lock.locked():
                threading.Thread(target=self._prepare, args=(build,), daemon=True).start()
        return self._library

    def _prepare(self, build: bool) -> None:
        with self._lock:
            if self._library or self.obstacle:
                return
            try:
                toolchain.find_compiler()
                made = self._translation = self._translation or Translation(self._machine)
                path = toolchain.cached_library(made.source)
                if build and not path:
                    path = toolchain.built_library(made.source, matcher=bool(made.program.patterns))
                self._library = Library(made, path) if path else None
            except (Unsupported, OSError) as obstacle:
                self.obstacle = obstacle
            except RecursionError:
                self.obstacle = Unsupported("The rules are nested too deeply.")

    def results(
        self, games: Games[_T], numbers: range, *, cores: int = 1, expected: int = 0
    ) -> Generator[Iterable[_T], None, None]:
        """What each game comes to, in order and some at a time. More may be `expected` later."""
        spent, library = 0.0, self.library()
        for done, number in enumerate(numbers):
            if library:
                yield from _natively(library, games, numbers[done:], cores)
                return
            began = time.perf_counter()
            result = games.play(number)
            seconds = time.perf_counter() - began
            yield [result]
            self.spent, spent = self.spent + seconds, spent + seconds
            # The first games are slow, since Python is making their moves for the first time.
            if spent > _TO_FIND / 2:
                library = self.library(spent / (done + 1) * (len(numbers) + expected - done - 1))


def _natively(
    library: Library, games: Games[_T], numbers: range, cores: int
) -> Generator[Iterable[_T], None, None]:
    """The C runs on other threads, so that this one can hear Ctrl-C and stop them."""
    job, stop = games.job, c_int64()
    width, size, sent = library.width(job), 16, 0

    def play(seeds: array[int]) -> tuple[array[int], list[int], float]:
        began = time.perf_counter()
        try:
            rows, left = library.play(job, seeds, stop)
        except Unsupported:
            rows, left = array("q"), [*range(len(seeds))]
        return rows, left, time.perf_counter() - began

    pending: deque[tuple[range, array[int], Future[tuple[array[int], list[int], float]]]] = deque()
    with ThreadPoolExecutor(cores) as pool:
        try:
            while pending or sent < len(numbers):
                while sent < len(numbers) and len(pending) < 2 * cores - 1:
                    batch = numbers[sent : sent + max(1, min(size, (len(numbers) - sent) // cores))]
                    seeds, sent = array("Q", games.seeds(batch)), sent + len(batch)
                    pending.append((batch, seeds, pool.submit(play, seeds)))
                batch, seeds, future = pending.popleft()
                (rows, left, seconds), start = future.result(), 0
                fitting = int(len(batch) * _BATCH_SECONDS / max(seconds, 1e-6))
                size = max(1, min(fitting, 16 * size, _LARGEST_BATCH))
                for end in (*left, len(batch)):
                    own = rows[start * width : end * width]
                    yield games.read(batch[start:end], seeds[start:end], own)
                    if (start := end + 1) <= len(batch):
                        yield [games.play(batch[end])]
        finally:
            stop.value = 1
