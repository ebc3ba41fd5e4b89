"""Random expressions must have the same value folded, worked out in play, and in Python.

Each is a pair: its text, and a function from the named values to what the manual says it gives.
"""

import operator
from functools import cache

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import chimera_rules as cr
from tests.support import EFFORT

SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
RANKS = "23456789TJQKA"
PACK = [rank + suit for suit in SUITS for rank in RANKS]


class Fault(Exception):
    pass


def rank(card):
    return RANKS.index(card[0]) + 2


def arithmetic(operation):
    def apply(a, b):
        if b == 0 and operation in (operator.floordiv, operator.mod):
            raise Fault("zero")
        if not -(2**63) <= operation(a, b) < 2**63:
            raise Fault("overflow")
        return operation(a, b)

    return apply


ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "floordiv", "mod": "mod"}
COMPARISONS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def named(*names):
    return st.sampled_from([(name, operator.itemgetter(name)) for name in names])


def form(template, meaning, *parts):
    """A construct that works out all of its parts first."""
    return lazy(template, lambda env, *fs: meaning(*(f(env) for f in fs)), *parts)


def lazy(template, meaning, *parts):
    def build(drawn):
        texts, functions = zip(*drawn, strict=True)
        return f"({template.format(*texts)})", lambda env: meaning(env, *functions)

    return st.tuples(*parts).map(build)


def query(template, meaning, depth, *parts):
    """`meaning` takes the cards that pass, and a function of a card for each other part."""

    def evaluate(env, source, where, *rest):
        passed = [c for c in source(env) if where({**env, "c": c})]
        return meaning(passed, *(lambda c, f=f: f({**env, "c": c}) for f in rest))

    return lazy(template, evaluate, lists(depth), truths(depth, True), *parts)


def either(*strategies):
    """Unlike one_of, this gives a nested choice no more weight than any other."""
    return st.sampled_from(strategies).flatmap(lambda strategy: strategy)


@cache
def numbers(depth, inside=False):
    leaves = [named("a", "b"), st.integers(-3, 14).map(lambda n: (f"({n})", lambda env: n))]
    leaves += [form("{}.rank + 0", rank, named("c"))] * 3 * inside
    if not depth:
        return either(*leaves)
    number, less = numbers(depth - 1, inside), depth - 1
    return either(
        *leaves,
        *(
            form(f"{{}} {sign} {{}}", arithmetic(getattr(operator, name)), number, number)
            for sign, name in ARITHMETIC.items()
        ),
        lazy(
            "{1} if {0} else {2}",
            lambda env, test, then, other: then(env) if test(env) else other(env),
            truths(less, inside),
            number,
            number,
        ),
        form("larger({}, {})", max, number, number),
        form("count of {}", len, lists(less)),
        query("count of c in {} where {}", len, less),
        query("sum of c.rank for c in {} where {}", lambda cs: sum(map(rank, cs)), less),
    )


@cache
def truths(depth, inside=False):
    number = numbers(max(depth - 1, 0), inside)
    leaves = [
        either(
            *(
                form(f"{{}} {sign} {{}}", getattr(operator, name), number, number)
                for sign, name in COMPARISONS.items()
            )
        )
    ]
    if inside:
        card = named("c")
        leaves += [
            form("{}.suit = wanted", lambda same: same, st.just(("c", same_suit))),
            form("{}.suit < hearts", lambda c: c[1] in "CD", card),
            form("{} in [2C, AS, 9H]", lambda c: c in ("2C", "AS", "9H"), card),
            form("{} not in {}", lambda c, cs: c not in cs, card, lists(0)),
        ]
    if not depth:
        return either(*leaves)
    truth, less = truths(depth - 1, inside), depth - 1
    return either(
        *leaves,
        form("not {}", operator.not_, truth),
        lazy("{} and {}", lambda env, p, q: p(env) and q(env), truth, truth),
        lazy("{} or {}", lambda env, p, q: p(env) or q(env), truth, truth),
        form("{} in {} to {}", lambda n, low, high: low <= n <= high, number, number, number),
        form("{} is empty", operator.not_, lists(less)),
        form("{} = {}", operator.eq, cards(less), named("c") if inside else cards(0)),
        query("some c in {} has {}", bool, less),
        query("every c in {} has not {}", operator.not_, less),
    )


