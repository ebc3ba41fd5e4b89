"""Makes one typing mistake in a bundled ruleset, and reports what the compiler says."""

import random
import re
from string import ascii_lowercase
from typing import NamedTuple

import chimera_rules as cr
from chimera_rules.compiler.frontend import read_rules
from chimera_rules.compiler.sources import Sources, bundled_names
from chimera_rules.diagnostics import Source
from chimera_rules.engine.build import Build
from chimera_rules.limits import Limits
from chimera_rules.syntax.parser import parse

TOKEN = re.compile(r'"[^"]*"|#.*|\w+|->|[<>!]=|\S')


class Typo(NamedTuple):
    kind: str
    line: int
    before: str
    after: str
    text: str


def misspell(line, token, rng):
    word = token[0]
    if not re.fullmatch(r"[A-Za-z_]{3,}", word):
        return line
    at, letter = rng.randrange(len(word) - 1), rng.choice(ascii_lowercase)
    middle = rng.choice([word[at + 1] + word[at], word[at], letter + word[at + 1]])
    return line[: token.start() + at] + middle + line[token.start() + at + 2 :]


def drop_token(line, token, rng):
    if token[0].startswith('"'):
        return line[: token.end() - 1] + line[token.end() :]
    rest = line[token.end() :]
    return line[: token.start()] + (rest if line[: token.start()].strip() else rest.lstrip())


def drop_indent(line, token, rng):
    return line.removeprefix(" " * rng.choice([1, 2]))


def swap_words(line, token, rng):
    after = TOKEN.search(line, token.end())
    if not (after and token[0].isidentifier() and after[0].isidentifier()):
        return line
    return f"{line[: token.start()]}{after[0]} {token[0]}{line[after.end() :]}"


def make_typo(name, rng):
    lines = bundled_names()[name].read_text(encoding="utf-8").split("\n")
    mistake = rng.choice([misspell, misspell, drop_token, drop_token, drop_indent, swap_words])
    while True:
        number = rng.randrange(len(lines))
        line = lines[number]
        tokens = [token for token in TOKEN.finditer(line) if not token[0].startswith("#")]
        if tokens and (changed := mistake(line, rng.choice(tokens), rng)) != line:
            lines[number] = changed
            return Typo(mistake.__name__, number + 1, line, changed, "\n".join(lines))


def diagnose(name, typo):
    """The errors of the ruleset with the mistake in it. Its own folder stays in reach."""
    limits = Limits()
    file = "/".join(bundled_names()[name].parts[-2:])
    try:
        root = parse(Source(file, typo.text, bundled=True), limits)
        Build(read_rules(root, [], Sources(limits).resolve, limits, examples=True), {})
    except cr.RulesError as failure:
        return file, failure.diagnostics
    return file, ()


def on_the_line(typo, file, diagnostic):
    return (diagnostic.span.source.name, diagnostic.span.line) == (file, typo.line)


def survey(names, count, seed):
    rng = random.Random(seed)
    for _ in range(count):
        name = rng.choice(names)
        typo = make_typo(name, rng)
        yield typo, *diagnose(name, typo)
