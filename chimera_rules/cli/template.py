"""The text of a new variant, with suggestions that are drawn from its base."""

from __future__ import annotations

from collections.abc import Iterator

from chimera_rules.compiler.link import LANGUAGE
from chimera_rules.compiler.linked import SPACES, Linked
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Ruleset
from chimera_rules.rulebook.quoting import additions, quoted
from chimera_rules.syntax import nodes as n
from chimera_rules.syntax.walk import names, words

_MOST = 3
_LONGEST = 3
_GROUPS = (
    ("Change what an option is when nobody sets it.", ("option",)),
    ("Change the cards, the deal or another figure.", ("deck", "table", "define")),
    ("Change the scoring, or add a 'score' line under a new name.", ("score",)),
    ("Change what may be played, or add a 'rule' under a new name.", ("rule",)),
)


def variant(name: str, title: str, reference: str, base: Ruleset, path: str) -> str:
    cards = sum(card.home is not None for card in inspect.program(base).cards)
    lines = [
        f"# {title}: a variant of {base.title}. Say here how it differs.",
        "",
        f"language {LANGUAGE}",
        f'game {name} "{title}"',
        f"extends {reference}",
        "",
        f"# So far it plays just like {base.title}. Each 'replace' below repeats a rule",
        "# as it stands. To change one, take the '# ' off its lines and edit it.",
        f"# For all that can be replaced, run: chimera-rules describe {path}",
        *_suggestions(inspect.checked(base).linked),
        "",
        "# An example sets up a position and says what should follow. Write one for each",
        "# change, and 'chimera-rules test' will tell you whether the rules agree.",
        'example "The pack is whole":',
        f"  expect count of all_cards = {cards}",
    ]
    return "\n".join(lines) + "\n"


def _suggestions(linked: Linked) -> Iterator[str]:
    # The base's own rules come before those that it has from the standard library.
    offered = [each for each in linked.declarations.values() if _suits(each, linked)]
    offered.sort(key=lambda each: (each.span.source.standard, each.kind != "deck"))
    for advice, kinds in _GROUPS:
        found = [each for each in offered if each.kind in kinds]
        if "deck" in kinds:
            found = [each for each in found if not each.span.source.standard]
        if found:
            yield from ("", f"# {advice}")
        for each in found[:_MOST]:
            yield from (f"# {line}" for line in f"replace {quoted(each)}".split("\n"))


def _suits(declared: n.Declaration, linked: Linked) -> bool:
    """Whether it is short, and would mean the same in another file."""
    if declared.manner == "private" or quoted(declared).count("\n") >= _LONGEST:
        return False
    if isinstance(declared, n.Routine) and declared.kind == "define":
        if declared.parameters or words(declared) != {declared.name.word}:
            return False
    if isinstance(declared, n.Typed) and declared.default is None:
        return False
    added = additions(declared, linked)
    found = (linked.find(space, name) for name in names(declared) for space in {*SPACES.values()})
    return not added and not any(each and each.manner == "private" for each in found)
