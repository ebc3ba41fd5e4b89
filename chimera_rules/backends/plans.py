"""What a policy looks at in a game, as data that both back ends read.

The policy adds up rows of weights. A field that holds `rows` has the number of the first of some,
and what is seen picks one of them. native/runtime/records.h has the same records.
"""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from chimera_rules.backends.python.state import State

# The numbers in a row, and the weight that stands for 1.
WIDTH, UNIT = 32, 64
# The first rows mix what is seen of the position into a bias and a gate, and into its worth.
BIAS, GATE, WORTH, FIRST_ROW = 0, WIDTH + 1, 2 * WIDTH + 2, 2 * WIDTH + 3
# Only so many cards are counted and compared.
MOST_CARDS = 128
MOST_MEASURES, MOST_GROUPS, MOST_SUITS, MOST_SLOTS = 8, 48, 4, 4
# A policy recalls so many moves, and looks at the last few of each seat's.
MOST_HEARD, LATEST = 24, 3
# A count has a row for each number up to this.
MOST_COUNTED = 15
STEPS, MOST_SEATS = 120, 12

AS_NUMBER, AS_MEMBER, AS_SEAT, AS_LENGTH = range(4)
# How another card's value may stand to this one's.
SAME, AT_LEAST, LOWER, NEXT_UP, NEXT_DOWN = range(5)
# How a value names cards.
HELD = {None: 0, "one": 1, "many": 2, "mask": 4}
_CACHE_LINE = 64


class Rows:
    """Rows of weights, 0 unless `given`. They start where a processor reads them fastest."""

    def __init__(self, count: int, given: Mapping[int, Sequence[int]] | None = None) -> None:
        self.count = count
        block = array("f", bytes(4 * WIDTH * count + _CACHE_LINE))
        start = -block.buffer_info()[0] % _CACHE_LINE
        self.address = block.buffer_info()[0] + start
        self._numbers = memoryview(block)[start // 4 :]
        made: dict[int, array[float]] = {}
        for row, numbers in (given or {}).items():
            # Most are copies of the row for some nearby number.
            if id(numbers) not in made:
                made[id(numbers)] = array("f", numbers)
            self._numbers[row * WIDTH : (row + 1) * WIDTH] = made[id(numbers)]

    def __getitem__(self, row: int) -> Sequence[float]:
        return self._numbers[row * WIDTH : (row + 1) * WIDTH]

    def __setitem__(self, row: int, numbers: Sequence[float]) -> None:
        self._numbers[row * WIDTH : (row + 1) * WIDTH] = array("f", numbers)


class Scale(NamedTuple):
    """None has the first row, and whatever is too large has the `last`."""

    rows: int
    reading: int
    last: int


class Measure(NamedTuple):
    """A value for each card: a `table`, or the number of a function that gives one."""

    table: Sequence[int | None]
    function: int | None


class Relation(NamedTuple):
    """The other cards that stand to a card in one way by one measure, and in a way by another."""

    measure: int
    test: int
    other: int
    other_test: int


class Gauge(NamedTuple):
    """`source` is a measure, an address or a slot of a move."""

    source: int
    scale: Scale


class Balance(NamedTuple):
    """The numbers at some addresses less those at others, such as tricks bid less tricks won."""

    added: Sequence[int]
    taken: Sequence[int]
    scale: Scale


class Meaning(NamedTuple):
    """A word stands for the cards that have its value by a measure, such as those of a suit."""

    measure: int
    values: Sequence[int | None]


class Suit(NamedTuple):
    """A word at an address, such as trumps."""

    address: int
    meaning: Meaning


class Mark(NamedTuple):
    """A variable that each card has, from this address on."""

    address: int
    scale: Scale
    meaning: Meaning | None


class Kin(NamedTuple):
    """The cards of a group are counted that have a relation to a card.

    The `tests` are the fields of one relation after another, each followed by its rows.
    """

    group: int
    tests: Sequence[int]


class Look(NamedTuple):
    """What is noted of a card. In each of the plan's `suits`, its order has a scale of its own."""

    designs: int | None
    values: Sequence[Gauge]
    suits: Sequence[Scale]
    kin: Sequence[Kin]
    marks: Sequence[Mark]


class Whereabouts(NamedTuple):
    """The rows for a card's group, its place from each end, and the card before it."""

    groups: Sequence[int]
    first: int
    last: int
    before: int


class Group(NamedTuple):
    """Some cards: for each seat, the addresses that hold them in the way that `cards` says.

    It notes their number, how many are of each kind and in each suit, and some totals. Of a few,
    it has a `look` at each. Of one row or pile it looks at the `ends`, and finds the `best`.
    """

    addresses: Sequence[Sequence[int]]
    cards: int
    size: Scale
    kinds: Sequence[int]
    suits: Sequence[int]
    totals: Sequence[Gauge]
    look: Look | None
    ends: Sequence[Look]
    best: int | None


class CardArgument(NamedTuple):
    """A hidden card is known by its `marks`, which may leave a few `guesses` of what it is."""

    slot: int
    cards: int
    look: Look
    where: Whereabouts
    marks: Sequence[Mark]
    guesses: int
    guess: Look
    size: int
    variety: int


class WordArgument(NamedTuple):
    """A word that stands for cards, which are looked for in the hand of any seat in slot `whose`.

    `counts` has groups, with the rows for how many of the cards are in each. `said` has a row
    for each seat, for each time that it has named the word.
    """

    slot: int
    meaning: Meaning
    whose: int | None
    look: Look
    where: Whereabouts
    counts: Sequence[tuple[int, int]]
    said: int


class Recollection(NamedTuple):
    """A move that was heard: its row, its values, and how many own cards its word stands for."""

    row: int
    values: Sequence[Gauge]
    fit: int | None


class Form(NamedTuple):
    """A kind of move. `heard` is by seat and then by age, and is empty for one that names cards.

    `places` has the rows for where among its kind it is on offer, and `opening` is the
    position's row where it is the first.
    """

    row: int
    opening: int
    values: Sequence[Gauge]
    places: Scale | None
    cards: Sequence[CardArgument]
    words: Sequence[WordArgument]
    heard: Sequence[Recollection]


class Plan(NamedTuple):
    """`kind`, `order` and `power` are measures, such as suit, rank and strength in a trick.

    The first group is the seat's own hand, and the last has the cards that it cannot place.
    Those in `remembered` zones are hidden, but everyone has seen them go there.
    `zones`, `variables` and `balances` are by seat, and `zones` gives each zone's group. A kind
    of move that the policy has not learnt has no form.
    """

    measures: Sequence[Measure]
    kind: int
    order: int
    power: int
    designs: Sequence[int]
    groups: Sequence[Group]
    zones: Sequence[Sequence[int]]
    remembered: Sequence[int]
    suits: Sequence[Suit]
    variables: Sequence[Sequence[Gauge]]
    balances: Sequence[Sequence[Balance]]
    always: Sequence[int]
    clock: Scale
    forms: Sequence[Form | None]


class Learnt(Protocol):
    """A plan, and weights that are laid out for it."""

    @property
    def plan(self) -> Plan: ...

    @property
    def rows(self) -> Rows: ...

    def __hash__(self) -> int: ...


class Heard(NamedTuple):
    """A move that names no card. The `values` of a secret one are all none."""

    seat: int
    shape: int
    values: Sequence[Any]


class Trail(NamedTuple):
    """How many moves this deal has had, and the last that were heard."""

    moves: int = 0
    heard: Sequence[Heard] = ()


class Clue(NamedTuple):
    """A move that someone else made in this state."""

    state: State
    trail: Trail
    shape: int
    values: Sequence[Any]
