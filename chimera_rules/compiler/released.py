"""The names that language 1 had. A file in that language may declare any other as its own."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from chimera_rules.resources import RULESETS
from chimera_rules.syntax import nodes as n

LIST = RULESETS / "language_1.txt"
BUILT_INS, KEYWORDS = "built-ins", "keywords"


class Entry(NamedTuple):
    """`kind` is a declaration's keyword, "member" for an enum's, or "use" for another file."""

    kind: str
    name: str
    parameters: tuple[str, ...]


@functools.cache
def entries() -> dict[str, list[Entry]]:
    """For each bundled file of that release, and for BUILT_INS and KEYWORDS."""
    found: dict[str, list[Entry]] = {}
    for line in LIST.read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            heading, _, parameters = line.removesuffix(")").partition("(")
            kind, name = heading.split(maxsplit=1)
            entry = Entry(kind, name, tuple(parameters.replace(",", "").split()))
            found[next(reversed(found))].append(entry)
        elif line and not line.startswith("#"):
            found[line] = []
    return found


def within_reach(files: Iterable[str]) -> Iterator[Entry]:
    """What a file got by naming these, which is not all that they may have come to use since."""
    reached = list(dict.fromkeys(files))
    for file in reached:
        for entry in entries().get(file, ()):
            if entry.kind != "use":
                yield entry
            elif entry.name not in reached:
                reached.append(entry.name)


def is_built_in(word: str) -> bool:
    return any(entry.name == word for entry in entries()[BUILT_INS])


def declared_words(file: n.File) -> Iterator[str]:
    for declared in file.declarations:
        if declared.manner in (None, "private"):
            yield declared.name.word
        for member in declared.parts if isinstance(declared, n.Enum) else ():
            # A spelling can be the name of a card.
            yield from (*member.spellings, *([member.name.word] if member.name else ()))
