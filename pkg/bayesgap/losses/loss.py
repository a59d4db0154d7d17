"""A margin loss, and what the solvers and the bounds ask of it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from bayesgap._types import Array
from bayesgap.errors import InputError
from bayesgap.losses.closed_forms import ClosedForms


def sign(scores: ArrayLike) -> Array:
    """The predicted labels, as floats. A score of exactly 0 predicts +1."""
    return 2.0 * (np.asarray(scores) >= 0) - 1.0


@dataclass(frozen=True)
class Loss:
    """A non-negative function ℓ of the margin z = y f(x)."""

    name: str
    closed_forms: ClosedForms = field(repr=False)
    stated_c: float | None = None
    kinks: tuple[float, ...] = ()
    convex: bool = True
    dominates_zero_one: bool = True

    @property
    def smooth(self) -> bool:
        return not self.kinks

    @property
    def pieces(self) -> tuple[Array, Array] | None:
        return (np.array([-1.0, 0.0]), np.array([1.0, 0.0])) if self.kinks else None

    @np.errstate(all="ignore")
    def __call__(self, z: ArrayLike) -> Array:
        return self.closed_forms.value(np.asarray(z, float))

    @np.errstate(all="ignore")
    def derivatives(self, z: ArrayLike) -> tuple[Array, Array, Array]:
        return self.closed_forms.derivatives(np.asarray(z, float))

    def bound(self, b: float) -> float:
        return float(self(-b))

    def lipschitz(self, b: float) -> float:
        return float(-self.derivatives(-b)[1])

    @np.errstate(all="ignore")
    def conditional_risk(self, eta: ArrayLike, u: ArrayLike) -> Array:
        eta, u = np.asarray(eta, float), np.asarray(u, float)
        return np.where(eta > 0, eta * self(u), 0) + np.where(eta < 1, (1 - eta) * self(-u), 0)

    @np.errstate(all="ignore")
    def minimal_risk(self, eta: ArrayLike) -> Array:
        return self.closed_forms.minimal_risk(np.asarray(eta, float))

    @np.errstate(all="ignore")
    def minimiser(self, eta: ArrayLike) -> Array:
        return self.closed_forms.minimiser(np.asarray(eta, float))

    def require_fittable(self) -> None:
        if not self.convex:
            raise InputError(f"the loss {self.name!r} is not convex, so no fit can be certified.")
