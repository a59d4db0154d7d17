"""What a loss's values show of it: convexity, smoothness, linear pieces and its bounds."""

from functools import cached_property

import numpy as np

from bayesgap._types import Array
from bayesgap.errors import InputError
from bayesgap.losses.curve import FAR, Curve, interior_points, margins, peak

ROUNDING = 1e-13


class Shape:
    """Findings about a curve, each derived on first use from its values on `grid`."""

    def __init__(self, name: str, curve: Curve) -> None:
        self.curve = curve
        self.scale = _scale(curve)
        self.grid = margins(curve.kinks, _reach(curve, self.scale))
        self.values = curve.value(self.grid)
        # A formula may subtract two terms of size |z|.
        self._noise = ROUNDING * (np.abs(self.values) + self.scale * (1 + np.abs(self.grid)))
        # How far apart two slopes may be and still count as one.
        self.tolerance = 1e-11 if curve.precise else 1e-6
        self._sides = np.array([curve.sides(kink) for kink in curve.kinks]).reshape(-1, 2, 2)
        self._require_a_loss(name)

    def _require_a_loss(self, name: str) -> None:
        z, values = self.grid, self.values
        infinite = np.isinf(values) & ((np.abs(z) <= 1) | (values < 0))
        for fault, words, fix in (
            (
                np.isnan(values),
                "undefined, or overflows,",
                "Say what it is there with a conditional.",
            ),
            (values < -self._noise, "negative", "Add a constant, or clip it with max(0, ...)."),
            (infinite, "infinite", "Say what it is there with a conditional, or rescale z."),
        ):
            if fault.any():
                where = z[fault][np.argmin(np.abs(np.abs(z[fault]) - 1) + (z[fault] % 1 > 0))]
                raise InputError(
                    f"the loss {name!r} is {words} at z = {where:g}, and a loss must be a "
                    f"non-negative number at every margin. {fix}"
                )

    @cached_property
    @np.errstate(all="ignore")
    def above_chord(self) -> float | None:
        """A margin at which the loss lies above one of its chords, if there is any."""
        for stride in (256, 16, 1):
            z, value, noise = self.grid, self.values, self._noise
            low, mid, high = slice(-2 * stride), slice(stride, -stride), slice(2 * stride, None)
            width = z[high] - z[low]
            chord = value[low] * ((z[high] - z[mid]) / width)
            chord += value[high] * ((z[mid] - z[low]) / width)
            above = (value[mid] > chord + noise[mid]) & np.isfinite(value[mid])
            if above.any():
                return float(z[mid][above][np.argmax((value[mid] - chord)[above])])
        return None

    @cached_property
    def continuous(self) -> bool:
        return self._joined(0)

    @cached_property
    def smooth(self) -> bool:
        return self.continuous and self._joined(1)

    def _joined(self, order: int) -> bool:
        left, right = self._sides[:, :, order].T
        return np.allclose(left, right, rtol=self.tolerance, atol=self.tolerance * self.scale)

    @cached_property
    @np.errstate(all="ignore")
    def pieces(self) -> tuple[Array, Array] | None:
        """Increasing slopes, and intercepts, of the lines whose maximum is the loss."""
        z, other = (interior_points(self.curve.kinks, share) for share in (0.25, 0.75))
        value, slopes, _ = self.curve.derivatives(z)
        if not self.curve.precise:
            slopes = (self.curve.value(other) - value) / (other - z)
        intercepts = value - slopes * z
        highest = (np.outer(self.grid, slopes) + intercepts).max(axis=1)
        if not (np.isfinite(self.values) & (np.abs(highest - self.values) <= self._noise)).all():
            return None
        new = np.append(True, np.diff(slopes) > ROUNDING * np.abs(slopes).max())
        slopes, intercepts = slopes[new] + 0.0, intercepts[new] + 0.0
        slopes.flags.writeable = intercepts.flags.writeable = False
        return slopes, intercepts

    @cached_property
    def below_zero_one(self) -> float | None:
        """The margin nearest 0 at which a mistake or a tie costs under 1, if there is any."""
        below = self.grid[(self.grid <= 0) & (self.values < 1 - ROUNDING)]
        return float(below[-1]) if below.size else None

    @np.errstate(all="ignore")
    def largest(self, order: int, b: float) -> float:
        """The supremum over [−b, b] of ℓ (order 0) or of |ℓ′| (order 1)."""

        def size(z: Array) -> Array:
            return np.abs(self.curve.derivatives(z)[order])

        if order == 1 and not self.continuous:
            return np.inf
        if b == np.inf:
            b = float(self.grid[-1])
            last, before = (np.max(size(np.array([-x, x]))) for x in (b, b / 2))
            if not last <= before * (1 + 1e-6) + ROUNDING * self.scale:
                return np.inf
        # The slope at b itself is the one on its right, outside the interval.
        ends = np.array([-b, np.nextafter(b, 0) if order else b])
        if self.above_chord is None:
            return float(size(ends).max())
        return peak(size, np.concatenate([ends[:1], self.grid[np.abs(self.grid) < b], ends[1:]]))[1]


def _scale(curve: Curve) -> float:
    """A typical size of the loss, against which rounding is judged."""
    sizes = curve.value(np.array([0.0, -1.0, 1.0]))
    return next((float(size) for size in sizes if 0 < size < np.inf), 1.0)


def _reach(curve: Curve, scale: float) -> float:
    """Where a bounded loss has levelled off on both sides. Further out is only rounding."""
    z = 2.0 ** np.arange(6, 51)
    z = z[z > 2 * max(map(abs, curve.kinks), default=0)]
    change = np.abs(np.diff(curve.value(np.stack([-z, z])))).max(axis=0)
    level = z[1:][change <= 1e-12 * scale]
    return float(level[0]) if level.size else FAR
