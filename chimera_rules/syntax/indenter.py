"""Turns line breaks into block tokens, and bounds the token stream."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from attrs import define
from lark import Token

from chimera_rules.diagnostics import Source, Span, error
from chimera_rules.limits import Limits

# A line that ends with one of these goes on in the next, if that is indented further.
UNFINISHED = frozenset({"=", "+", "-", "*", "->", "and", "or", "if", "else", "where", "has"})
# So does one that does not open a block, if the next starts with a sentence or an action's phrase.
GOING_ON = re.compile(r'["“„]|(secretly|rarely)\b|written +["“„]|at +\w|as +well +as\b')
# These have no block, so what follows their colon may be on the next line.
_BLOCKLESS = re.compile(
    r"(\[[^\]]*\] *)?((replace|private|add +to) +)?(option|var|trait|zone|combination) "
)
_FIRST_WORD = re.compile(r"^ *[^\s#]", re.MULTILINE)
_CLOSERS = {"(": ")", "[": "]"}


def _width(newline: Token) -> int:
    return len(newline.rpartition("\n")[2])


@define
class Count:
    """The tokens read so far, in every piece and every sentence."""

    tokens: int = 0


class Indenter:
    """One pass over one piece of a file, which starts `offset` characters in."""

    def __init__(self, source: Source, offset: int, limits: Limits, count: Count) -> None:
        self._count = count
        self._source = source
        self._offset = offset
        self._limits = limits
        self._indents = [0]
        self.brackets: list[Token] = []
        self.last: Token | None = None
        # A comma that led on to a line indented no further, perhaps by mistake.
        self.dangling: Token | None = None

    def span(self, token: Token) -> Span:
        start = self._offset + (token.start_pos or 0)
        return Span(self._source, start, start + len(token))

    def process(self, tokens: Iterable[Token], text: str) -> Iterator[Token]:
        on_line = start = 0
        if _FIRST_WORD.search(text):
            yield Token("_TOP", "", start_pos=0, end_pos=0)
        for token in tokens:
            self._count.tokens += 1
            if self._count.tokens > self._limits.tokens:
                raise self._limits.exceeded("tokens", self.span(token))
            if token.type != "_NL":
                start = start if on_line else token.start_pos or 0
                on_line += 1
                self._guard(token, on_line)
                yield token
                self.last = token
                continue
            following = text[token.end_pos : (token.end_pos or 0) + 1]
            if self.last is None or following in ("\n", "#"):
                continue
            deeper = _width(token) > self._indents[-1]
            unfinished = deeper and on_line > 1 and self._goes_on(text, start, token.end_pos or 0)
            if following and (self.brackets or unfinished):
                continue
            if following and self.last == ",":
                self.dangling = None if deeper else self.last
                continue
            on_line, self.dangling = 0, None
            # A span ends at its last word, and takes in no comment or blank line after that.
            next_line, token.end_pos = token.end_pos, self.last.end_pos
            yield token
            yield from self._blocks(token, next_line, bool(following))

    def _goes_on(self, text: str, line: int, next_line: int) -> bool:
        if self.last == ":":
            return len(self._indents) == 1 and bool(_BLOCKLESS.match(text, line))
        return self.last in UNFINISHED or bool(GOING_ON.match(text, next_line))

    def _guard(self, token: Token, on_line: int) -> None:
        if token in _CLOSERS:
            self.brackets.append(token)
        elif self.brackets and token == _CLOSERS[self.brackets[-1]]:
            self.brackets.pop()
        limits = self._limits
        if len(token) > limits.word_length:
            raise limits.exceeded("word_length", self.span(token))
        if on_line > limits.line_tokens:
            raise limits.exceeded("line_tokens", self.span(token))
        if len(self.brackets) + len(self._indents) > limits.nesting:
            raise limits.exceeded("nesting", self.span(token))

    def _blocks(self, newline: Token, next_line: int | None, more: bool) -> Iterator[Token]:
        """The tokens that open or close blocks. They point at the next line's first word."""
        width = _width(newline) if more else 0

        def mark(kind: str) -> Token:
            return Token(kind, "", start_pos=next_line, end_pos=newline.end_pos)

        if width > self._indents[-1]:
            self._indents.append(width)
            yield mark("_INDENT")
        elif width not in self._indents:
            title = "This line is not indented like any block above it."
            hint = "Line it up with the lines it belongs with."
            raise error("indentation", title, self.span(mark("_DEDENT")), hint)
        while width < self._indents[-1]:
            self._indents.pop()
            yield mark("_DEDENT")
        if more and not width:
            yield mark("_TOP")