def same_suit(env):
    return SUITS[env["c"][1]] == env["wanted"]


@cache
def lists(depth):
    if not depth:
        return named("hand", "line")
    less = depth - 1
    some, key = lists(less), numbers(less, True)
    return either(
        lists(0),
        form("{} + {}", operator.add, some, some),
        form("{} - {}", lambda xs, ys: [x for x in xs if x not in ys], some, some),
        form("reverse of {}", lambda xs: xs[::-1], some),
        form("distinct of {}", lambda xs: list(dict.fromkeys(xs)), some),
        query("each c in {} where {}", list, less),
        query("each c in {0} by {2} where {1}", lambda cs, f: sorted(cs, key=f), less, key),
    )


@cache
def cards(depth):
    key = numbers(depth, True)
    return either(
        form("{}[{}]", lambda cs, n: dict(enumerate(cs, 1)).get(n), lists(depth), numbers(0)),
        query("first c in {} where {}", lambda cs: cs[0] if cs else None, depth),
        query("last c in {} where {}", lambda cs: cs[-1] if cs else None, depth),
        query("highest c in {0} by {2} where {1}", best(max), depth, key),
        query("lowest c in {0} by {2} where {1}", best(min), depth, key),
    )


def best(pick):
    return lambda cs, key: pick(cs, key=key, default=None)


@st.composite
def values(draw):
    dealt = draw(st.lists(st.sampled_from(PACK), unique=True, min_size=2, max_size=9))
    cut = draw(st.integers(1, len(dealt) - 1))
    return {
        "a": draw(st.integers(-5, 14)),
        "b": draw(st.sampled_from([3, 0, -1, 12, 2**31, 2**62, -(2**62)])),
        "wanted": draw(st.sampled_from(list(SUITS.values()))),
        "hand": sorted(dealt[:cut], key=PACK.index),
        "line": dealt[cut:],
    }


CONSTANTS = """
define a = {a}
define b = {b}
define wanted = {wanted}
define hand = {hand}
define line = {line}
"""
STATE = """
var a: -5 to 14 = {a}
var b: Number = {b}
var wanted: Suit = {wanted}
zone hand: seen by all, holds {hand}
zone line: row, seen by all, holds {line}
"""
TYPES = {"Number": numbers(3), "yes or no": truths(3), "list of Card": lists(3)}
TYPES["Card or none"] = cards(2)
CASES = st.sampled_from(list(TYPES)).flatmap(lambda name: st.tuples(st.just(name), TYPES[name]))


def played(declarations, env, type_, text):
    written = {name: str(value).replace("'", "") for name, value in env.items()}
    rules = (
        f"use std/cards\ndefine players = 1\n{declarations.format(**written)}"
        "zone rest: seen by all, holds standard_52 - {hand} - {line}\n".format(**written)
    )
    rules += f"var result: {type_}\nstep play_game: result = {text}\n"
    return cr.loads(rules).new_game(seed=0).view(cr.REFEREE).to_dict()["vars"]["result"]


@settings(
    max_examples=150 * EFFORT,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(CASES, values())
def test_an_expression_has_the_value_that_the_manual_gives_it(case, env):
    type_, (text, meaning) = case
    try:
        expected = meaning(env)
    except Fault:
        # A part whose value cannot matter need not be worked out, so the fault may not show.
        expected = Fault
    for declarations in (CONSTANTS, STATE):
        try:
            found = played(declarations, env, type_, text)
        except cr.RulesError as failure:
            assert expected is Fault, f"{text}\n{failure}"
            assert failure.diagnostics[0].code in ("zero", "overflow")
        else:
            assert expected is Fault or found == expected, text
