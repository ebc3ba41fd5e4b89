"""What can be told of a place in a file from the words around it, even if they do not parse."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from chimera_rules.compiler.check.names import of_card
from chimera_rules.compiler.frontend import Analysis, Symbol
from chimera_rules.compiler.linked import SPACES
from chimera_rules.diagnostics import Span
from chimera_rules.editor import built_ins
from chimera_rules.syntax import nodes as n
from chimera_rules.syntax.indenter import GOING_ON, UNFINISHED
from chimera_rules.syntax.parser import declaration_before

VALUES = frozenset({"member", *(kind for kind, space in SPACES.items() if space == "value")})
ACTIONS = frozenset({"action", "encoding"})
IN_MOVES = frozenset({"card", "die", "zone", "member", "combination"})
_STEPS = frozenset({"step", "event"})
# Stands for the traits and the variables of a card.
_ATTRIBUTES = frozenset({"attribute"})
_TYPES = frozenset({"enum", "built-in type"})
_PER = frozenset({"enum", "per"})
_BUILT_IN = {_ATTRIBUTES: built_ins.OF_A_CARD, _TYPES: built_ins.TYPES, _PER: built_ins.AFTER_PER}

_LETTERS = re.compile(r"[\w♣♦♥♠]*")
_PROSE = re.compile(r'(?:[^"“„#]|["“„][^"“”]*["“”])*+(?:#.*|["“„](?:[^{}]|\{[^{}]*\})*)')
_CHANGE = re.compile(r"(?:\[[^\]]*\] *)?(?:replace|drop|add +to) +(\w+) +")
_NAMES = r"(?: +\w+ *(?:,|or|until))* *"
_OPENING = r"^(\[[^\]]*\] *)?((replace|private|add +to) +)?"
_MOVES = r"(^ +(then|expect +(legal|allowed|refused)[\w ]*)|^ +run\b.*):"
# By the end of the line so far: the kinds of name that can come next. The first that fits counts.
_WANTED = [
    (re.compile(f"(?:{ending})$"), frozenset(kinds))
    for ending, kinds in [
        (r"\.", _ATTRIBUTES),
        (rf"^(\[[^\]]*\] *)?(private +)?({'|'.join(SPACES)}|game|overlay) +|\blet +|^ +for +", ()),
        (rf"{_OPENING}(drop +|enum +\w+ *:(.*,)? *)|^meant *:.* is +", ()),
        (rf"{_OPENING}(define|step|event|action) +\w+ *\(([^()\[\]]*, *)?", ()),
        (rf"({_OPENING}(option|var|trait|define) [^=]*|\blet +\w+ *): *(list +of +)?", _TYPES),
        (rf"{_OPENING}(step|event|trigger) [^:]*\([^)]*: *(list +of +)?", _TYPES),
        (rf"{_OPENING}(zone|var|score|display) +\w+ +per +", _PER),
        (r"^example .* with(.*,)? *", {"option"}),
        (r"\bmodifier +(\w+ +)?on +", {"trait", "table", "define"}),
        (r"\brefused +by +|\brule +\w+ +on\b.*\b(before|after) +", {"rule"}),
        (rf"(\brule +\w+ +on|\bas +well +as|\bask\b.*\bto){_NAMES}|\bcan +", ACTIONS),
        (rf"{_MOVES}(.*,)? *(\d+ *: *)?", ACTIONS),
        (rf"({_MOVES}|^ +chance *:).*", IN_MOVES),
        (r"(\b(before|after)|^ +on|\bvar\b.*\buntil) +", _STEPS | ACTIONS),
        (rf"\btally{_NAMES}| +score\b.*\bas +", {"score"}),
        (r"^ +(run +)?|(^ +(if|else|for|repeat)|^(step|action))\b.*: *", _STEPS | VALUES),
    ]
]
_PARAMETERS = re.compile(r"^[^(=:\"]*?(?:\(([^)]*)|\bof +(\w+))")
_BINDER = re.compile(
    r"\b(let|for|each|first|last|highest|lowest|some|every|no|own|which|count +of) +"
    r"([^\W\d]\w*) *(?:in\b|[=:])"
)
_LAST_TOKEN = re.compile(r"(\w+|->|\S) *(?:#.*)?$")


class Cursor:
    """`word` is the name that the place touches, and may be empty."""

    def __init__(self, analysis: Analysis, file: n.File, offset: int) -> None:
        self.analysis, self.file = analysis, file
        source, text = file.source, file.source.text
        self.offset = offset = min(offset, len(text))
        line_start = text.rfind("\n", 0, offset) + 1
        start = offset - _length(text[line_start:offset][::-1])
        self.word = Span(source, start, offset + _length(text[offset : offset + 200]))
        # As far as the word. No pattern here looks further back, so a very long line is cut.
        self.line = text[line_start:start][-400:]

    @property
    def in_prose(self) -> bool:
        """In a comment, or in a sentence but outside its braces."""
        return bool(_PROSE.fullmatch(self.line))

    @cached_property
    def declaration(self) -> Span:
        """As far as the word."""
        return declaration_before(self.file.source, self.word.start)

    @property
    def changes(self) -> str | None:
        """The kind that is being replaced, dropped or added to, if its name comes next."""
        found = _CHANGE.fullmatch(self.line)
        return found[1] if found else None

    @cached_property
    def kinds(self) -> frozenset[str]:
        if self.changes:
            return frozenset({self.changes})
        return next((kinds for ending, kinds in _WANTED if ending.search(self.line)), VALUES)

    @property
    def built_ins(self) -> Mapping[str, str]:
        """The language's own names that could stand here, with their meanings."""
        return built_ins.MEANINGS if self.kinds >= VALUES else _BUILT_IN.get(self.kinds, {})

    def symbols(self) -> dict[str, Symbol]:
        """Those that could stand here, each as it was last declared."""
        found: dict[str, Symbol] = {}
        for symbol in self.analysis.symbols:
            declared, own = symbol.declared, symbol.span.source is self.file.source
            kinds = {symbol.kind}
            if isinstance(declared, n.Declaration):
                kinds |= _ATTRIBUTES if of_card(declared) else set()
                if (declared.manner == "private" and not own) or (self.changes and own):
                    continue
            if kinds & self.kinds:
                found[symbol.name] = symbol
        return found

    def locals(self) -> dict[str, Span]:
        """The parameters, and the names that the declaration has given and that still hold."""
        if not self.kinds >= VALUES:
            return {}
        source, start = self.file.source, self.declaration.start
        # A query may give its name after using it, as in `sum of c.rank for c in ...`.
        text = source.text[start : source.text.find("\n", self.word.end)]
        spans = list(_bound(text, self.word.start - start))
        if heading := _PARAMETERS.match(text):
            names = re.compile(r"(?:^|(?<=[(,]))[^(,:]*?([^\W\d]\w*) *(?:in\b|[:,]|$)")
            inside = names.finditer(text, *heading.span(1)) if heading[1] else ()
            spans = [*(each.span(1) for each in inside), heading.span(2), *spans]
        found = (Span(source, start + first, start + last) for first, last in spans if first >= 0)
        return {span.text: span for span in found}


def _bound(text: str, offset: int) -> Iterator[tuple[int, int]]:
    """Where the names are given that hold at this offset, which is in the last line."""
    # Each with the least indent of a statement in which it holds.
    held: list[tuple[int, re.Match[str]]] = []
    indent, goes_on = 0, False
    for line in re.finditer(r"(?m)^( *)(?:[^ #\n].*|\Z)", text):
        if not (goes_on or GOING_ON.match(text, line.end(1))):
            indent = len(line[1])
            while held and held[-1][0] > indent:
                held.pop()
        held += [(indent + (x[1] != "let"), x) for x in _BINDER.finditer(text, *line.span())]
        last = _LAST_TOKEN.search(line[0][-400:])
        goes_on = bool(last and last[1] in {*UNFINISHED, *",(["})
    for _, found in held:
        # A `let` does not hold in its own value.
        if found[1] != "let" or found.end() > offset or "\n" in text[found.end() : offset]:
            yield found.span(2)


def _length(text: str) -> int:
    """Of the word at its start."""
    found = _LETTERS.match(text)
    return found.end() if found else 0
