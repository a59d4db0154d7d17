"""A piecewise linear risk, solved exactly on the few hinges that are near their kinks."""

import numpy as np

from bayesgap._types import Array
from bayesgap.solvers.interior import interior_point
from bayesgap.solvers.problem import AIM, Ball, Fit, Hinges


def solve_hinges(F: Array, risk: Hinges, ball: Ball) -> Fit:
    G = F.take(risk.point, axis=1) * (ball.radius * risk.sign)
    tau = ball.tau * ball.radius**2
    theta, a, steps = interior_point(
        G, risk.kink, risk.weight, np.zeros(len(F)), risk.floor, tau, AIM
    )
    theta *= ball.radius
    return Fit(theta, risk.value(theta @ F) + ball.tau * theta @ theta, *risk.lines(a), steps)
