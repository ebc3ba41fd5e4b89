"""Plays the same games on both back ends, and compares every decision and the whole last state."""

from array import array
from ctypes import c_int64

import chimera_rules as cr
from chimera_rules.backends.jobs import Job
from chimera_rules.backends.native import toolchain
from chimera_rules.backends.native.library import Library, Translation
from chimera_rules.backends.native.words import LEAST_NUMBER, NONE, RAW, portable
from chimera_rules.backends.python import lazy
from chimera_rules.backends.python.dice import mixed
from chimera_rules.compiler.ir import program as p
from chimera_rules.engine import inspect
from chimera_rules.verify.hunting import Habits

WORD = (1 << 64) - 1
# The moves on offer are compared as they are counted and made. A frame is made of what is here.
NOT_COMPARED = {p.FRAME, p.LEGAL, p.RESULT}


def library_of(machine, more_code=""):
    made = Translation(machine)
    made.source += more_code
    path = toolchain.cached_library(made.source)
    path = path or toolchain.built_library(made.source, matcher=bool(made.program.patterns))
    return Library(made, path)


def hashed(value):
    """As `hash` in runtime/heap.c."""
    if isinstance(value, int) or value == ():
        return mixed(value or 0)
    found = len(value or ()) + 1
    for item in value or ():
        found = mixed(found * 31 + hashed(item))
    return found


def in_python(machine, seed, most):
    """The hash of the decisions and the last state, or None if the rules fault."""
    state, habits, trail = machine.fresh(inspect.seed_key(seed)), Habits(machine, seed), 0
    try:
        machine.start(state)
        for _ in range(most):
            if state[p.ACTOR] is None:
                break
            work, count = machine.work - state[p.WORK], lazy.count_of(state[p.LEGAL])
            move = habits.move(state)
            made = move._kind, move._values, move._mover
            trail = mixed(trail) + hashed((work, count, made)) & WORD
            machine.advance(state, move)
    except cr.RulesError:
        return None
    return trail, state


def decoded(word, read):
    if word >= LEAST_NUMBER or word == NONE:
        return word
    start, length = word & 0xFFFFFFFF, word >> 32 & 0x3FFFFF
    words = [read(start + n) for n in range(length)]
    return word >> 54, *(words if word & RAW else (decoded(each, read) for each in words))


def natively(library, seed, most):
    job = Job("hunt", most, checks=False, traced=True)
    rows, left = library.play(job, array("Q", [seed]), c_int64())
    if left:
        return None
    with library.game() as game:
        heap = library.code.heap_of(game)
        slots = [decoded(heap[n], heap.__getitem__) for n in range(library.constants.start)]
    return rows[1] & WORD, slots


def reader(library, words):
    def read(at):
        held = words if at >= words.start else library.constants
        return held.words[at - held.start]

    return read


def as_native(library, state):
    words, slots = library.constants.after(), portable(state)
    slots[p.WORK] = state[p.WORK]
    return [decoded(words.value(value), reader(library, words)) for value in slots]


def difference(machine, library, seed, most):
    """What the back ends disagree on after so many moves, if anything."""
    ours, theirs = in_python(machine, seed, most), natively(library, seed, most)
    if ours is None or theirs is None:
        return None if ours is theirs else f"only {'C' if ours else 'Python'} stops"
    pairs = enumerate(zip(as_native(library, ours[1]), theirs[1], strict=True))
    slots = [(n, a, b) for n, (a, b) in pairs if a != b and n not in NOT_COMPARED]
    return f"slots differ: {slots}" if slots else "moves differ" if ours[0] != theirs[0] else None


def assert_agree(machine, seeds, most=3_000):
    library = library_of(machine)
    for seed in seeds:
        if difference(machine, library, seed, most):
            low, high = -1, most
            while high - low > 1:
                middle = (low + high) // 2
                wrong = difference(machine, library, seed, middle)
                low, high = (low, middle) if wrong else (middle, high)
            wrong = difference(machine, library, seed, high)
            raise AssertionError(f"Seed {seed}, after {high} moves: {wrong}")
