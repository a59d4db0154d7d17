"""The least conditional risk, inf over u of (1 − p) ℓ(u) + p ℓ(−u), from the loss's definition.

For each u that risk is a line in p, so its infimum over a grid of u is read off the lower convex
hull of the points (ℓ(−u), ℓ(u)). Newton's method then finishes within one cell of the grid. No
convexity of the loss is assumed.
"""

import numpy as np

from bayesgap._types import Array
from bayesgap.losses.curve import Curve


def lower_hull(x: Array, y: Array) -> Array:
    """The indices of the corners of the lower convex hull, for strictly increasing x."""
    xs, ys = x.tolist(), y.tolist()
    corners: list[int] = [0]
    slopes: list[float] = []
    for i in range(1, len(xs)):
        while True:
            slope = (ys[i] - ys[corners[-1]]) / (xs[i] - xs[corners[-1]])
            if not slopes or slope > slopes[-1]:
                break
            corners.pop()
            slopes.pop()
        corners.append(i)
        slopes.append(slope)
    return np.array(corners)


def mixed(p: Array, right: Array, wrong: Array) -> Array:
    """(1 − p)·right + p·wrong, where a term of probability 0 counts for nothing."""
    return (1 - p) * right + np.where(p == 0, 0, p * wrong)


class LeastRisk:
    """Minimises over the span of `scores`, an increasing grid. The label −1 has chance p ≤ ½."""

    def __init__(self, curve: Curve, scores: Array) -> None:
        self._curve, self._scores = curve, scores
        right, self._right_slope, _ = curve.derivatives(scores)
        wrong, self._wrong_slope, _ = curve.derivatives(-scores)
        self._right, self._wrong = right, wrong = np.maximum(right, 0), np.maximum(wrong, 0)
        # Among equally good scores, the one nearest 0 comes first and is kept.
        order = np.lexsort((np.abs(scores), right, wrong))
        order = order[np.isfinite(right[order] + wrong[order])]
        record = np.minimum.accumulate(right[order])
        order = order[np.append(True, record[1:] < record[:-1])]
        self._corners = corners = order[lower_hull(wrong[order], right[order])]
        self._slopes = np.diff(right[corners]) / np.diff(wrong[corners])
        # Where the hull leaps between valleys, the grid may rank two close minima wrongly.
        valleys = np.abs(np.diff(corners)) > 1
        self._rivals = {-1: np.append(False, valleys), 1: np.append(valleys, False)}

    def __call__(self, p: Array) -> tuple[Array, Array]:
        """The least risk, and a score that has it, for a flat array of p."""
        corner = np.searchsorted(self._slopes, -p / (1 - p))
        corner[p == 0] = len(self._corners) - 1  # the last slopes may have underflowed to 0
        risk, score = self._near(self._corners[corner], p)
        for side, has_rival in self._rivals.items():
            rows = np.flatnonzero(has_rival[corner])
            if rows.size:
                other, there = self._near(self._corners[corner[rows] + side], p[rows])
                better = other < risk[rows] * (1 - 1e-15)
                risk[rows[better]], score[rows[better]] = other[better], there[better]
        return risk, score

    def _near(self, i: Array, p: Array) -> tuple[Array, Array]:
        """The minimum in the cell that lies downhill of the i-th score."""

        def slope_at(k: Array) -> Array:
            return mixed(p, self._right_slope[k], -self._wrong_slope[k])

        risk, score, here = mixed(p, self._right[i], self._wrong[i]), self._scores[i], slope_at(i)
        j = np.clip(np.where(here < 0, i + 1, i - 1), 0, len(self._scores) - 1)
        there, end = slope_at(j), self._scores[j]
        inside = (np.sign(here) == -np.sign(there)) & (np.abs(here * (end - score)) > 1e-15 * risk)
        rows = np.flatnonzero(inside)
        if rows.size:
            start, end = score[rows], end[rows]
            guess = start + (end - start) * np.nan_to_num(here / (here - there), nan=0.5)[rows]
            least, at = self._newton(p[rows], guess, np.minimum(start, end), np.maximum(start, end))
            better = least < risk[rows]
            risk[rows[better]], score[rows[better]] = least[better], at[better]
        return risk, score

    def _newton(self, p: Array, u: Array, low: Array, high: Array) -> tuple[Array, Array]:
        """Newton's steps, with bisection in place of any that would leave [low, high]."""
        least, at, rows = np.empty_like(p), np.empty_like(p), np.arange(len(p))
        for _ in range(60):
            value, slope, curvature = self._curve.derivatives(np.stack([u, -u]))
            risk, slope = mixed(p, *value), mixed(p, slope[0], -slope[1])
            low, high = np.where(slope < 0, u, low), np.where(slope < 0, high, u)
            step = -slope / mixed(p, *curvature)
            sound = (low <= u + step) & (u + step <= high)
            step = np.where(sound, step, 0)
            fall = -slope * step / 2
            least[rows], at[rows] = np.maximum(risk - fall, 0), u + step
            # A step that promises this little delivers it, to within a small part of itself.
            done = np.where(sound, fall, 1e5 * np.abs(slope) * (high - low)) <= 1e-11 * risk
            go = ~done & (high - low > 1e-15 * np.abs(u))
            if not go.any():
                break
            u = np.where(sound, u + step, (low + high) / 2)
            rows, p, u, low, high = rows[go], p[go], u[go], low[go], high[go]
        return least, at
