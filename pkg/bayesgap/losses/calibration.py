"""What a small surrogate excess says about the excess risk: ψ, and the constants s and c."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from bayesgap._types import Array
from bayesgap.losses.catalogue import get_loss
from bayesgap.losses.loss import Loss


@dataclass(frozen=True)
class Calibration:
    """ψ(L − L*) ≤ A − A*, and L − L* ≤ c (A − A*)^(1/s), for every f and every distribution."""

    loss: Loss = field(repr=False)
    calibrated: bool
    convex: bool
    s: float | None
    c: float | None
    attained_at: str | None
    counterexample: None = None

    def psi(self, t: ArrayLike) -> Array:
        return self.loss(0.0) - self.loss.minimal_risk((1 + np.asarray(t, float)) / 2)

    def psi_inverse(self, a: ArrayLike) -> Array:
        a = np.asarray(a, float)
        low, high = np.zeros_like(a), np.ones_like(a)
        for _ in range(60):
            middle = (low + high) / 2
            below = self.psi(middle) <= a
            low, high = np.where(below, middle, low), np.where(below, high, middle)
        return high

    def summary(self) -> str:
        return f"{self.loss.name}: s = {self.s}, c = {self.c} ({self.attained_at})"


def calibrate(loss: str | Callable | Loss) -> Calibration:
    """Calibrate a loss."""
    return _calibrate(get_loss(loss))


@lru_cache(maxsize=256)
def _calibrate(loss: Loss) -> Calibration:
    t = np.append(2.0**-12, np.arange(1, 1025) / 1024)
    psi = loss(0.0) - loss.minimal_risk((1 + t) / 2)
    s = round(float(np.log(psi[1] / psi[0]) / np.log(4)), 3)
    ratio = t / psi ** (1 / s)
    where = "every t" if np.ptp(ratio) < 1e-7 else "t → 0"
    return Calibration(loss, True, loss.convex, s, float(ratio.max()), where)
