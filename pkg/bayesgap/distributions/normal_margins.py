"""Risks of a score whose margin y f(x) is a mixture of normals.

That is the law of an affine score's margin under any mixture of Gaussians.
"""

import numpy as np
from scipy.special import ndtr

from bayesgap._types import Array, Estimate
from bayesgap.distributions.quadrature import BENDS, integrals
from bayesgap.losses import Loss

REACH = 9.0  # a normal has mass 1e-19 beyond this many standard deviations
_EDGES = np.linspace(-REACH, REACH, 13)


def normal_density(t: Array) -> Array:
    return np.exp(-0.5 * t * t) * (2 * np.pi) ** -0.5


def error_rate(weights: Array, labels: Array, means: Array, deviations: Array) -> float:
    """L, for scores that are N(means, deviations²) in components with these labels."""
    if not deviations.all():
        return float(weights @ ((means >= 0) != (labels > 0)))
    return float(weights @ ndtr(-labels * means / deviations))


def mean_loss(loss: Loss, weights: Array, means: Array, deviations: Array) -> Estimate:
    """A, for margins that are N(means, deviations²), by quadrature split at the loss's kinks."""
    if not deviations.all():
        return Estimate(float(weights @ loss(means)))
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
