"""Running means, with 95% confidence intervals."""

from __future__ import annotations

from collections.abc import Sequence
from math import atan, dist, erfc, fsum, pi, sqrt
from operator import sub
from typing import NamedTuple

from attrs import Factory, define

_Z = 1.959964
# With more games than this, Student's t is as good as the normal distribution.
_MANY = 1000


class Estimate(NamedTuple):
    """The interval is None when there are too few games to give one."""

    value: float
    interval: tuple[float, float] | None


def _tail(t: float, freedom: int) -> float:
    """The chance that Student's t is this far from 0, by the finite series for whole degrees."""
    if freedom > _MANY:
        return erfc(t / sqrt(2))
    cos2, odd = freedom / (freedom + t * t), freedom % 2
    total, term = 0.0, 1.0
    for n in range(1 + odd, freedom, 2):
        total += term
        term *= cos2 * n / (n + 1)
    total *= sqrt(1 - cos2)
    return max(0, 1 - (2 / pi * (atan(t / sqrt(freedom)) + total * sqrt(cos2)) if odd else total))


def _critical(freedom: int) -> float:
    low, high = 0.0, 16.0
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if _tail(middle, freedom) > 0.05 else (low, middle)
    return high


def _around(value: float, variance: float, count: int) -> Estimate:
    if count < 2:
        return Estimate(value, None)
    half = _critical(count - 1) * sqrt(max(0, variance) / count)
    return Estimate(value, (value - half, value + half))


@define
class Mean:
    count: int = 0
    value: float = 0.0
    _squares: float = 0.0

    def extend(self, values: Sequence[float]) -> None:
        """By Chan's formula for joining two samples."""
        before, count = self.count, len(values)
        own = values[0] if min(values) == max(values) else fsum(values) / count
        step, self.count = own - self.value, before + count
        self.value += step * (count / self.count)
        self._squares += (
            dist(values, [own] * count) ** 2 + step * step * before * count / self.count
        )

    @property
    def variance(self) -> float:
        return self._squares / max(1, self.count - 1)

    def estimate(self) -> Estimate:
        return _around(self.value, self.variance, self.count)

    def rate(self) -> Estimate:
        """For values from 0 to 1. Wilson's interval stays honest when every game is lost."""
        rate, pull = self.value, _Z * _Z / self.count
        half = sqrt(pull * max(0, rate * (1 - rate)) + pull * pull / 4)
        low, high = ((rate + pull / 2 + sign * half) / (1 + pull) for sign in (-1, 1))
        return Estimate(rate, (max(0.0, low), min(1.0, high)))

    def p_value(self) -> float:
        """How often noise alone would put the mean this far from 0."""
        if self.count < 2 or not self.value:
            return 1.0
        if not self.variance:
            # The same value every time: the sign test still applies.
            return 0.5 ** (self.count - 1)
        return _tail(abs(self.value) / sqrt(self.variance / self.count), self.count - 1)


@define
class Share:
    """A ratio of two means, with its interval by the delta method."""

    _part: Mean = Factory(Mean)
    _whole: Mean = Factory(Mean)
    _rest: Mean = Factory(Mean)

    def extend(self, parts: Sequence[float], wholes: Sequence[float]) -> None:
        self._part.extend(parts)
        self._whole.extend(wholes)
        self._rest.extend([*map(sub, wholes, parts)])

    def estimate(self) -> Estimate:
        part, whole = self._part, self._whole
        if not whole.value:
            return Estimate(0.0, None)
        ratio = part.value / whole.value
        covariance = (part.variance + whole.variance - self._rest.variance) / 2
        variance = part.variance - 2 * ratio * covariance + ratio * ratio * whole.variance
        found = _around(ratio, variance / whole.value**2, part.count).interval
        return Estimate(ratio, found and (max(0.0, found[0]), min(1.0, found[1])))
