"""Risks of a score whose margin y f(x) is a mixture of normals.

That is the law of an affine score's margin under any mixture of Gaussians.
"""

import numpy as np
from scipy.special import ndtr

from bayesgap._types import Array, Estimate
from bayesgap.distributions.quadrature import BENDS, ROUNDING, integrals
from bayesgap.losses import Loss

REACH = 9.0  # a normal has mass 1e-19 beyond this many standard deviations
_EDGES = np.linspace(-REACH, REACH, 13)


def normal_density(t: Array) -> Array:
    return np.exp(-0.5 * t * t) * (2 * np.pi) ** -0.5


_WIDEST = 6.0  # the greatest deviation at which the grid still covers the peak of e^(−z)
_GRID = np.arange(-240, 145) / 16
# Weights for the whole grid, and for every second point.
_RULES = normal_density(_GRID)[:, None] * np.resize([[1, 2], [1, 0]], (len(_GRID), 2)) / 16


def error_rate(weights: Array, labels: Array, means: Array, deviations: Array) -> float:
    """L, for scores that are N(means, deviations²) in components with these labels."""
    if not deviations.all():
        return float(weights @ ((means >= 0) != (labels > 0)))
    return float(weights @ ndtr(-labels * means / deviations))


def mean_loss(loss: Loss, weights: Array, means: Array, deviations: Array) -> Estimate:
    """A, for margins that are N(means, deviations²), by the quickest rule that is accurate."""
    if not deviations.all():
        return Estimate(float(weights @ loss(means)))
    if loss.pieces is not None and loss.kinks:
        return Estimate(float(weights @ _piecewise_linear(loss, means, deviations)))
    if not loss.kinks and deviations.max() <= _WIDEST:
        # The trapezoid rule converges geometrically on an analytic integrand that dies away.
        with np.errstate(invalid="ignore"):
            fine, coarse = weights @ loss(means[:, None] + deviations[:, None] * _GRID) @ _RULES
            if (error := abs(fine - coarse)) <= 1e-13 * fine:
                return Estimate(float(fine), float(error + ROUNDING * fine))
    return _adaptive(loss, weights, means, deviations)


def _piecewise_linear(loss: Loss, means: Array, deviations: Array) -> Array:
    """ℓ is its last line plus a hinge (k − z)₊ at each kink k, and each has a closed form."""
    knots = np.array([min(loss.kinks) - 1, *sorted(loss.kinks), max(loss.kinks) + 1])
    values = loss(knots)
    slopes = (values[1:] - values[:-1]) / (knots[1:] - knots[:-1])
    room = knots[1:-1, None] - means
    with np.errstate(over="ignore"):
        t = room / deviations
        hinges = room * ndtr(t) + deviations * normal_density(t)
    return values[-1] + slopes[-1] * (means - knots[-1]) + (slopes[1:] - slopes[:-1]) @ hinges


def _adaptive(loss: Loss, weights: Array, means: Array, deviations: Array) -> Estimate:
    # e^(−z) moves the integrand's peak down by one deviation, in standard units. Past 38 the
    # density is 0 in floating point.
    lowest = -np.minimum(REACH + deviations, 38.0)[:, None]
    with np.errstate(over="ignore"):
        bends = (np.append(BENDS, loss.kinks) - means[:, None]) / deviations[:, None]
    edges = np.hstack([lowest, np.tile(_EDGES, (len(means), 1)), np.clip(bends, lowest, REACH)])
    edges.sort(axis=1)

    def integrand(t: Array, k: Array) -> Array:
        return loss(means[k] + deviations[k] * t) * normal_density(t)

    values, errors = integrals(integrand, edges, tolerance=1e-12)
    return Estimate(float(weights @ values), float(weights @ errors))
