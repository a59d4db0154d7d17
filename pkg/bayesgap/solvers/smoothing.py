"""A convex loss with both corners and curvature, minimised by rounding its corners less and less.

If ℓ′ jumps by J at a kink, then ℓ is a smooth convex function plus J·max(0, u), u = z − kink. On
|u| < δ that hinge is replaced by (u + δ)²/(4δ), whose slope is a = (u + δ)/(2δ). The line a·u lies
below the hinge, so each rounded problem gives a true lower bound for ℓ itself.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from bayesgap._types import Array
from bayesgap.solvers.problem import AIM, Ball, Fit
from bayesgap.solvers.risks import Derivatives, Shares, SmoothRisk
from bayesgap.solvers.spaces import Space

_BESIDE = 1e-12  # near enough to a kink for the slope there, far enough to be on a known side


def rounding(derivatives: Derivatives, kinks: Array) -> tuple[Callable[..., Any], float]:
    """The rounded loss, or its lines below ℓ, at any δ; and ΣJ/4, so it is at most ℓ + δ ΣJ/4."""
    beside = _BESIDE * np.maximum(np.abs(kinks), 1)
    jumps = np.maximum(derivatives(kinks + beside)[1] - derivatives(kinks - beside)[1], 0)

    def rounded(z: Array, width: float, below: bool) -> tuple[Array, Array, Array]:
        for kink, step in zip(kinks, beside, strict=True):
            z = np.where(np.abs(z - kink) < step / 100, kink + step / 100, z)
        value, slope, curvature = derivatives(z)
        for kink, jump in zip(kinks, jumps, strict=True):
            u = np.clip(z - kink, -width, width)
            a = (u + width) / (2 * width)
            value = value + jump * ((a * u if below else a * a * width) - np.maximum(u, 0))
            slope = slope + jump * (a - (u > 0))
            curvature = curvature + jump / (2 * width) * (np.abs(u) < width)
        return value, slope, curvature

    return rounded, float(jumps.sum()) / 4


def minimise_rounded(
    space: Space, shares: Shares, derivatives: Derivatives, kinks: Array, ball: Ball
) -> Fit:
    """The fit with the least gap, as δ falls from 1 to 1e-10."""
    rounded, _ = rounding(derivatives, kinks)
    fits: list[tuple[float, Fit]] = []
    start, iterations = None, 0
    for width in 10.0 ** -np.arange(11):
        risk = SmoothRisk(shares, partial(rounded, width=width, below=False))
        fit = space.minimise(risk, ball, start)
        start, iterations, f = fit.coef, iterations + fit.iterations, space.scores(fit.coef)
        lines, v, _ = SmoothRisk(shares, partial(rounded, width=width, below=True)).at(f)
        objective = SmoothRisk(shares, derivatives).at(f)[0] + ball.tau * space.square(start)
        fit = Fit(start, objective, v, lines + float(v @ f), iterations, fit.unique)
        fits.append((fit.gap(ball, space.dual_norm(v)), fit))
        stalled = len(fits) > 3 and fits[-1][0] > fits[-2][0] > fits[-3][0] / 2
        if stalled or fits[-1][0] <= 10 * AIM * objective:
            break
    return min(fits, key=lambda entry: entry[0])[1]
