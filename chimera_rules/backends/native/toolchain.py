"""Finds a C compiler, and makes a shared library of a program's code and the runtime."""

from __future__ import annotations

import os
import platform
import shlex
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from attrs import frozen

from chimera_rules.backends.native.cache import Cache, digest
from chimera_rules.backends.native.words import RUNTIME, Unsupported

# Fused arithmetic would round differently from Python's.
_FLAGS = "-std=gnu11 -w -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno".split()
_FLAGS += ["-march=native"] * (platform.machine().lower() in ("x86_64", "amd64"))
_MATCHER = {"building", "finding", "matching", "readings"}
# Most of a playout is spent in these. The others gain less from -O2 than it costs to wait for.
_HOT = {"chance", "foresight", "heap", "lists", "machine", "masks", "moves", "playouts", *_MATCHER}
_HOT |= {"learning", "network", "senses"}
_LONG_SOURCE = 200_000


class NoCompiler(Unsupported):
    REMEDY = 'Install gcc or clang, or in a clone of chimera-rules: pip install ".[native]"'


@frozen
class Compiler:
    """Its `macros` tell it from any other version, and from itself on another processor."""

    command: tuple[str, ...]
    macros: str

    def key(self, *parts: str) -> str:
        return digest(*self.command, self.macros, _runtime_digest(), *parts)


def find_compiler() -> Compiler:
    named = os.environ.get("CC", "").strip()
    if found := _first_that_works(named, os.environ.get("PATH", "")):
        return found
    raise NoCompiler(
        f"The C compiler '{named}' does not work." if named else "There is no C compiler."
    )


@cache
def _first_that_works(named: str, _path: str) -> Compiler | None:
    usual = [["cc"], ["gcc"], ["clang"], [sys.executable, "-m", "ziglang", "cc"]]
    try:
        candidates = [shlex.split(named)] if named else usual[: 3 + bool(find_spec("ziglang"))]
    except ValueError:
        return None
    for command in candidates:
        probe = [*command, *_FLAGS, "-E", "-dM", "-x", "c", str(RUNTIME / "values.h")]
        try:
            done = subprocess.run(probe, capture_output=True, stdin=subprocess.DEVNULL, check=True)
        except (OSError, subprocess.CalledProcessError):
            continue
        return Compiler((*command, *_FLAGS), digest(*sorted(done.stdout.splitlines())))
    return None


@cache
def _runtime_digest() -> str:
    return digest(*(path.read_bytes() for path in sorted(RUNTIME.glob("*.[ch]"))))


def cached_library(source: str) -> Path | None:
    return Cache().find(find_compiler().key("library", source))


def built_library(source: str, *, matcher: bool) -> Path:
    """The runtime's parts are compiled once, and linked into the library of each program."""
    compiler, store = find_compiler(), Cache()
    units = [path for path in RUNTIME.glob("*.c") if matcher or path.stem not in _MATCHER]
    units.sort(key=lambda path: -path.stat().st_size)
    objects = {unit: store.find(compiler.key(unit.name)) for unit in units}
    with store.workshop() as folder:
        own, library = folder / "program.c", folder / "program.so"
        own.write_text(source, "ascii")
        missing = [unit for unit in units if objects[unit] is None]
        hot = _HOT | ({own.stem} if len(source) < _LONG_SOURCE else set())
        compile_ = [*compiler.command, f"-I{RUNTIME}", "-c"]
        _run_all(
            [*compile_, f"-O{1 + (unit.stem in hot)}", str(unit), "-o", f"{folder / unit.stem}.o"]
            for unit in (own, *missing)
        )
        for unit in missing:
            objects[unit] = store.keep(compiler.key(unit.name), folder / f"{unit.stem}.o")
        parts = map(str, [own.with_suffix(".o"), *objects.values()])
        _run_all([[*compiler.command, "-O1", "-shared", *parts, "-o", str(library)]])
        return store.keep(compiler.key("library", source), library)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _run_all(commands: Iterable[Sequence[str]]) -> None:
    """Several at once. The first is the longest, so it is waited for last."""
    running: deque[subprocess.Popen[bytes]] = deque()

    def finish(process: subprocess.Popen[bytes]) -> None:
        said = process.communicate()[0].decode(errors="replace").strip()
        running.remove(process)
        if process.returncode:
            raise Unsupported(f"The C compiler failed: {said[:500]}")

    try:
        for command in commands:
            if len(running) >= cores():
                ended = (process for process in running if process.poll() is not None)
                finish(next(ended, running[min(1, len(running) - 1)]))
            pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
            running.append(subprocess.Popen(command, stderr=subprocess.STDOUT, **pipes))  # type: ignore[call-overload]
        while running:
            finish(running[-1])
    finally:
        for process in running:
            process.kill()
            process.wait()
