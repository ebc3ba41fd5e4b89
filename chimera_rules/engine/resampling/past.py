"""The moves of this deal as one player saw them, by which a bot judges how likely a resample is."""

from __future__ import annotations

from typing import Any, NamedTuple

from chimera_rules.backends.python.state import State, cards_of
from chimera_rules.engine.resampling.relabel import Names, Relabeller

_MOST_MOMENTS = 200
_MOST_STATES = 48


class Moment(NamedTuple):
    """A move, and how many of the deal came before it. It has `values` if the player saw them all.

    The state `before` it is kept while a resample's names for the hidden cards would make it the
    same whatever they truly are. That is, until any card `seen` by the mover is mixed with others.
    """

    number: int
    seat: int
    shape: int
    values: tuple[Any, ...] | None
    before: State | None = None
    seen: int = 0


class Past(NamedTuple):
    moves: int = 0
    moments: tuple[Moment, ...] = ()

    def then(self, moment: Moment) -> Past:
        moments = [*self.moments[1 - _MOST_MOMENTS :], moment]
        if len(moments) > _MOST_STATES:
            moments[-1 - _MOST_STATES] = _bare(moments[-1 - _MOST_STATES])
        return Past(self.moves + 1, tuple(moments))

    def mixing(self, cards: int) -> Past:
        if not cards:
            return self
        return Past(self.moves, tuple([_bare(x) if x.seen & cards else x for x in self.moments]))

    def renamed(self, names: Names, relabeller: Relabeller) -> Past:
        def moment(old: Moment) -> Moment:
            seen = sum([1 << names[card] for card in cards_of(old.seen)])
            return old._replace(
                before=old.before and relabeller.state(old.before, names), seen=seen
            )

        return Past(self.moves, tuple(map(moment, self.moments)))

    def public(self) -> Past:
        """What a spectator saw, but for the cards that were named."""
        return Past(self.moves, tuple(map(_bare, self.moments)))


def _bare(moment: Moment) -> Moment:
    return moment._replace(before=None, seen=0) if moment.before else moment
