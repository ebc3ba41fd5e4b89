"""Puts matches together from their items, dropping at once whatever cannot be finished."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from chimera_rules.backends.python.state import cards_of

Heights = tuple[int, ...]
# Its cards; those of them that are not standing in for others; its heights; how many items it
# has; and the number of its pattern. A plain tuple, since very many are made.
Match = tuple[int, int, Heights, int, int]
# Its cards, its natural cards, the cards that may not join it, its heights, how many items it has,
# and how many "as many" would now mean.
Partial = tuple[int, int, int, Heights, int, int]
START: Partial = (0, 0, 0, (), 0, 0)
Spend = Callable[[int], None]


class Need(NamedTuple):
    """How many items a part takes, the most cards in one, and the cards wanted by its end."""

    amounts: tuple[int, int] | None
    largest: int
    cards: int


def _barred(naturals: int, kin: Mapping[int, int], spend: Spend) -> int:
    barred = 0
    if kin:
        spend(naturals.bit_count() >> 1)
        for card in cards_of(naturals):
            barred |= kin.get(card, 0)
    return barred


def extended(
    partials: Sequence[Partial],
    items: Sequence[Match],
    need: Need,
    kin: Mapping[int, int],
    spend: Spend,
) -> list[Partial]:
    """Each way to add one part to each of the partial matches."""
    items = sorted(items, key=lambda item: item[2], reverse=True)
    options = [(x[0], x[1], _barred(x[1], kin, spend), x[2], x[3]) for x in items]
    count, found = len(options), list[Partial]()
    longest = max([len(item[2]) for item in items], default=0)
    spend(count * (1 + (longest >> 4)))
    for used, naturals, barred, before, length, many in partials:
        least, most = need.amounts or (many, many)
        least = max(least, -((used.bit_count() - need.cards) // need.largest))
        level = [(0, used, naturals, barred, Heights(), 0)]
        for taken in range(min(most, count) + 1):
            if taken >= least:
                spend(len(level) * (2 + (len(before) + taken * longest >> 4)))
                found += [
                    (
                        u,
                        n,
                        b,
                        before + h[:1] * max(taken - len(h), 0) + h,
                        length + taken,
                        m if most == 1 else taken,
                    )
                    for _, u, n, b, h, m in level
                ]
            if taken == most or not level:
                break
            weight = 1 + (taken * longest >> 4)
            stop = max(count - max(least - taken - 1, 0), 0)
            spend(1 + sum([max(stop - each[0], 0) for each in level]) * weight // 2)
            level = [
                (place, u | cards, n | own, b | bars, h + heights, size)
                for start, u, n, b, h, _ in level
                for place, (cards, own, bars, heights, size) in enumerate(
                    options[start:stop], start + 1
                )
                if not (cards & u or own & b)
            ]
    return found


def sequences(
    places: Mapping[int, list[Match]],
    wild: Sequence[Match],
    ends: tuple[int, int],
    need: Need,
    kin: Mapping[int, int],
    spend: Spend,
) -> list[Partial]:
    """Each run of items in neighbouring places, within the `ends` if any card is wild."""
    assert need.amounts is not None
    least, most = max(need.amounts[0], -(-need.cards // need.largest), 1), need.amounts[1]
    spare, found = len(wild), list[Partial]()
    spend(len(places) * (1 + spare))
    starts = {place - back for place in places for back in range(spare + 1)}
    for start in sorted(starts):
        wanted = range(start, start + least)
        if (spare and start < ends[0]) or least > len(places) + spare:
            continue
        spend(1 + least // 8)
        if sum([place not in places for place in wanted]) > spare:
            continue
        level = [(0, 0, 0)]
        for place in range(start, start + most):
            options = [(x[0], x[1], _barred(x[1], kin, spend)) for x in places.get(place, ())]
            spend(1 + len(level) * (len(options) + spare) // 2)
            # Wild cards are taken in the pack's order, so that each set of them comes once.
            level = [
                (u | cards, n | own, b | bars)
                for u, n, b in level
                for cards, own, bars in options
                if not (cards & u or own & b)
            ] + [
                (u | x[0], n, b)
                for u, n, b in (level if spare and place <= ends[1] else ())
                for x in wild
                if x[0] > u & ~n and not x[0] & u
            ]
            if not level:
                break
            if (length := place - start + 1) >= least:
                spend(2 * len(level))
                found += [(u, n, b, (place,), length, length) for u, n, b in level]
    return found
