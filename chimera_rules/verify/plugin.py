"""A pytest plugin that collects the examples in .rules files as tests."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from chimera_rules.compiler.tree import Example
    from chimera_rules.verify.examples import Outcome

# A module cannot be loaded alone. Its examples are collected with the game that uses it.
_STANDS_ALONE = re.compile(rb"^(\xef\xbb\xbf)?(game |extends |overlay .* for )", re.MULTILINE)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix == ".rules" and _STANDS_ALONE.search(file_path.read_bytes()):
        return RulesFile.from_parent(parent, path=file_path)
    return None


class RulesFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from chimera_rules import RulesError
        from chimera_rules.engine import inspect

        try:
            self._rules = inspect.read(self.path, examples=True)
        except RulesError as failure:
            raise self.CollectError(str(failure)) from None
        for example in self._rules.game.examples:
            yield ExampleItem.from_parent(self, name=example.name, example=example)

    @cached_property
    def outcomes(self) -> dict[Example, Outcome]:
        """They are run together, since they share compilations."""
        from chimera_rules.verify.examples import run_examples

        return {outcome.example: outcome for outcome in run_examples(self._rules)}


class ExampleItem(pytest.Item):
    def __init__(self, *, example: Example, **node: Any) -> None:
        super().__init__(**node)
        self._example = example

    def runtest(self) -> None:
        assert isinstance(self.parent, RulesFile)
        outcome = self.parent.outcomes.get(self._example)
        if outcome is None:
            pytest.skip("An overlay rules out this example's options.")
        if outcome.failure:
            pytest.fail("\n\n".join(map(str, outcome.failure)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        span = self._example.span
        return Path(span.source.name), span.line - 1, self.name
