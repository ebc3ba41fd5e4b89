"""Chance: SHAKE-128 of the seed and a counter, read as 64-bit words."""

from __future__ import annotations

import os
from hashlib import shake_128
from struct import Struct
from typing import Any

from chimera_rules.backends.python.memo import Memo
from chimera_rules.backends.python.runtime.zones import Zones
from chimera_rules.backends.python.state import State
from chimera_rules.compiler.ir import program as p
from chimera_rules.diagnostics import error

_WORDS: Memo[int, Struct] = Memo(lambda count: Struct(f"<{count}Q"))
_LARGEST_SEED_BITS = 512


def new_seed() -> int:
    return int.from_bytes(os.urandom(16))


def seed_key(seed: int) -> bytes:
    whole = type(seed) is int or (hasattr(seed, "__index__") and not isinstance(seed, bool))
    if not whole or int(seed).bit_length() > _LARGEST_SEED_BITS:
        raise error("bad-argument", f"A seed is a whole number of up to {_LARGEST_SEED_BITS} bits.")
    return b"%x:" % seed


def random_words(state: State, count: int) -> tuple[int, ...]:
    # The bias of a 64-bit word modulo a list's length is below one part in 2**50.
    counter = state[p.COUNTER]
    state[p.COUNTER] = counter + 1
    return _WORDS[count].unpack(shake_128(b"%b%x" % (state[p.SEED], counter)).digest(8 * count))


def scrambled(state: State, card: int) -> bytes:
    """A sort key that says nothing of a card, and does not use up chance."""
    return shake_128(b"%b%x/%x" % (state[p.SEED], state[p.COUNTER], card)).digest(8)


class Chance(Zones):
    def draw(self, state: State, items: tuple[Any, ...], site: int) -> Any:
        if not items:
            return None
        if state[p.FORCED]:
            return self._forced(state, items, site)
        self.charge(state, 2, site)
        item, observer = items[random_words(state, 1)[0] % len(items)], state[p.OBSERVER]
        return item if observer is None else observer.drawn(site, items, item)

    def _forced(self, state: State, items: tuple[Any, ...], site: int) -> Any:
        wanted, template = state[p.FORCED][0], self.program.sites[site].template
        assert template is not None
        words = [self.words.word(item, template.types[0]) for item in items]
        if wanted not in words:
            title = f"The example has chance give {wanted}, which cannot come up here."
            raise self._error(
                site, "example", title, f"It can give {', '.join(dict.fromkeys(words))}."
            )
        state[p.FORCED] = state[p.FORCED][1:]
        return items[words.index(wanted)]

    def shuffle(self, state: State, zone: int, site: int) -> None:
        order = zone + self.program.zone_count
        cards = list(state[order])
        if not cards and not self.program.is_ordered(zone):
            self.fault(site)
        self.charge(state, len(cards) >> 1, site)
        state[p.DEALS] += state[zone] == self.pack
        if self.program.manual:
            state[p.UNSETTLED] |= state[zone]
            return
        left = len(cards)
        for word in random_words(state, left):
            other = word % left
            left -= 1
            cards[left], cards[other] = cards[other], cards[left]
        state[order] = tuple(cards)
        if state[p.STACKED]:
            stacked, state[p.STACKED] = state[p.STACKED][0], state[p.STACKED][1:]
            if self.mask(stacked) == state[zone]:
                state[order] = stacked

    def unsettled(self, state: State, zone: int, needed: int | None) -> bool:
        """Whether any of the zone's first cards is still to be asked for."""
        unknown = state[p.UNSETTLED]
        return any(unknown >> card & 1 for card in state[zone + self.program.zone_count][:needed])

    def settle(self, state: State, zone: int, card: int) -> None:
        """Puts the card in the first place that was unknown."""
        order, unknown = zone + self.program.zone_count, state[p.UNSETTLED]
        cards = list(state[order])
        place = next(position for position, found in enumerate(cards) if unknown >> found & 1)
        cards[cards.index(card)], cards[place] = cards[place], card
        state[order], state[p.UNSETTLED] = tuple(cards), unknown & ~(1 << card)

    def watched(self, state: State, zone: int) -> bool:
        return bool(
            self.sight.audience(state, self.program.places[zone]) or state[zone] & state[p.UP]
        )
