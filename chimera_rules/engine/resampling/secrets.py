"""Gives hidden variables new values, by running again the moves that set them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from chimera_rules.compiler import program as p
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine.events import events
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.recorder import Recorder
from chimera_rules.engine.resampling.allowance import Allowance
from chimera_rules.engine.resampling.belief import Run
from chimera_rules.engine.resampling.relabel import Names, Relabeller
from chimera_rules.engine.runtime.chance import random_words
from chimera_rules.engine.sight import Eyes
from chimera_rules.engine.state import State

_TRIES = 20


def redraw(
    secrets: Sequence[Run],
    names: Names,
    state: State,
    dice: State,
    relabeller: Relabeller,
    machine: Machine,
    eyes: Eyes,
    allowance: Allowance,
) -> tuple[Run, ...]:
    """Changes `state`, whose cards have taken `names`, and gives the runs as they now stand."""
    runs, drawn = [], set[int]()
    for secret in secrets:
        if not allowance:
            raise machine.program.limits.exceeded("log_work", None)
        allowance.left -= relabeller.work(secret.before) + len(names)
        run = Run(
            relabeller.state(secret.before, names),
            relabeller.move(secret.move, names) if secret.move else None,
            frozenset(relabeller.address(address, names) for address in secret.addresses),
            [tuple(names[card] for card in order) for order in secret.shuffles],
            secret.seen,
        )
        for address in drawn:
            run.before[address] = state[address]
        for _ in range(_TRIES):
            after, seen = _run_again(run, dice, machine, eyes, allowance)
            if seen == run.seen or not allowance:
                break
        for address in run.addresses:
            state[address] = after[address]
        drawn |= run.addresses
        runs.append(run)
    return tuple(runs)


def _run_again(
    run: Run, dice: State, machine: Machine, eyes: Eyes, allowance: Allowance
) -> tuple[State, list[str] | None]:
    """With fresh chance, and any move of the same kind in place of a secret one."""
    state, move, (seed, pick) = run.before.copy(), run.move, random_words(dice, 2)
    state[p.SEED], state[p.COUNTER], state[p.STACKED] = b"%x;" % seed, 0, tuple(run.shuffles)
    action = machine.program.shapes[move._kind].action if move else None
    recorder = None if run.seen is None else Recorder(machine.runtime)
    # The past, with its cards exchanged, may not hold together beyond the part that matters.
    with suppress(RulesError):
        if move and action and action.secret and state[p.ACTOR] != eyes.viewer:
            legal = allowance.pay(machine.offer, state)
            alike = [other for other in legal if other._kind == move._kind] or [move]
            move = alike[pick % len(alike)]
        state[p.OBSERVER] = recorder
        if recorder and move:
            recorder.restart(state)
            recorder.acting(state, move)
        if move:
            allowance.pay(machine.advance, state, move)
        else:
            allowance.pay(machine.start, state)
        if recorder:
            recorder.stopped(state)
    if recorder is None:
        return state, None
    allowance.left -= recorder.spent()
    return state, list(map(str, events(recorder.records, eyes, machine.runtime)))
