"""The back end's machine, supplied with the engine's own moves."""

from __future__ import annotations

from chimera_rules.backends.python import machine
from chimera_rules.backends.python.runtime.offers import Offers
from chimera_rules.compiler.ir.program import Program
from chimera_rules.engine.actions.catalogue import Catalogue
from chimera_rules.engine.actions.parser import MoveParser


class Runtime(Offers):
    def __init__(self, program: Program) -> None:
        self.catalogue = Catalogue(program)
        self.reader = MoveParser(program)
        super().__init__(program, self.catalogue.actions)


class Machine(machine.Machine):
    runtime: Runtime
