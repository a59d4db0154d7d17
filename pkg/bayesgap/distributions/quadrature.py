"""Adaptive Clenshaw–Curtis quadrature of many integrals at once.

Each panel gets a rule and the rule on every second of its points; their difference is the panel's
error, and a panel whose error is too large is halved. The points include the panel's ends, so a
kink cannot hide outside them. scipy's adaptive rules call the integrand point by point or refine
all of a batch together, and either is too slow for an integral taken in every replicate.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from bayesgap._types import Array, Estimate

ROUNDING = 4 * float(np.finfo(float).eps)
# A loss bends near the margin 0, which a steep score squeezes into a small part of one panel.
BENDS = np.array([-32.0, -16, -8, -4, -2, 0, 2, 4, 8, 16, 32])
_MAX_HALVINGS = 48
_MAX_PANELS = 2000  # for each integral; only an integrand that is rough everywhere gets there


def integrals(
    f: Callable[[Array, Array], Array], edges: Array, *, tolerance: float = 1e-13, order: int = 32
) -> tuple[Array, Array]:
    """The values and errors of ∫ f(x, i) dx from edges[i, 0] to edges[i, -1], for each row i.

    Rows of `edges` are sorted, and give the first panels. `f` receives a row of points for each
    panel, and a column with each panel's i. `tolerance` is for one panel, and is relative where
    the integral is over 1.
    """
    points, weights = _rules(order)
    count = len(edges)
    which, first = np.nonzero(edges[:, 1:] > edges[:, :-1])
    left = edges[which, first]
    width = edges[which, first + 1] - left
    values, errors = np.zeros(count), np.zeros(count)
    for halvings in range(_MAX_HALVINGS + 1):
        heights = f(left[:, None] + width[:, None] * points, which[:, None])
        with np.errstate(invalid="ignore"):
            fine, coarse = width * (heights @ weights).T
            error = np.abs(fine - coarse)
        if halvings == 0:
            allowed = tolerance * np.maximum(1, np.bincount(which, np.abs(fine), count))
        again = error > allowed[which]
        if halvings == _MAX_HALVINGS or len(which) > _MAX_PANELS * count:
            again[:] = False
        done = ~again
        values += np.bincount(which[done], fine[done], count)
        errors += np.bincount(which[done], error[done], count)
        if done.all():
            break
        which, left, width = which[again], left[again], width[again] / 2
        which, left, width = np.tile(which, 2), np.append(left, left + width), np.tile(width, 2)
    return values, np.where(np.isfinite(values), errors + ROUNDING * np.abs(values), np.inf)


def integral(f: Callable[[Array], Array], edges: Array) -> Estimate:
    """∫ f from the least of `edges` to the greatest, split at the others."""
    values, errors = integrals(lambda x, _: f(x), np.sort(edges)[None])
    return Estimate(float(values[0]), float(errors[0]))


def double_integral(
    f: Callable[[Array, Array], Array], edges: Array, inner_edges: Callable[[Array], Array]
) -> Estimate:
    """∫∫ f(x, y) dy dx. x runs over `edges`, and y over the row of `inner_edges` for that x."""
    mean_inner_error = 0.0

    def inner(x: Array) -> tuple[Array, Array]:
        panels = np.sort(inner_edges(x), axis=1)
        return integrals(lambda y, i: f(x[i], y), panels, tolerance=1e-13 / span)

    def outer(x: Array, _: Array) -> Array:
        nonlocal mean_inner_error
        pieces = [inner(x[i : i + 8].ravel()) for i in range(0, len(x), 8)]  # to bound the memory
        values, errors = np.hstack(pieces)
        mean_inner_error = max(mean_inner_error, float(errors.mean()))
        return values.reshape(x.shape)

    span = float(np.ptp(edges))
    values, errors = integrals(outer, np.sort(edges)[None], tolerance=1e-11)
    return Estimate(float(values[0]), float(errors[0]) + span * mean_inner_error)


@cache
def _rules(order: int) -> tuple[Array, Array]:
    """Points on [0, 1], and two columns of weights: for all of them, and for every second."""
    angles = np.linspace(0, np.pi, order + 1)
    weights = np.zeros((order + 1, 2))
    for column, step in enumerate((1, 2)):
        # The weights integrate the Chebyshev polynomials T_k(cos a) = cos(k a) exactly.
        k = np.arange(order // step + 1)
        moments = np.zeros(len(k))
        moments[::2] = 1 / (1 - k[::2] ** 2)
        weights[::step, column] = np.linalg.solve(np.cos(np.outer(k, angles[::step])), moments)
    return (1 - np.cos(angles)) / 2, weights
