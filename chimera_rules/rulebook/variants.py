"""What a variant can change in a ruleset, and what this one has changed in its base."""

from __future__ import annotations

from typing import Any

from chimera_rules.compiler.frontend import Rules
from chimera_rules.compiler.link import PRELUDE
from chimera_rules.compiler.linked import Linked
from chimera_rules.rulebook.document import Block, Item, Paragraph, Quote, Section
from chimera_rules.rulebook.quoting import quoted
from chimera_rules.syntax import nodes as n

Data = dict[str, Any]

_VERBS = {"replace": "Replaces", "drop": "Drops", "add": "Adds to", None: "Adds", "private": "Adds"}


def _entry(declared: n.Declaration) -> Data:
    span = declared.span
    place = {"file": span.source.name, "line": span.line}
    return {"kind": declared.kind, "name": declared.name.word, **place, "text": quoted(declared)}


def replaceable(linked: Linked) -> list[Data]:
    public = (each for (_, _, owner), each in linked.declarations.items() if owner is None)
    return [_entry(each) for each in public if each.kind not in ("example", "require")]


def replaceable_section(entries: list[Data]) -> Section:
    kinds: dict[str, list[str]] = {}
    for entry in entries:
        kinds.setdefault(entry["kind"], []).append(entry["name"])
    advice = (
        "Write 'replace' before a new version of any of these, or 'drop' before its kind and name."
    )
    items = (Item(kind, ", ".join(sorted(names))) for kind, names in sorted(kinds.items()))
    return Section("What a variant can replace", [Paragraph(advice), *items])


def changes(rules: Rules) -> list[Data]:
    """From every file but the base's, and the standard modules that it brings in."""
    linked, found = rules.linked, list[Data]()
    for file in linked.files:
        source = file.source
        if source in linked.inherited or file is rules.links[None, PRELUDE]:
            continue
        if source.standard and file is not rules.root:
            name = source.name.removesuffix(".rules")
            place = {"file": source.name, "line": 1, "text": None, "was": None}
            found.append({"change": "uses", "kind": "module", "name": name, **place})
            continue
        for each in file.declarations:
            if each.kind != "example":
                was = linked.earlier.get(each)
                change = _VERBS[each.manner].lower()
                found.append({"change": change, **_entry(each), "was": was and quoted(was)})
    return found


def changes_section(rules: Rules, entries: list[Data]) -> Section:
    own = [rules.root, *rules.overlays]
    bases = (
        d.game if d.word == "overlay" else d.subject
        for f in own
        for d in f.directives
        if d.word in ("extends", "overlay")
    )
    base = next((name.word for name in bases if name), None)
    if rules.root.header and rules.root.header.word == "game" and base is None:
        opening = f"{rules.game.title} has no base, so all of it is new."
    else:
        opening = f"Its base is {base}." if entries else f"It changes nothing in {base}."
    blocks: list[Block] = [Paragraph(opening)]
    for entry in entries:
        name = f'"{entry["name"]}"' if entry["kind"] == "require" else entry["name"]
        what = f"{entry['change'].capitalize()} the {entry['kind']} {name}"
        blocks.append(
            Item(what, "" if entry["text"] is None else f"{entry['file']}:{entry['line']}")
        )
        if entry["change"] not in ("uses", "drops"):
            blocks.append(Quote(entry["text"]))
        if entry["change"] in ("replaces", "drops"):
            blocks += [Paragraph("It was:"), Quote(entry["was"])]
    return Section(f"What {rules.game.title} changes", blocks)
