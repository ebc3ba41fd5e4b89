"""The deals that a searching player supposes: resamples, picked for how well they fit the play.

`likely_seed` in backends/native/runtime/search.c picks the same ones.
"""

from __future__ import annotations

from contextlib import suppress

from chimera_rules.analysis.policy.network import Policy
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Game
from chimera_rules.engine.inspect import Dice, Guide, Past, State, plans

_MOST_CLUES, _MOST_TRIES, _CLUES_A_DEAL = 24, 24, 120


class Suppositions:
    def __init__(self, game: Game, player: int, policy: Policy | None, faith: float) -> None:
        self._resampler = inspect.Resampler(game, player)
        self._policy = policy
        self.redeal = self._resampler.redeal
        self.guide = _guide(policy, self._resampler.past, faith) if policy else None

    def any(self, seed: int) -> Game | None:
        with suppress(RulesError):
            return self._resampler.make(seed)
        return None

    def likely(self, first: int) -> Game | None:
        """Each of several has a chance that is about in proportion to its likelihood."""
        policy, guide = self._policy, self.guide
        if not (policy and guide and guide.clues):
            return self.any(first)
        best, highest, dice = None, 0.0, Dice(~first)
        for count in range(guide.tries):
            seed = dice.roll() if count else first
            luck, weight = float((dice.roll() >> 11) + 1), 1.0
            with suppress(RulesError):
                supposed = self._resampler.make(seed)
                for clue in guide.clues:
                    state = self._resampler.earlier(supposed, clue.state)
                    weight *= policy.likelihood(clue._replace(state=state))
                    if weight / luck <= highest:
                        break
                else:
                    best, highest = supposed, weight / luck
        return best or self.any(first)

    def likely_state(self, seed: int) -> State | None:
        supposed = self.likely(seed)
        return inspect.state(supposed) if supposed else None


def _guide(policy: Policy, past: Past, faith: float) -> Guide:
    heard: list[plans.Heard] = []
    clues = []
    for number, seat, shape, values, before, _ in past.moments:
        recalled = policy.heard(seat, shape, values)
        if before and values is not None:
            trail = plans.Trail(number, heard[-plans.MOST_HEARD :])
            # Bids and the like say most, and after those the latest moves.
            clues.append((bool(recalled), number, plans.Clue(before, trail, shape, values)))
        heard += recalled
    best = [clue for *_, clue in sorted(clues, reverse=True)[:_MOST_CLUES]]
    tries = min(_MOST_TRIES, _CLUES_A_DEAL // (len(best) or 1))
    return Guide(policy, plans.Trail(past.moves, heard[-plans.MOST_HEARD :]), best, tries, faith)
