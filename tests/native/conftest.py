import os

import pytest

from tests.cli.conftest import cli, rules_file
from tests.conftest import HAS_COMPILER

__all__ = ["cli", "rules_file"]


@pytest.fixture(autouse=True)
def needs_a_compiler(request):
    """Where CC names a compiler, these tests fail without it rather than skip."""
    if not (HAS_COMPILER or os.environ.get("CC") or "no_compiler" in request.fixturenames):
        pytest.skip("There is no C compiler.")


@pytest.fixture
def on(monkeypatch):
    """Calls a function with one back end."""

    def call(back_end, function, *args, **named):
        monkeypatch.setenv("CHIMERA_RULES_NATIVE", {"python": "never", "c": "always"}[back_end])
        return function(*args, **named)

    return call


@pytest.fixture
def no_compiler(monkeypatch, tmp_path):
    monkeypatch.setenv("CC", str(tmp_path / "no-such-compiler"))
    monkeypatch.setenv("CHIMERA_RULES_NATIVE", "auto")


@pytest.fixture
def own_cache(monkeypatch, tmp_path):
    """An empty cache, whose files are in the folder that this gives."""
    monkeypatch.setenv("CHIMERA_RULES_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "native"
