"""Loading rulesets."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs

from chimera_rules.compiler.frontend import Rules, gc_paused, read_rules
from chimera_rules.compiler.sources import Sources
from chimera_rules.diagnostics import did_you_mean, error
from chimera_rules.engine.build import Build
from chimera_rules.engine.game import Game, Ruleset
from chimera_rules.engine.saves.restore import restore as restore_save
from chimera_rules.limits import Limits

Name = str | os.PathLike[str]


class Loader:
    """Settings for loading.

    With a `folder`, paths are relative to it and no file outside it is read. Without one,
    a file may reach its own folder. Files and text may be compiled to machine code, and the rules
    in a save may not; `native` allows both, or neither. The other keywords change limits.
    """

    def __init__(
        self, *, folder: Name | None = None, native: bool | None = None, **limits: int
    ) -> None:
        known = attrs.fields_dict(Limits)
        for name in limits.keys() - known:
            raise error(
                "bad-argument", f"There is no limit '{name}'.", None, did_you_mean(name, known)
            )
        if not isinstance(folder, str | os.PathLike | None):
            raise error("bad-argument", "'folder' must be a path.")
        if not isinstance(native, bool | None):
            raise error("bad-argument", "'native' is True, False or None.")
        self._native = native
        self._folder = None if folder is None else Path(folder)
        self._limits = Limits(**limits)

    def load(self, name_or_path: Name, /, *overlays: Name, **options: object) -> Ruleset:
        """Loads a bundled ruleset, or a file whose name ends in .rules."""
        with gc_paused():
            return self._ruleset(self._read(name_or_path, overlays), options)

    def loads(self, text: str, /, *overlays: str, **options: object) -> Ruleset:
        """Loads rules from text. They, and the overlays, can name bundled rulesets only."""
        if not isinstance(text, str):
            raise error("bad-argument", f"Rules are given as a string, not {type(text).__name__}.")
        sources = Sources(self._limits)
        root = sources.from_text(text, "<text>")
        changes = [sources.bundled(name) for name in overlays]
        return self._ruleset(read_rules(root, changes, sources.resolve, self._limits), options)

    def restore(self, save: str | bytes) -> Game:
        """The game that `Game.save` wrote. It opens no file."""
        return restore_save(save, self._limits, native=self._native is True)

    def _ruleset(self, rules: Rules, options: Mapping[str, object]) -> Ruleset:
        return Ruleset(Build(rules, options), native=self._native is not False)

    def _read(self, name: Name, overlays: Sequence[Name], *, examples: bool = False) -> Rules:
        """The checked rules, before any options are fixed."""
        sources = Sources(self._limits, self._folder, examples=examples)
        root, *changes = (sources.named(each) for each in (name, *overlays))
        return read_rules(root, changes, sources.resolve, self._limits, examples=examples)


_DEFAULT = Loader()
load = _DEFAULT.load
loads = _DEFAULT.loads
restore = _DEFAULT.restore
