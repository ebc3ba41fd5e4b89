"""The grammar is unambiguous, and the parser is safe to share and to feed."""

import logging
from concurrent.futures import ThreadPoolExecutor

import lark
import pytest

from chimera_rules import Loader, resources
from chimera_rules.compiler.sources import bundled_names
from chimera_rules.diagnostics import RulesError, Source
from chimera_rules.limits import Limits
from chimera_rules.syntax.parser import build_parser, parse


def conflicts(caplog):
    """Lark settles a shift/reduce conflict silently unless it is debugging."""
    with caplog.at_level(logging.DEBUG, lark.logger.name):
        build_parser(debug=True)
    return [message for message in caplog.messages if "conflict" in message.lower()]


def test_the_grammar_has_no_conflicts(caplog):
    assert conflicts(caplog) == []


def test_a_conflict_would_be_noticed(caplog, monkeypatch, tmp_path):
    ambiguous = tmp_path / "ambiguous.lark"
    ambiguous.write_text('file: phrase _NL\nphrase: NAME | phrase "+" phrase\nNAME: "x"\n_NL: ";"')
    monkeypatch.setattr(resources, "GRAMMAR", ambiguous)
    assert conflicts(caplog)


def declared(text):
    file = parse(Source("test", text), Limits())
    assert not file.diagnostics
    return [declaration.name.word for declaration in file.declarations]


@pytest.mark.parametrize("word", "order android iffy format island total notes inner model".split())
def test_a_keyword_is_never_read_from_the_start_of_a_name(word):
    text = f"define {word} = a or {word}\nstep s:\n  {word} = {word}\n  move {word} to {word}\n"
    assert declared(text) == [word, "s"]


def test_threads_share_the_parser():
    texts = [f"step s{n}:\n" + "  if a:\n    if b:\n      c\n" * 20 for n in range(16)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(declared, texts)) == [[f"s{n}"] for n in range(16)]


@pytest.mark.parametrize("name", ["hyperchimera", "euchre", "std/tricks"])
def test_skipping_examples_changes_nothing_else(name):
    text = bundled_names()[name].read_text(encoding="utf-8")
    text += 'replace example "A" with a = 1:\n  expect a\n\n  expect b\ndrop example "A"\n'
    whole, skipped = (parse(Source(name, text), Limits(), examples=e) for e in (True, False))

    def outline(file):
        return [(d.manner, d.kind, d.name.word, d.name.span.start) for d in file.declarations]

    assert outline(skipped) == outline(whole)
    assert skipped.tokens < whole.tokens
    assert not skipped.diagnostics


OVERSIZED = {
    "a long sum": ("define x = " + "1+" * 400_000 + "1\n", "line_tokens"),
    "a deep sum": ("define x = " + "1+" * 500 + "1\n", "nesting"),
    "brackets": ("define x = " + "(" * 900 + "\n", "nesting"),
    "negations": ("define x = " + "not " * 900 + "yes\n", "nesting"),
    "blocks": ("step s:\n" + "".join(" " * n + "if a:\n" for n in range(1, 300)), "nesting"),
    "brackets in a sentence": ('step s: say "{' + "(" * 900 + '}"\n', "nesting"),
    "a long name": ("action " + "a" * 2000 + "\n", "word_length"),
    "a sentence in many parts": ("step s: say " + '"part" + ' * 500 + '""\n', "word_length"),
    "values in sentences": ("step s:\n" + ('  say "' + "{a + b}" * 100 + '"\n') * 20, "tokens"),
    "comments": ("#\n" * 6000, "tokens"),
}


@pytest.mark.parametrize(("text", "limit"), OVERSIZED.values(), ids=OVERSIZED)
def test_oversized_text_names_its_limit(text, limit):
    with pytest.raises(RulesError, match=f"'{limit}'"):
        parse(Source("test", text), Limits(tokens=5000))


def test_a_long_number_is_refused():
    file = parse(Source("test", f"define x = {'9' * 900}\n"), Limits())
    assert [diagnostic.code for diagnostic in file.diagnostics] == ["overflow"]


def chain(first, each, count):
    return first + "".join(each.format(n=n, next=n + 1) for n in range(count))


TOO_MUCH_IN_ALL = {
    "else if": (chain("step s:\n  if no: stop\n", "  else if no: stop\n", 70), "nesting"),
    "definitions": (chain("define d40 = 1\n", "define d{n} = d{next}\n", 40), "nesting"),
    "doubling in a rule": (
        chain('action a\nrule r on a "No.":\n  let x0 = 1\n', "  let x{next} = x{n} + x{n}\n", 40),
        "line_tokens",
    ),
    "a long body": (chain("step s:\n", '  say "{n}"\n', 1000), "code_size"),
    "several files": (chain("extends chimera\n", "#\n", 4900), "tokens"),
}


@pytest.mark.parametrize(("text", "limit"), TOO_MUCH_IN_ALL.values(), ids=TOO_MUCH_IN_ALL)
def test_rules_that_add_up_to_too_much_name_their_limit(text, limit):
    with pytest.raises(RulesError, match=f"'{limit}'"):
        Loader(tokens=5000, code_size=1000).loads(text)


@pytest.mark.parametrize("line", ["define a{n} = b{n}\n", "drop rule r{n}\n", "define = {n}\n"])
def test_a_flood_of_errors_is_cut_short(line):
    with pytest.raises(RulesError) as failure:
        Loader().loads(chain("extends chimera\n", line, 500))
    assert len(failure.value.diagnostics) == 50
