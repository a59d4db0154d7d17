"""How the gain H⁻ − H vanishes as t → 0: like (t/c)^s.

The gain is a small difference of two risks, so doubles lose it to rounding just where the sharp
constant is decided. A convex formula is therefore minimised in many digits at a tiny t. For any
other loss the limit is extrapolated from the t at which doubles still hold seven digits or more.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np

from bayesgap._types import Array
from bayesgap.losses.expression import wide_context


@dataclass(frozen=True)
class PowerLaw:
    """t / gain(t)^(1/s) tends to c, which is known to about the relative error `error`."""

    s: float
    c: float
    error: float


def in_many_digits(loss: Callable[[Decimal], Decimal], kinks: tuple[float, ...]) -> PowerLaw | None:
    """The law of a convex calibrated loss, or None if the two t that are tried show none."""
    larger, smaller = Decimal("1e-20"), Decimal("1e-24")
    for digits in (72, 288):
        with localcontext(wide_context(digits)):
            gain = _gain(loss, kinks, smaller)
            if not gain > loss(Decimal(0)).scaleb(18 - digits):
                continue
            growth = _gain(loss, kinks, larger) / gain
            s = _nearest_fraction(math.log10(growth) / 4, 1000, 1e-8) if growth > 1 else 0
            if s >= 1:
                return PowerLaw(s, float(smaller / gain ** (1 / Decimal(s))), 1e-8)
    return None


def _gain(loss: Callable[[Decimal], Decimal], kinks: tuple[float, ...], t: Decimal) -> Decimal:
    """ℓ(0) − H at η = (1 + t)/2, by golden section on a logarithmic scale."""

    def risk(u: Decimal) -> Decimal:
        value = ((1 + t) * loss(u) + (1 - t) * loss(-u)) / 2
        return Decimal("Infinity") if value.is_nan() else value

    def at(exponent: float) -> Decimal:
        return risk(Decimal(repr(10.0**exponent)))

    exponent, least = 16.0, at(16.0)
    while exponent > -280 and (lower := at(exponent - 4)) <= least:
        exponent, least = exponent - 4, lower
    low, high = exponent - 4, exponent + 4
    while high - low > 1e-7:
        upward = high - exponent > exponent - low
        trial = exponent + 0.381966 * ((high if upward else low) - exponent)
        if (value := at(trial)) < least:
            low, high = (exponent, high) if upward else (low, exponent)
            exponent, least = trial, value
        else:
            low, high = (low, trial) if upward else (trial, high)
    # A kink is known only to a double's precision, so its steep side is kept clear of.
    at_kinks = [risk(Decimal(repr(abs(k))) * (1 - Decimal(e))) for k in kinks for e in (0, 1e-14)]
    return loss(Decimal(0)) - min([least, *at_kinks])


def extrapolated(t: Array, gain: Array, scale: float) -> PowerLaw | None:
    """The law that the gains at t = 1, ½, ¼, … point to, or None if they settle on none."""
    gain = gain[: np.argmin(np.append(gain, 0) > 1e-9 * scale)]
    if len(gain) < 5:
        return None
    exponents = np.log2(gain[:-1] / gain[1:])
    s, before = _limit(exponents, 1e-5), _limit(exponents[:-1], 1e-5)
    if abs(s - before) > 0.02 or s < 0.99:
        return None
    s = max(1.0, _nearest_fraction(s, 12, 2e-3))
    ratios = (t[: len(gain)] / gain ** (1 / s))[: max(4, np.sum(gain > 3e-8 * scale))]
    c, before = (_limit(r, 1e-7 * ratios[-1]) for r in (ratios, ratios[:-1]))
    return PowerLaw(s, c, max(1e-7, abs(c / before - 1)))


def _limit(sequence: Array, noise: float) -> float:
    """Aitken's extrapolation, where the last steps shrink steadily and are more than noise."""
    earlier, last = np.diff(sequence[-3:])
    if abs(last) <= noise or not 0 < last * earlier < 0.9 * earlier**2:
        return float(sequence[-1])
    return float(sequence[-1] + last**2 / (earlier - last))


def _nearest_fraction(x: float, denominator: int, within: float) -> float:
    fraction = float(Fraction(x).limit_denominator(denominator))
    return fraction if abs(fraction - x) <= within else x
