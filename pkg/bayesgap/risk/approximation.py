"""How far the best function in a class is from the Bayes rule.

The best function solves the same problem as a fit, on the distribution itself: each point appears
with both labels, weighted by η and 1 − η.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bayesgap._types import Array
from bayesgap.distributions import Distribution, Nodes
from bayesgap.distributions.arguments import Seed, generator
from bayesgap.errors import InputError
from bayesgap.risk.excess import excess_risks

if TYPE_CHECKING:
    from bayesgap.classifiers.base import Family


@dataclass(frozen=True)
class Approximation:
    """inf A − A* over a class with a surrogate loss, or inf L − L* over a 0–1 class.

    Unless `exact`, the value is that of one function in the class, and so an upper bound.
    `excess_risk` is L − L* of the function found.
    """

    value: float
    error: float
    exact: bool
    excess_risk: float


def approximation_error(family: Family, truth: Distribution, *, seed: Seed) -> Approximation:
    """The approximation error of the family's class. `family` itself is left as it is."""
    from sklearn.base import clone

    family.check_settings()
    loss, degree, rng = family.surrogate, truth.bayes_degree, generator(seed)
    if loss is None and degree is not None and family.holds_polynomials(degree, truth.dimension):
        return Approximation(0.0, 0.0, exact=True, excess_risk=0.0)

    nodes = _fitting_nodes(family, truth, rng)
    best = clone(family).fit(*_with_both_labels(nodes))
    size = max(2**12, min(2**17, 2**22 // truth.dimension))
    excess, surrogate_excess = excess_risks(best, truth, loss, lambda: truth.nodes(size, rng))
    found = excess if surrogate_excess is None else surrogate_excess
    exact = nodes is truth.support and family.empirical_minimiser and bool(best.certified_)
    error = found.error + (min(best.gap_, found.value) if exact else 0.0)
    return Approximation(found.value, error, exact, excess.value)


def _fitting_nodes(family: Family, truth: Distribution, rng: np.random.Generator) -> Nodes:
    """The support if the family can be fitted on it, else as many nodes as are quick to fit."""
    atoms = truth.support
    if atoms is not None and _fits(family, len(atoms.X), truth.dimension):
        return atoms
    size = _affordable(family, truth.dimension)
    X = truth.fitting_points(size, rng)
    while size > 8 and not _fits(family, len(X), truth.dimension):
        size //= 2
        X = truth.fitting_points(size, rng)
    return Nodes(X, np.asarray(truth.eta(X)), np.full(len(X), 1 / len(X)), sets=1)


def _fits(family: Family, points: int, dimension: int) -> bool:
    try:
        family.check_size(2 * points, dimension)
    except InputError:
        return False
    return True


def _affordable(family: Family, dimension: int) -> int:
    if family.surrogate is None:
        # Listing the rules of a class of VC dimension V on m points takes about m^(V − 1) steps.
        steps = max(1, (family.vc_dimension(dimension) or dimension + 1) - 1)
        return 2 ** int(np.clip(22 // steps, 5, 13))
    return 2**10 if hasattr(family, "kernel") else 2**13


def _with_both_labels(nodes: Nodes) -> tuple[Array, Array, Array]:
    """Rows, labels and weights whose empirical risk is the risk on the nodes."""
    weights = nodes.weights[:, None] * np.column_stack([1 - nodes.eta, nodes.eta])
    point, label = np.nonzero(weights)
    return nodes.X[point], 2.0 * label - 1, weights[point, label]
