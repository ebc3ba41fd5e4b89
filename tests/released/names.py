"""Writes the list of language 1's names: python -m tests.released.names CHECKOUT_OF_THE_RELEASE"""

import os
import sys
from pathlib import Path

from chimera_rules.compiler import released
from chimera_rules.diagnostics import Source
from chimera_rules.limits import Limits
from chimera_rules.syntax import nodes as n
from chimera_rules.syntax.parser import parse

HEADING = "# The public names of release 0.1.0, as written by tests/released/names.py. Do not edit."


def parameters(declared):
    named = getattr(declared, "parameters", None) or getattr(declared, "arguments", ())
    return tuple(each.name.word for each in named)


def linked_file(reference, name, files):
    if reference.startswith("."):
        reference = Path(os.path.normpath(Path(name).parent / reference)).as_posix()
    by_stem = {Path(other).stem: other for other, file in files.items() if file.header}
    return by_stem.get(reference, f"{reference}.rules")


def lines(checkout):
    folder = checkout / "rulesets"
    texts = {
        p.relative_to(folder).as_posix(): p.read_text("utf-8") for p in folder.rglob("*.rules")
    }
    files = {name: parse(Source(name, texts[name]), Limits()) for name in sorted(texts)}
    surface = (checkout / "tests/released/surface.txt").read_text("utf-8").splitlines()
    yield from (HEADING, released.BUILT_INS)
    yield from (f"  {line}" for line in surface if line.startswith("built-in "))
    yield released.KEYWORDS
    yield from (f"  {line}" for line in surface if line.startswith(("keyword ", "reserved ")))
    for name, file in files.items():
        yield name
        for line in file.directives:
            if target := line.subject if line.word in ("use", "extends") else line.game:
                yield f"  use {linked_file(target.word, name, files)}"
        for each in file.declarations:
            if each.manner is None and each.kind not in ("example", "require"):
                given = f"({', '.join(parameters(each))})" if parameters(each) else ""
                yield f"  {each.kind} {each.name.word}{given}"
            if isinstance(each, n.Enum):
                yield from (f"  member {member.name.word}" for member in each.parts if member.name)


if __name__ == "__main__":
    released.LIST.write_text("\n".join(lines(Path(sys.argv[1]))) + "\n", encoding="utf-8")
