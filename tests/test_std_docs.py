"""docs/std.md has a section for each module of the standard library, naming all that it adds."""

import re
from pathlib import Path

import pytest

from chimera_rules.compiler.sources import Sources, bundled_names
from chimera_rules.limits import Limits

MANUAL = (Path(__file__).parent.parent / "docs" / "std.md").read_text(encoding="utf-8")
SECTIONS = dict(section.split("\n", 1) for section in MANUAL.split("\n## ")[1:])
MODULES = [name for name in bundled_names() if name.startswith("std/")]


@pytest.mark.parametrize("module", MODULES)
def test_every_public_name_is_documented(module):
    quoted = " ".join(re.findall(r"`([^`]*)`", SECTIONS[module]))
    public = {
        declared.name.word.removesuffix(" of")
        for declared in Sources(Limits()).bundled(module).declarations
        if declared.manner is None and declared.kind not in ("example", "require")
    }
    assert not public - set(re.findall(r"\w+", quoted))
