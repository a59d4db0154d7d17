"""The components of a Gaussian mixture, and its reduction to the coordinates that η depends on.

An invertible affine map of X changes neither L* nor A*. If it can make every covariance a multiple
of the identity, η depends only on the position in the span of the means and, where the multiples
differ, on the distance from that span. With at most two such coordinates, quadrature gives L* and
A* in any dimension.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgap._types import Array, Estimate
from bayesgap.distributions.quadrature import double_integral, integral

_STEPS = np.array([-8.0, -3.0, 3.0, 8.0])  # a component's panels, in standard deviations
_MAX_COMPONENTS_IN_THE_PLANE = 12  # the work grows like the cube of their number


@dataclass(frozen=True, eq=False)
class Components:
    """Component k has probability weights[k], label labels[k], and X = means[k] + roots[k] Z."""

    weights: Array
    labels: Array
    means: Array
    roots: Array

    def place(self, u: Array, Z: Array) -> Array:
        """X, from a uniform u that picks each row's component and standard normal rows Z."""
        chosen = np.searchsorted(np.cumsum(self.weights)[:-1], u, side="right")
        X = np.empty_like(Z)
        for k, (mean, root) in enumerate(zip(self.means, self.roots, strict=True)):
            rows = np.flatnonzero(chosen == k)
            X[rows] = mean + Z[rows] @ root.T
        return X

    def log_densities(self, X: Array) -> Array:
        """ln(weight · density), with a row for each component and a column for each point."""
        logs = np.empty((len(self.weights), len(X)))
        for k, (mean, inverse) in enumerate(zip(self.means, self.inverses, strict=True)):
            Z = inverse @ (X - mean).T
            logs[k] = self._log_peaks[k] - np.einsum("ij,ij->j", Z, Z) / 2
        return logs

    def class_densities(self, logs: Array) -> tuple[Array, Array, Array]:
        """Each class's density in a unit that keeps it from underflowing, and ln of that unit."""
        log_unit = logs.max(axis=0)
        densities = np.exp(logs - log_unit)
        return (self.labels > 0) @ densities, (self.labels < 0) @ densities, log_unit

    def scores(self, w: Array, b: float) -> tuple[Array, Array]:
        """The mean and standard deviation of w·X + b in each component."""
        return self.means @ w + b, np.hypot.reduce(np.abs(w @ self.roots), axis=1)

    @cached_property
    def inverses(self) -> Array:
        return np.linalg.inv(self.roots)

    @cached_property
    def whitened_means(self) -> Array:
        """The means, in coordinates where the first component is standard normal."""
        return (self.means - self.means[0]) @ self.inverses[0].T

    @cached_property
    def axes(self) -> Array:
        """Orthonormal columns, of which the first few span the whitened means."""
        return np.linalg.svd(self.whitened_means)[2].T

    @cached_property
    def _log_peaks(self) -> Array:
        scales = np.diagonal(self.roots, axis1=1, axis2=2) * math.sqrt(2 * math.pi)
        return np.log(self.weights) - np.log(scales).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Reduction:
    """A mixture on a line or in the plane that has the same law of η as the original.

    If `folded` is positive, the last coordinate is the length of that many, all with mean 0.
    """

    parts: Components
    folded: int = 0

    def mean_over_noise(self, g: Callable[[Array], Array]) -> Estimate:
        def integrand(*coordinates: Array) -> Array:
            points = np.stack(np.broadcast_arrays(*coordinates), axis=-1)
            logs = self._log_densities(points.reshape(-1, len(coordinates)))
            positive, negative, log_unit = self.parts.class_densities(logs)
            total = positive + negative
            values = g(np.minimum(positive, negative) / total) * total * np.exp(log_unit)
            return values.reshape(points.shape[:-1])

        if self.parts.means.shape[1] == 1:
            return integral(integrand, self._last_edges(self.parts.means.T)[0])
        means, roots = self.parts.means, self.parts.roots

        def given_first(x: Array) -> Array:
            slopes = roots[:, 1, 0] / roots[:, 0, 0]
            return self._last_edges(means[:, 1] + slopes * (x[:, None] - means[:, 0]))

        first_edges = (means[:, :1] + roots[:, 0, :1] * _STEPS).ravel()
        return double_integral(integrand, first_edges, given_first)

    def _log_densities(self, X: Array) -> Array:
        logs, m = self.parts.log_densities(X), self.folded
        if m == 0:
            return logs
        # The χ density with m degrees of freedom, over the normal density that `logs` holds.
        lengths = np.maximum(X[:, -1] / self.parts.roots[:, -1, -1:], 1e-300)
        constant = math.log(2 * math.pi) / 2 - (m / 2 - 1) * math.log(2) - math.lgamma(m / 2)
        return logs + (m - 1) * np.log(lengths) + constant

    def _last_edges(self, means: Array) -> Array:
        """Panels for the last coordinate, for each row of the components' conditional means."""
        steps = np.maximum(math.sqrt(self.folded) + _STEPS, 0) if self.folded else _STEPS
        return (means[:, :, None] + self.parts.roots[:, -1, -1:] * steps).reshape(len(means), -1)


def reduction(parts: Components) -> Reduction | None:
    """The mixture in at most two coordinates, if it can be put so."""
    count, dimension = parts.means.shape
    means, roots = parts.whitened_means, parts.inverses[0] @ parts.roots
    scales, folded = roots[:, 0, 0], 0
    if np.allclose(roots / scales[:, None, None], np.eye(dimension), rtol=0, atol=1e-13):
        rank = max(1, int(np.linalg.matrix_rank(means, rtol=1e-13)))
        means = means @ parts.axes[:, :rank]
        if np.ptp(scales) > 1e-13 and rank < dimension:
            folded, means = dimension - rank, np.column_stack([means, np.zeros(count)])
        roots = scales[:, None, None] * np.eye(means.shape[1])
    if means.shape[1] > (2 if count <= _MAX_COMPONENTS_IN_THE_PLANE else 1):
        return None
    return Reduction(Components(parts.weights, parts.labels, means, roots), folded)
