"""What a solver returns, and when that counts as the minimiser.

A solver reports P, the objective of the feasible function it returns, and a gap P − D, where D is
a lower bound on the optimum (by weak duality, or by exhausting the candidates). Both are computed
in double precision, so they hold up to rounding.
"""

from dataclasses import dataclass

from bayesgap._types import Array

RELATIVE_GAP = 1e-8
# Separable samples drive the objective to 0, where no relative gap can be reached.
ABSOLUTE_GAP = 1e-12


def tolerance(objective: float) -> float:
    """The largest gap that certifies a fit with this objective."""
    return max(RELATIVE_GAP * abs(objective), ABSOLUTE_GAP)


@dataclass(frozen=True)
class Solution:
    """A feasible point whose objective is at most `gap` above the optimum."""

    coef: Array
    objective: float
    gap: float
    iterations: int

    @property
    def certified(self) -> bool:
        """Whether the gap is within tolerance. A NaN or an infinite objective never is."""
        return bool(self.gap <= tolerance(self.objective) < float("inf"))
