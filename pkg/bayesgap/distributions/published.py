"""Synthetic benchmarks from the literature. The two classes are equally likely in each."""

import math

import numpy as np

from bayesgap.distributions.gaussian import Gaussian
from bayesgap.distributions.mixture import GaussianMixture

_A = np.full(20, 2 / math.sqrt(20))


class Twonorm(Gaussian):
    """Breiman's twonorm: N(a, I) against N(−a, I), where a has 20 entries equal to 2/√20."""

    def __init__(self) -> None:
        super().__init__(dimension=20, distance=4.0)


class Threenorm(GaussianMixture):
    """Breiman's threenorm: both classes of twonorm against N((a₁, −a₂, a₃, …), I)."""

    def __init__(self) -> None:
        super().__init__(np.array([_A, -_A, _A * np.resize([1, -1], 20)]), [1, 1, -1], prior=0.5)


class Ringnorm(GaussianMixture):
    """Breiman's ringnorm as mlbench has it: N(0, 4I) against N(a, I), with 20 entries 1/√20."""

    def __init__(self) -> None:
        super().__init__(np.array([0 * _A, _A / 2]), [1, -1], [4.0, 1.0])


class RingnormDelve(GaussianMixture):
    """Ringnorm as DELVE describes it, with entries 2/√20."""

    def __init__(self) -> None:
        super().__init__(np.array([0 * _A, _A]), [1, -1], [4.0, 1.0])


class Ripley(GaussianMixture):
    """Ripley's mixture in the plane: two components for each class, with covariance 0.03 I."""

    def __init__(self) -> None:
        super().__init__([[-0.7, 0.3], [0.3, 0.3], [-0.3, 0.7], [0.4, 0.7]], [-1, -1, 1, 1], 0.03)
