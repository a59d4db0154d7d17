"""A vote of stumps under a smooth convex loss: Newton's method with column generation.

Let P(c) = Σ wᵢ ℓ(yᵢ (Ac)ᵢ), with gradient g over all the stumps. By convexity no vote in the ball
is better than P(c) by more than the Frank–Wolfe gap g·c + radius ‖g‖∞, nor by more than P(c).

Each iteration takes the stumps in use and the peaks of |g| above the ball's multiplier, minimises
the quadratic model of P over the ball on those, and searches the segment that leads there. Once
the support is found, convergence is quadratic.

The stumps of a minimiser can be linearly dependent on the sample. Then many votes have its scores,
and the one returned has the least Σc², which spreads the weight as evenly as they allow.
"""

import numpy as np

from bayesgap._types import Array
from bayesgap.solvers.certificate import Solution, tolerance
from bayesgap.solvers.l1_quadratic import minimise_quadratic
from bayesgap.solvers.risks import Derivatives
from bayesgap.solvers.stump_matrix import MAX_TIED, MAX_WORKING, StumpMatrix

_MAX_ITERATIONS = 500
_PATIENCE = 8  # iterations without progress
_NEW = 40  # stumps added at a time, or as many as are in use if that is more


def newton_vote(
    A: StumpMatrix, y: Array, w: Array, derivatives: Derivatives, radius: float
) -> Solution:
    """Minimise P over ‖c‖₁ ≤ radius. The weights w sum to 1."""
    signed = w * y
    columns, c, z = np.zeros(1, dtype=np.int64), np.zeros(1), np.zeros(len(y))
    value, slope, curvature = derivatives(z)
    objective, multiplier, damping = float(w @ value), 0.0, 0.0
    least_objective = least_gap = np.inf
    stalled = 0
    for iteration in range(_MAX_ITERATIONS + 1):
        g = A.correlations(signed * slope)
        size = np.abs(g)
        gap = min(float(g[columns] @ c + radius * size.max()), objective)
        stalled = 0 if gap < least_gap or objective < least_objective else stalled + 1
        least_objective, least_gap = min(least_objective, objective), min(least_gap, gap)
        if gap <= tolerance(objective) / 10 or stalled > _PATIENCE or iteration == _MAX_ITERATIONS:
            break

        used = (c != 0) | (columns == 0)
        columns, c = columns[used], c[used]
        if len(c) == MAX_WORKING:
            break
        wider = A.widen(columns, size, 0.98 * multiplier, max(_NEW, len(c)))
        columns, c = wider, A.padded(c, columns)[wider]
        working = A.select(columns)
        # After a step that overshot, damping stands in for curvature where the loss has none.
        H = working.gram(w * np.maximum(curvature, damping * np.abs(slope).max()))
        ridge = 1e-3 * gap / radius**2 + 1e-13 * H[0, 0]
        slack = tolerance(objective) / (100 * radius)
        target, multiplier = minimise_quadratic(H, ridge, g[columns], c, radius, slack)
        target *= radius / max(np.abs(target).sum(), radius)

        promised, step = float(g[columns] @ (target - c)), 1.0
        while True:
            trial = target if step == 1 else c + step * (target - c)
            z = y * working.scores(trial)
            value, slope, curvature = derivatives(z)
            reached = float(w @ value)
            if reached <= objective * (1 + 1e-14) + 1e-4 * step * promised or step < 1e-12:
                break
            step /= 3
        damping = damping / 4 if step == 1 else max(damping * 4, 1e-2)
        c, objective = trial, reached

        # On a separable sample Newton's method gains only one unit of margin a step.
        if z.min() > 0 and (stretch := radius / np.abs(c).sum()) > 1.01:
            stretched = derivatives(stretch * z)
            if w @ stretched[0] < objective:
                value, slope, curvature = stretched
                c, objective = stretch * c, float(w @ value)

    solution = Solution(A.padded(c, columns), objective, max(gap, 0.0), iteration)
    return _spread(A, y, w, derivatives, radius, solution, size)


def _spread(
    A: StumpMatrix,
    y: Array,
    w: Array,
    derivatives: Derivatives,
    radius: float,
    found: Solution,
    size: Array,
) -> Solution:
    """The vote of least Σc² with the same scores on the sample, by the method of multipliers.

    Only a stump whose |g| is the greatest can have weight in a minimiser.
    """
    tied = size >= size.max() - 100 * tolerance(found.objective) / radius
    tied[0] = True
    columns = A.distinct(tied | (found.coef != 0))
    if len(columns) > MAX_TIED:
        tied[1:] = False
        columns = A.distinct(tied | (found.coef != 0))
    working, start = A.select(columns), found.coef[columns]
    G = working.gram(np.ones(len(y)))
    ridge = 1e-7 * len(y)
    try:
        if np.linalg.cholesky(G).diagonal().min() ** 2 > 1e-3:
            return found
    except np.linalg.LinAlgError:
        pass
    c, pull = start, np.zeros(len(start))
    for _ in range(12):
        gradient = G @ (c - start) + pull + ridge * c
        c = minimise_quadratic(G, ridge, gradient, c, radius, 1e-7 * ridge * np.abs(c).max())[0]
        pull += G @ (c - start)
        if np.abs(working.scores(c - start)).max() <= 1e-13 * radius:
            break
    c *= radius / max(np.abs(c).sum(), radius)
    objective = float(w @ derivatives(y * working.scores(c))[0])
    gap = max(objective - (found.objective - found.gap), 0.0)
    spread = Solution(A.padded(c, columns), objective, gap, found.iterations)
    return spread if spread.certified else found
