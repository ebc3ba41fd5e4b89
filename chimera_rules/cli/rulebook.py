"""Sets a rulebook for the terminal."""

from __future__ import annotations

from collections.abc import Sequence

from rich.text import Text

from chimera_rules.cli.output import Screen, plain
from chimera_rules.rulebook.document import Paragraph, Quote, Section, spaced

_WIDEST = 100


def show(sections: Sequence[Section], screen: Screen) -> None:
    def wrapped(text: str, term: str = "", head: str = "") -> list[Text]:
        whole = plain(": ".join(filter(None, (term, text))))
        whole.stylize("cyan", 0, len(term))
        width = max(20, min(screen.width - 1, _WIDEST) - len(head))
        rows = enumerate(whole.wrap(screen, width))
        return [plain(" " * len(head) if number else head) + row for number, row in rows]

    lines: list[Text] = []
    for number, section in enumerate(sections):
        rule = ("-" if number else "=") * len(section.heading)
        lines += [plain(""), plain(section.heading, "bold"), plain(rule, "dim")]
        for place, (gap, block) in enumerate(spaced(section)):
            lines += [plain("")] * (gap and place > 0)
            if isinstance(block, Paragraph):
                lines += wrapped(block.text)
            elif isinstance(block, Quote):
                lines += [plain(f"    {line}", "green") for line in block.text.split("\n")]
            else:
                lines += wrapped(block.text, block.term, "  " * block.depth + "- ")
    screen.lines(lines[1:])
