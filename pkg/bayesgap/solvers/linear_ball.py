import numpy as np

from bayesgap.solvers.certificate import Solution
from bayesgap.solvers.dense import columns
from bayesgap.solvers.newton import newton
from bayesgap.solvers.problem import Shares, SmoothRisk, hinges
from bayesgap.solvers.rows import merge_rows
from bayesgap.solvers.working_set import solve_hinges


def solve_linear(X, y, weights, loss, ball, intercept):
    first, positive, negative = merge_rows(X, y, weights)
    F, shares = columns(X, first, intercept), Shares.of(positive, negative)
    if loss.pieces is None:
        fit = newton(F, SmoothRisk(shares, loss.derivatives), ball)
    else:
        fit = solve_hinges(F, hinges(shares, *loss.pieces), ball)
    gap = fit.gap(ball, float(np.linalg.norm(F @ fit.v)))
    return Solution(fit.coef, fit.objective, gap, fit.iterations)
