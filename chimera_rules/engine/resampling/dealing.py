"""A random way to put each card in a slot that allows it."""

from __future__ import annotations

from collections.abc import Sequence

from chimera_rules.backends.python.runtime.chance import random_words
from chimera_rules.backends.python.state import State, cards_of

# Filling the choosiest slots first favours some deals. This many swaps a slot evens that out.
_SWAPS = 3


def deal(masks: Sequence[int], cards: int, dice: State) -> list[int] | None:
    """A card for each mask, or None if there is no way. `dice` supplies the chance."""
    groups: dict[int, list[int]] = {}
    for slot, mask in enumerate(masks):
        groups.setdefault(mask, []).append(slot)
    words = iter(random_words(dice, len(masks)))
    dealt, free, stranded = [-1] * len(masks), cards, []
    for mask in sorted(groups, key=int.bit_count):
        allowed = list(cards_of(mask & free))
        for slot in groups[mask]:
            if allowed:
                card = dealt[slot] = allowed.pop(next(words) % len(allowed))
                free ^= 1 << card
            else:
                stranded.append(slot)
    for slot in stranded:
        if (card := _make_room(slot, masks, dealt, free)) < 0:
            return None
        free ^= 1 << card
    open_ = [slot for slot, mask in enumerate(masks) if mask & (mask - 1)]
    if len({masks[slot] for slot in open_}) > 1:
        count = len(open_)
        for word in random_words(dice, _SWAPS * count):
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
