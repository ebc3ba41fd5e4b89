"""Drives the compiler, and keeps what it has made for one choice of options."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from chimera_rules.compiler import options as option_values
from chimera_rules.compiler import tree as t
from chimera_rules.compiler.frontend import Rules, compiling
from chimera_rules.compiler.lower import lower
from chimera_rules.engine.machine import Machine, Runtime

if TYPE_CHECKING:
    from chimera_rules.backends.native.accelerator import Accelerator

# What a compilation reports as it runs. Games are played with none.
Levels = frozenset[str]
SILENT: Levels = frozenset()
LOGGED: Levels = frozenset({"log"})
TRACED: Levels = frozenset({"log", "trace"})


class Build:
    """`extra` routines are compiled along with the game's own."""

    def __init__(
        self, rules: Rules, options: Mapping[str, object], extra: Sequence[t.Routine] = ()
    ) -> None:
        self.rules = rules
        self._given = option_values.accept(rules.game, options)
        self._extra = extra
        self._runtimes: dict[bool, Runtime] = {}
        self._machines: dict[tuple[bool, Levels], Machine] = {}
        self._accelerators: dict[tuple[bool, bool], Accelerator] = {}
        self._lock = threading.Lock()
        self.fast = self.machine(manual=False)
        self.program = self.fast.program
        self.options = {
            name: option_values.plain(value, rules.game.options[name].type)
            for name, value in self.program.options.items()
        }

    def machine(self, *, manual: bool, levels: Levels = SILENT) -> Machine:
        rules = self.rules
        with self._lock, compiling(rules.limits, rules.root.source):
            if manual not in self._runtimes:
                program = lower(
                    rules.game, self._given, rules.limits, manual=manual, extra=self._extra
                )
                self._runtimes[manual] = Runtime(program)
            if (manual, levels) not in self._machines:
                self._machines[manual, levels] = Machine(self._runtimes[manual], levels)
            return self._machines[manual, levels]

    def accelerator(self, *, allowed: bool, manual: bool = False) -> Accelerator:
        # A program that only steps through games does not pay for this import.
        from chimera_rules.backends.native.accelerator import Accelerator

        made = Accelerator(self.machine(manual=manual), allowed=allowed)
        return self._accelerators.setdefault((allowed, manual), made)
