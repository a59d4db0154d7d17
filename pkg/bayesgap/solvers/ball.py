"""Any convex loss over a ball in any space, and the choice among several minimisers.

The choice is the minimiser of least norm. It is unique, swapping the labels negates it, and it does
not depend on how the space is held. It is also the limit, as t → 0, of the minimiser with a further
penalty t·‖f‖², and for a piecewise linear loss that limit is reached at some t > 0. So t is lowered
until the penalised minimiser is within tolerance of the lower bound already proved.
"""

import numpy as np

from bayesgap._types import Array
from bayesgap.losses import Loss
from bayesgap.solvers.certificate import tolerance
from bayesgap.solvers.problem import Ball, Fit
from bayesgap.solvers.risks import Shares, SmoothRisk, hinges
from bayesgap.solvers.smoothing import minimise_rounded
from bayesgap.solvers.spaces import Space


def minimise(space: Space, shares: Shares, loss: Loss, ball: Ball) -> Fit:
    """The minimiser of least norm."""
    fit = _any_minimiser(space, shares, loss, ball)
    if fit.unique or ball.tau > 0:
        return fit
    square = space.square(fit.coef)
    if not 0 < square < (1 - 1e-6) * ball.radius * ball.radius:
        return fit
    spare = tolerance(fit.objective) - fit.gap(ball, space.dual_norm(fit.v))
    allowed = fit.objective + max(spare, 0) / 2
    at_zero = float(loss(0.0))
    if at_zero <= fit.objective * (1 + 1e-14):
        return fit._replace(coef=np.zeros_like(fit.coef), objective=at_zero)
    iterations, penalty, start = fit.iterations, max(fit.objective, 1e-2) / square, None
    for _ in range(7):
        penalty /= 100
        least = _any_minimiser(space, shares, loss, Ball(ball.radius, penalty), start)
        start, iterations = least.coef, iterations + least.iterations
        value = risk_of(space.scores(least.coef), shares, loss)
        if value <= allowed:
            return fit._replace(coef=least.coef, objective=value, iterations=iterations)
    return fit


def risk_of(scores: Array, shares: Shares, loss: Loss) -> float:
    """The mean loss of these scores."""
    return float(shares.weight @ loss(shares.margins(scores)))


def _any_minimiser(
    space: Space, shares: Shares, loss: Loss, ball: Ball, start: Array | None = None
) -> Fit:
    pieces = loss.pieces
    if pieces is not None and len(pieces[0]) > 1:
        return space.minimise(hinges(shares, *pieces), ball)
    if loss.smooth:
        return space.minimise(SmoothRisk(shares, loss.derivatives), ball, start)
    return minimise_rounded(space, shares, loss.derivatives, np.array(loss.kinks), ball)
