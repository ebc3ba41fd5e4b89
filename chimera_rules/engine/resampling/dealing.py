"""A random way to put each card in a slot that allows it.

backends/native/runtime/resampling.c does the same, so change the two together.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from chimera_rules.backends.python.runtime.chance import random_words
from chimera_rules.backends.python.state import State, cards_of

# Filling the choosiest slots first favours some deals. This many swaps a slot evens that out.
_SWAPS = 3


class Dealer(NamedTuple):
    """A mask for each slot, the `order` in which to fill them, and those `open` to swaps."""

    masks: Sequence[int]
    order: Sequence[int]
    open: Sequence[int]

    @classmethod
    def of(cls, masks: Sequence[int]) -> Dealer:
        groups: dict[int, list[int]] = {}
        for slot, mask in enumerate(masks):
            groups.setdefault(mask, []).append(slot)
        order = [slot for mask in sorted(groups, key=int.bit_count) for slot in groups[mask]]
        open_ = [slot for slot, mask in enumerate(masks) if mask & (mask - 1)]
        return cls(masks, order, open_ if len({masks[slot] for slot in open_}) > 1 else [])

    def deal(self, cards: int, dice: State) -> list[int] | None:
        """A card for each slot, or None if there is no way. `dice` supplies the chance."""
        masks, open_, count = self.masks, self.open, len(self.open)
        words = iter(random_words(dice, len(masks)))
        dealt, free, stranded = [-1] * len(masks), cards, []
        for mask, slots in groupby(self.order, masks.__getitem__):
            allowed = list(cards_of(mask & free))
            for slot in slots:
                if allowed:
                    card = dealt[slot] = allowed.pop(next(words) % len(allowed))
                    free ^= 1 << card
                else:
                    stranded.append(slot)
        for slot in stranded:
            if (card := _make_room(slot, masks, dealt, free)) < 0:
                return None
            free ^= 1 << card
        for word in random_words(dice, _SWAPS * count) if count else ():
            a, b = open_[word % count], open_[(word >> 32) % count]
            if masks[a] >> dealt[b] & 1 and masks[b] >> dealt[a] & 1:
                dealt[a], dealt[b] = dealt[b], dealt[a]
        return dealt


def _make_room(empty: int, masks: Sequence[int], dealt: list[int], free: int) -> int:
    """Passes cards along a chain of slots, the last of which takes a free card. Gives that card."""
    gives_to = {empty: empty}
    queue = [empty]
    for slot in queue:
        if masks[slot] & free:
            taken = card = cards_of(masks[slot] & free)[0]
            while slot != empty:
                dealt[slot], card, slot = card, dealt[slot], gives_to[slot]
            dealt[empty] = card
            return taken
        for other, held in enumerate(dealt):
            if held >= 0 and masks[slot] >> held & 1 and other not in gives_to:
                gives_to[other] = slot
                queue.append(other)
    return -1
