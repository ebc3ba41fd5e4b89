"""Learns a policy by self-play on the native back end."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from math import inf, sqrt
from random import Random
from typing import NamedTuple

from chimera_rules.analysis.policy import shelf
from chimera_rules.analysis.policy.layout import Layout
from chimera_rules.analysis.policy.planner import is_too_large, plan
from chimera_rules.analysis.policy.survey import remembered_zones
from chimera_rules.analysis.policy.weights import LARGEST, Named, Weights
from chimera_rules.analysis.utility import rivals_in, utility_of
from chimera_rules.diagnostics import RulesError, error
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Ruleset
from chimera_rules.engine.inspect import Lesson, Pace, Pupil, Results, plans

# The decisions in one step, and the steps over which the rate rises at first.
_BATCH, _WARM_UP = 500, 100
_PACE = Pace(rate=0.002, damping=0.3, momentum=0.8, memory=0.999)
# The figures below are for a player who makes this many decisions in a deal. With more, each
# gets less of every bonus, and credit goes further back.
_USUAL_HAND = 12
# The share of the credit for a result that is lost in going back one decision.
_FADING, _LEAST_FADING = 0.2, 0.05
_CRITIC = 1.0
# Each falls from its first value to its second. Curiosity keeps every move alive: without it,
# players who have been punished for a high bid never bid again.
_ENTROPY, _CURIOSITY = (0.03, 0.005), (0.03, 0.0005)
# How much a deal's whim for a kind of move counts at first, and when that ends.
_RESTLESS, _RESTLESS_UNTIL = 3.0, 0.1
# Weights that have been learnt before take up those schedules at this point.
_TAKEN_UP_AT = 0.4
# A row that is used less than this holds more noise than sense.
_LEAST_USES = 200
_DEALS_RECALLED = 5000


class Budget(NamedTuple):
    """Training ends at whichever comes first."""

    seconds: float = inf
    decisions: float = inf


def learnt(
    variants: Sequence[Ruleset],
    start: Weights | None,
    budget: Budget,
    seed: int,
    progress: Callable[[float], object],
) -> Weights:
    """The `variants` are one text with several choices of options. The first counts for most."""
    rules, layout, rng = variants[0], Layout(), Random(seed)
    remembered = remembered_zones(rules)
    variants = [*[rules] * max(2, len(variants) // 2), *variants[1:]]
    pupils = [_pupil(each, layout, remembered, rng) for each in variants]
    rows, classes = _first_weights(layout, start, rng), [*map(_Class, variants)]
    rising = (range(x.first + x.rising, x.first + len(x.labels)) for x in layout.families.values())
    began, done, steps, share = time.perf_counter(), 0.0, 0, 0.0
    with inspect.schooling(pupils, rows, [series for series in rising if series]) as school:
        while share < 1:
            steps += 1
            stage = _TAKEN_UP_AT + share * (1 - _TAKEN_UP_AT) if start else share
            lessons = [each.lesson(_BATCH / len(pupils), stage) for each in classes]
            rate = _PACE.rate * min(1, steps / _WARM_UP, 0.02 + 1.5 * (1 - stage))
            results = school.teach(lessons, _PACE._replace(rate=rate))
            if not done and not any(each.decisions for each in results):
                raise _refusal("Self-play found no deal with a choice in it and without a fault.")
            for each, own in zip(classes, results, strict=True):
                each.note(own)
            done += max(1, sum(each.decisions for each in results))
            share = max(done / budget.decisions, (time.perf_counter() - began) / budget.seconds)
            progress(min(1, share))
    named = _named(layout, rows, school.uses, start.rows if start else {})
    decisions = int(min(done, budget.decisions)) + (start.decisions if start else 0)
    scale = round(classes[0].scale, 2)
    return Weights(rules.name, shelf.digest_of(rules), decisions, scale, remembered, named)


def _refusal(cause: str, hint: str | None = None) -> RulesError:
    return error("cannot-train", f"The bot cannot learn these rules. {cause}", None, hint)


def _pupil(rules: Ruleset, layout: Layout, remembered: Sequence[str], rng: Random) -> Pupil:
    accelerator = inspect.accelerator(rules)
    if is_too_large(inspect.program(rules)):
        raise _refusal("They have too many seats and places.")
    if not (library := accelerator.library(inf)):
        cause = str(
            accelerator.obstacle or "It learns on the native back end, which is turned off."
        )
        lacks_compiler = isinstance(accelerator.obstacle, inspect.NoCompiler)
        raise _refusal(cause, inspect.NoCompiler.REMEDY if lacks_compiler else None)
    rivals = [sum(1 << other for other in own) for own in rivals_in(rules)]
    senses = plan(inspect.machine(rules), layout, remembered)
    return Pupil(library, senses, rivals, rng.getrandbits(63))


class _Class:
    """Keeps track of one pupil's usual lead and number of decisions in a deal."""

    def __init__(self, rules: Ruleset) -> None:
        self._utility = utility_of(rules)
        self._mean, self._square = 0.0, self._utility.weight**-2
        self._hand: float = _USUAL_HAND

    @property
    def scale(self) -> float:
        return max(0.5, sqrt(max(0, self._square - self._mean**2)))

    def lesson(self, decisions: float, stage: float) -> Lesson:
        aims = self._utility.when_learnt(self.scale)
        brevity = min(1, _USUAL_HAND / self._hand)
        entropy, curiosity = (brevity * a * (b / a) ** stage for a, b in (_ENTROPY, _CURIOSITY))
        credit = 1 - max(_LEAST_FADING, _FADING * brevity)
        restless = _RESTLESS * max(0, 1 - stage / _RESTLESS_UNTIL)
        prices = aims.together, aims.weight, 0 if aims.is_for_points else aims.prize, aims.toll
        return Lesson(decisions, *prices, credit, entropy, curiosity, _CRITIC, restless)

    def note(self, results: Results) -> None:
        if results.decisions:
            self._hand += 0.01 * (results.decisions / results.hands - self._hand)
        if deals := results.deals:
            part = min(0.02, deals / _DEALS_RECALLED)
            self._mean += part * (results.points / deals - self._mean)
            self._square += part * (results.squares / deals - self._square)


def _first_weights(layout: Layout, start: Weights | None, rng: Random) -> plans.Rows:
    if start:
        return plans.Rows(layout.size, start.laid_out(layout))
    rows, size = plans.Rows(layout.size), plans.UNIT / sqrt(plans.WIDTH)
    for row in range(plans.FIRST_ROW):
        rows[row] = [rng.uniform(-size, size) for _ in range(plans.WIDTH)]
    rows[plans.BIAS + plans.WIDTH] = rows[layout.rows("always")] = [plans.UNIT / 2] * plans.WIDTH
    return rows


def _named(layout: Layout, rows: plans.Rows, uses: Sequence[int], before: Named) -> Named:
    found = {}
    for name, (first, labels, _) in layout.families.items():
        own = {
            label: [max(-LARGEST, min(LARGEST, round(number))) for number in rows[row]]
            for row, label in enumerate(labels, first)
            if uses[row] >= _LEAST_USES or row < plans.FIRST_ROW or label in before.get(name, ())
        }
        if own:
            found[name] = own
    return found
