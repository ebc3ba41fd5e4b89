"""Chooses a move by trying the candidates on deals that fit what the player knows."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from math import exp, inf
from random import Random
from typing import NamedTuple

from chimera_rules.analysis.arguments import check_count, check_seconds
from chimera_rules.analysis.halving import Choice, Halving, Prior, Rated
from chimera_rules.analysis.luck import by_chance
from chimera_rules.analysis.playouts import Playouts
from chimera_rules.analysis.policy import shelf
from chimera_rules.analysis.policy.network import NAT, Policy
from chimera_rules.analysis.solver import Solver
from chimera_rules.analysis.suppositions import Suppositions
from chimera_rules.analysis.utility import Utility, utility_of
from chimera_rules.diagnostics import RulesError, error
from chimera_rules.engine import inspect
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.engine.inspect import Allowance, Question, Unsupported, searching

# The default budget ends at whichever of these comes first.
_PLAYOUTS = 600
_EFFORT = 3_000_000
# Until this share is spent, the rest cannot be foretold. After that, it is too late to begin again.
_EARLY, _LATE = 0.01, 0.5
_ENDLESS = 1 << 62
_FEW = 3
# A move that the policy likes e times as well is thought this much better.
_WORTH_A_NAT = 0.03


class _Trust(NamedTuple):
    """A policy's liking counts as so many `playouts`, and so many of its best `moves` are tried.

    A call that it likes less than its best by `strangest` nats is not made. The other players
    have never learnt to answer such a call, so playouts flatter it. A lone player makes no such
    move of any kind, or would go round in circles between positions that the policy overrates.
    """

    playouts: float
    moves: int
    faith: float
    strangest: float


# In a policy that was learnt on just these rules, and in one that was learnt on others.
_TRUST, _DISTRUST = _Trust(20, 5, 0.2, 3), _Trust(4, 16, 0, inf)
# A move out of turn has to look this much better than silence.
_RETICENCE = 0.25


def decision(game: Game) -> Sequence[Action]:
    if game.is_over:
        raise error("bad-argument", "The game is over, so there is no move to choose.")
    return game.legal_actions()


def moves_out_of_turn(game: Game, player: int) -> list[Action]:
    return [move for move in inspect.landmarks(game.actions_for(player)) if move.seat is not None]


class Advice(NamedTuple):
    """`worth` is the lead in points that the move should gain, or None if it was not tried."""

    move: Action
    worth: float | None


class SearchBot:
    """Chooses from what the player to move knows, and from nothing else.

    With `seconds` the moves depend on the machine. Otherwise they depend on `seed`.
    """

    def __init__(
        self, *, playouts: int | None = None, seconds: float | None = None, seed: int | None = None
    ) -> None:
        if playouts is not None:
            check_count("playouts", playouts)
        check_seconds(seconds)
        most = min(playouts or (_ENDLESS if seconds else _PLAYOUTS), _ENDLESS)
        self._allowance = Allowance(most, _ENDLESS if playouts or seconds else _EFFORT)
        self._seconds = seconds or inf
        self._rng = Random(seed)
        self._solver = Solver(most, self._seconds)

    def __call__(self, game: Game) -> Action:
        legal = decision(game)
        if game.actor == CHANCE:
            return by_chance(legal, self._rng)
        if inspect.count_of(legal) == 1:
            return legal[0]
        if step := self._solver.step(game):
            return inspect.move_meant(game, step.move)
        move = self._pick(self._search(game, game.actor or 0), inspect.landmarks(legal))
        assert move is not None
        return move

    def _pick(self, search: _Search, moves: Sequence[Choice]) -> Choice:
        return search.best(moves, 2)[0].move

    def advice(self, game: Game, *, count: int = _FEW) -> list[Advice]:
        """The best few moves, starting with the one that it would make."""
        check_count("count", count)
        legal = decision(game)
        if game.actor == CHANCE or inspect.count_of(legal) == 1:
            return [Advice(self(game), None)]
        search = self._search(game, game.actor or 0)
        rated = search.best(inspect.landmarks(legal), max(2, count), least=max(2, count))[:count]
        advice, most = [], inf
        if step := self._solver.step(game):
            advice, most = [Advice(inspect.move_meant(game, step.move), step.points)], step.points
            rated = [each for each in rated if each.move != step.move][: count - 1]
        for move, _, points in rated:
            assert move is not None
            # Where luck puts a worse move's figure ahead, it is shown level.
            most = min(most, inf if points is None else points / abs(search.utility.weight))
            advice.append(Advice(move, None if points is None else most))
        return advice

    def out_of_turn(self, game: Game, player: int) -> Action | None:
        """A move for the player to make now though it is not their turn, if one is worth making."""
        moves = moves_out_of_turn(game, player)
        return self._search(game, player).best([None, *moves], 2)[0].move if moves else None

    def _search(self, game: Game, player: int) -> _Search:
        return _Search(game, player, self._allowance, self._seconds, self._rng.getrandbits(64))


class CasualBot(SearchBot):
    """Picks among the best few moves. One that is worse by `laxity` is e times less likely."""

    def __init__(
        self, playouts: int, laxity: float, seed: int | None, seconds: float | None
    ) -> None:
        super().__init__(playouts=playouts, seconds=seconds, seed=seed)
        self._laxity = laxity

    def _pick(self, search: _Search, moves: Sequence[Choice]) -> Choice:
        rated = search.best(moves, _FEW)[:_FEW]
        best = max(each.worth for each in rated)
        odds = [exp((each.worth - best) / self._laxity) for each in rated]
        return self._rng.choices(rated, odds)[0].move


class _Search:
    def __init__(
        self, game: Game, player: int, budget: Allowance, seconds: float, seed: int
    ) -> None:
        self._game, self._player = game, player
        self._budget, self._seconds, self._seed = budget, seconds, seed
        weights, is_exact, _ = shelf.find(game.rules)
        self._trust = _TRUST if is_exact else _DISTRUST
        self._policy: Policy | None = shelf.policy_for(game, weights)
        self.utility: Utility = utility_of(game.rules)
        if weights and self._policy:
            self.utility = self.utility.when_learnt(weights.scale)
        self._began = time.perf_counter()
        self._deals = Suppositions(game, player, self._policy, self._trust.faith)

    def _clock(self) -> float:
        return (time.perf_counter() - self._began) / self._seconds

    def logits(self) -> dict[int, int]:
        """By the moves' ids. They are from a resample, so nothing hidden has a part in them."""
        policy, guide = self._policy, self._deals.guide
        with suppress(RulesError):
            if policy and guide and (supposed := self._deals.any(self._seed)):
                if known := policy.known(supposed.legal_actions()):
                    logits = policy.think(inspect.state(supposed), guide.trail, known).logits
                    return {move.id: logit for move, logit in zip(known, logits, strict=True)}
        return {}

    def _prior(self, moves: Sequence[Choice], least: int) -> tuple[Prior | None, set[Choice]]:
        """And the strange moves, which are in it only to make up the `least` number of moves."""
        playouts, count, _, strangest = self._trust
        if moves[0] is None:
            return Prior({x: -_RETICENCE * bool(x) for x in moves}, _TRUST.playouts), set()
        if not (self._policy and (logits := self.logits())):
            return None, set()
        # A move that it has not learnt deserves a hearing.
        best, legal = max(logits.values()), [move for move in moves if move]
        worths = {x: (logits.get(x.id, best) - best) * _WORTH_A_NAT / NAT for x in legal}
        far = (x for x in legal if worths[x] < -strangest * _WORTH_A_NAT)
        is_alone = self._game.rules.players == 1
        strange: set[Choice] = {x for x in far if is_alone or self._policy.is_call(x)}
        order = sorted(legal, key=lambda x: (x in strange, x.id not in logits, -worths[x]))
        kinds = {move.name: move for move in reversed(order)}
        new = [move for move in order if move.id not in logits][:count]
        tried = {*order[:count], *new, *kinds.values()} - strange | {*order[:least]}
        return Prior({move: worths[move] for move in order if move in tried}, playouts), strange

    def best(self, moves: Sequence[Choice], few: int, *, least: int = 1) -> list[Rated]:
        """A `few` of the moves are tried to the end, and at `least` so many are given."""
        prior, strange = self._prior(moves, least)
        return sorted(self._rated(moves, prior, few), key=lambda each: each.move in strange)

    def _rated(self, moves: Sequence[Choice], prior: Prior | None, few: int) -> list[Rated]:
        """It begins in Python, and begins again natively as soon as it can."""
        game, utility, deals = self._game, self.utility, self._deals
        sides = inspect.program(game).sides[: game.rules.players]
        prices = utility.together, utility.weight, utility.prize, utility.toll, utility.least_moves
        question = Question(moves, self._player, sides, *prices, deals.guide)
        playouts = Playouts(
            question, utility, self._policy, deals.likely, lambda: self._clock() < 1
        )

        def begun() -> Halving:
            return Halving(moves, prior, few, self._seed, self._budget, self._clock)

        accelerator, halving, library = inspect.accelerator(game), begun(), None
        for spent in takewhile(lambda spent: spent < _LATE, halving.steps(playouts.compare)):
            ahead = (time.perf_counter() - self._began) / max(spent, _EARLY)
            if library := accelerator.library(ahead, wait=False):
                break
        if library:
            with suppress(Unsupported):
                with searching(library, question, deals.redeal, deals.likely_state) as native:
                    return begun().best(native.compare)
        rated = halving.best(playouts.compare)
        accelerator.spent += time.perf_counter() - self._began
        return rated
