"""The problem that the linear and kernel families share, and its dual bound.

    minimise  Σᵢ φᵢ(f(xᵢ)) + tau·‖f‖²  over  ‖f‖ ≤ radius,    φᵢ(u) = pᵢ ℓ(u) + nᵢ ℓ(−u),

where pᵢ and nᵢ are the shares of the sample at xᵢ with label +1 and −1. Any lines below the φᵢ,
φᵢ(u) ≥ aᵢ − vᵢu, give a lower bound on the optimum:

    Σ aᵢ − max {N·r − tau·r²: 0 ≤ r ≤ radius},    N = sup {Σ vᵢ f(xᵢ): ‖f‖ ≤ 1}.

For a smooth loss the lines are its tangents. For a piecewise linear one the solver finds them.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from bayesgap._types import Array

#: Solvers aim at this relative gap, which leaves room for the rounding of what follows them.
AIM = 1e-10


@dataclass(frozen=True)
class Ball:
    """The constraint ‖f‖ ≤ radius, and the penalty tau·‖f‖²."""

    radius: float
    tau: float = 0.0

    def conjugate(self, norm: float) -> float:
        """max {norm·r − tau·r²: 0 ≤ r ≤ radius}."""
        r = norm / (2 * self.tau) if norm < 2 * self.tau * self.radius else self.radius
        return (norm - self.tau * r) * r


class Fit(NamedTuple):
    """Coefficients with their objective, and the lines behind a lower bound on the optimum."""

    coef: Array
    objective: float
    v: Array
    height: float  # Σ aᵢ
    iterations: int
    unique: bool = True  # False if other functions may share the optimum

    def gap(self, ball: Ball, norm: float) -> float:
        """The objective less the lower bound, given N. No loss is negative, so 0 is one too."""
        lower = self.height - ball.conjugate(norm)
        return max(self.objective - lower, 0.0) if 0 < lower < math.inf else self.objective
