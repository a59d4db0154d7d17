"""Linear scores in a ball: choose coordinates, minimise, and certify in the user's own features."""

import math

import numpy as np
from scipy.linalg import qr

from bayesgap._compiled import compiled
from bayesgap._types import Array
from bayesgap.losses import Loss
from bayesgap.solvers.ball import minimise, risk_of
from bayesgap.solvers.certificate import Solution
from bayesgap.solvers.dense import cholesky, columns, read_only, weighted_gram
from bayesgap.solvers.problem import Ball
from bayesgap.solvers.risks import Shares
from bayesgap.solvers.spaces import Features, Orthogonal


@np.errstate(all="ignore")
def solve_linear(
    X: Array, rows: Array, shares: Shares, loss: Loss, ball: Ball, *, intercept: bool
) -> Solution:
    """Minimise over the points X[rows]. `coef` is w, and then b if there is an intercept."""
    if not intercept and len(rows) <= X.shape[1]:
        owner, entry, scale = _disjoint_supports(read_only(X), rows)
        if scale.min() > 1e-100 and scale.max() < 1e100:
            axes = Orthogonal(scale)
            fit = minimise(axes, shares, loss, ball)
            gap = fit.gap(ball, axes.dual_norm(fit.v))
            return Solution((fit.coef / scale)[owner] * entry, fit.objective, gap, fit.iterations)

    space = Features(columns(X, rows, intercept))
    if _plainly_independent(space.F):
        fit = minimise(space, shares, loss, ball)
    else:
        basis = _span(space.F)
        fit = minimise(Features(basis.T @ space.F), shares, loss, ball)
        coef = basis @ fit.coef
        objective = risk_of(space.scores(coef), shares, loss) + ball.tau * space.square(coef)
        fit = fit._replace(coef=coef, objective=objective)
    return Solution(fit.coef, fit.objective, fit.gap(ball, space.dual_norm(fit.v)), fit.iterations)


@compiled
def _disjoint_supports(X: Array, rows: Array) -> tuple[Array, Array, Array]:
    """For each feature, the one point where it is not 0, and its value; and the points' norms.

    If two points share a feature, the last point's norm is left at 0.
    """
    owner, entry, scale = np.zeros(X.shape[1], np.int64), np.zeros(X.shape[1]), np.zeros(len(rows))
    for i in range(len(rows)):
        x, square = X[rows[i]], 0.0
        for j in range(len(x)):
            if x[j] != 0:
                if entry[j] != 0:
                    return owner, entry, scale
                owner[j], entry[j] = i, x[j]
                square += x[j] ** 2
        scale[i] = math.sqrt(square)
    return owner, entry, scale


def _plainly_independent(F: Array) -> bool:
    """Whether a few of the points show that no feature is near a combination of the others."""
    k, n = F.shape
    if k > n:
        return False
    part = np.ascontiguousarray(F[:, :: 1 + n // (64 + 8 * k)])
    H = weighted_gram(part, np.ones(part.shape[1]))
    left = cholesky(H, 0.0).diagonal() ** 2 / H.diagonal()
    return bool(left.min() > 1e-4 and left.max() < 2)


def _span(F: Array) -> Array:
    """An orthonormal basis, as columns, for the span of the points.

    The rank is judged with every feature scaled to 1. The basis comes from a pivoted QR with the
    largest features first, which keeps the small ones from being lost in the rounding of the large.
    """
    size = np.maximum(F.max(axis=1), -F.min(axis=1))
    used = np.argsort(-size, kind="stable")[: np.count_nonzero(size)]
    if not len(used):
        return np.zeros((len(F), 1))
    scaled = np.asfortranarray(F[used] / size[used, None])
    R, order = qr(scaled, overwrite_a=True, mode="r", pivoting=True, check_finite=False)
    spanning = order[: np.count_nonzero(np.abs(R.diagonal()) > 2e-14 * abs(R[0, 0]))]
    basis = np.zeros((len(F), len(spanning)))
    basis[used] = qr(F[:, spanning][used], mode="economic", pivoting=True, check_finite=False)[0]
    return basis
