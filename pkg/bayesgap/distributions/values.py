"""What a distribution hands out: samples to fit on, and nodes to integrate over."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bayesgap._types import Array, Estimate
from bayesgap.distributions.arguments import check_entries
from bayesgap.losses import Loss


@dataclass(frozen=True, eq=False)
class Sample:
    """Labelled rows, each with the number of times it was drawn."""

    X: Array
    y: Array
    counts: Array

    @property
    def n(self) -> int:
        return int(self.counts.sum())

    def rows(self) -> tuple[Array, Array]:
        """One row for each draw. Repeats of a row are adjacent."""
        if self.n == len(self.y):
            return self.X, self.y
        check_entries(self.n, self.X.shape[1])
        repeats = self.counts.astype(np.int64)
        return np.repeat(self.X, repeats, axis=0), np.repeat(self.y, repeats)


@dataclass(frozen=True, eq=False)
class Nodes:
    """Points at which η is known, in `sets` consecutive independent sets of equal size.

    The weights sum to 1 in each set. A single set is the whole of a finite distribution.
    """

    X: Array
    eta: Array
    weights: Array
    sets: int
    _minimal_risks: dict[Loss, Array] = field(default_factory=dict, init=False, repr=False)

    def mean(self, values: Array) -> Estimate:
        """E[values], with the standard error that the spread of the sets gives."""
        means = (self.weights * values).reshape(self.sets, -1).sum(axis=1)
        return Estimate(float(means[0])) if self.sets == 1 else mean_of(means)

    def minimal_risks(self, loss: Loss) -> Array:
        """H(η) at each node, computed once for all the classifiers measured on these nodes."""
        if loss not in self._minimal_risks:
            self._minimal_risks[loss] = loss.minimal_risk(self.eta)
        return self._minimal_risks[loss]

    def __reduce__(self) -> tuple[Any, ...]:
        return Nodes, (self.X, self.eta, self.weights, self.sets)


def mean_of(values: Array) -> Estimate:
    """The mean of independent unbiased estimates, and its standard error."""
    mean = float(values.mean())
    if not np.isfinite(mean):
        return Estimate(mean, np.inf)
    # hypot does not overflow on the squares of an exponential loss.
    spread = float(np.hypot.reduce(values - mean))
    return Estimate(mean, spread / (len(values) * (len(values) - 1)) ** 0.5)
