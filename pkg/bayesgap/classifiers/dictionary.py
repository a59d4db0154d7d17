"""Exact 0–1 ERM over a fixed dictionary of functions: the class of Theorem 2."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement, count, islice, product
from typing import Any

import numpy as np
from sklearn.utils import check_array

from bayesgap._types import Array
from bayesgap.classifiers.checks import check_count, check_positive
from bayesgap.classifiers.halfspace import HalfspaceERM
from bayesgap.errors import InputError, unknown

_MAX_SIZE = 10_000


class DictionaryERM(HalfspaceERM):
    """The rule sign(Σ wⱼ ψⱼ(x) + b) with the fewest errors, for functions ψ₁ … ψₖ.

    The functions depend on the arguments and the dimension alone, never on the sample. The fit is
    that of `HalfspaceERM` on their values, so it is exact for k ≤ 4.

    Parameters
    ----------
    dictionary : with u = x / scale, one of

        - "polynomial": the monomials of u, in order of degree, from 1 to `degree`;
        - "fourier": cos(π m·u) and sin(π m·u), for whole vectors m in order of ‖m‖₁, from 1 to
          `degree`;
        - "radial": Gaussian bumps, with centres spread evenly over −1 ≤ uⱼ ≤ 1 and a width equal
          to half their spacing. There are as many as there would be monomials;
        - a function from an (n, d) array to an (n, k) array.
    degree : see above.
    size : if given, it is k, and `degree` is ignored.
    scale : the half-width of the region that the dictionary is to cover.
    fit_intercept, max_nodes : as for `HalfspaceERM`.
    """

    def __init__(
        self,
        dictionary: str | Callable[[Array], Array] = "polynomial",
        degree: int = 2,
        size: int | None = None,
        scale: float = 1.0,
        fit_intercept: bool = True,
        max_nodes: int = 20,
    ) -> None:
        self.dictionary = dictionary
        self.degree = degree
        self.size = size
        self.scale = scale
        self.fit_intercept = fit_intercept
        self.max_nodes = max_nodes

    def features(self, X: Any) -> Array:
        """The values ψⱼ(xᵢ), as an (n, k) array. Needs no fit."""
        self.check_settings()
        try:
            X = check_array(X, dtype=np.float64)
        except ValueError as error:
            raise InputError(str(error)) from None
        return self._features(X)

    def _features(self, X: Array) -> Array:
        if callable(self.dictionary):
            values = np.ascontiguousarray(self.dictionary(X), dtype=np.float64)
            if values.ndim != 2 or len(values) != len(X) or not values.size:
                raise InputError(
                    f"the dictionary returned shape {values.shape} for {len(X)} rows. It must "
                    "return one row for each, with a column for each function."
                )
        else:
            functions, _ = _DICTIONARIES[self.dictionary]
            with np.errstate(over="ignore", invalid="ignore"):
                values = functions(X / self.scale, self._feature_count(X.shape[1]))
        if not np.isfinite(values).all():
            raise InputError(
                "the dictionary's values include NaN or infinity. Rescale the features, or change "
                "the dictionary so that it is finite on them."
            )
        return values

    def _feature_count(self, dimension: int) -> int:
        if callable(self.dictionary):
            with np.errstate(all="ignore"):
                return np.shape(self.dictionary(np.ones((2, dimension))))[-1]
        k = self.size or _DICTIONARIES[self.dictionary][1](self.degree, dimension)
        if k > _MAX_SIZE:
            raise InputError(
                f"a dictionary has at most {_MAX_SIZE:,} functions, and this one would have more "
                f"in {dimension} dimensions. Lower its degree or size."
            )
        return int(k)

    def check_settings(self) -> None:
        super().check_settings()
        if not callable(self.dictionary) and self.dictionary not in list(_DICTIONARIES):
            raise unknown("dictionary", self.dictionary, _DICTIONARIES)
        check_count("degree", self.degree)
        if self.size is not None:
            check_count("size", self.size)
        check_positive("scale", self.scale)

    def holds_polynomials(self, degree: int, dimension: int) -> bool:
        needed = _monomial_count(degree, dimension)
        built_in = not callable(self.dictionary) and _DICTIONARIES[self.dictionary][0] is _monomials
        held = self._feature_count(dimension) if built_in else 0
        return bool(self.fit_intercept) and needed <= held

    def affine_rule(self) -> None:
        return None


def _terms(d: int) -> Iterator[tuple[int, ...]]:
    """Multisets of the d coordinates, smallest first."""
    for degree in count(1):
        yield from combinations_with_replacement(range(d), degree)


def _monomials(U: Array, k: int) -> Array:
    columns: dict[tuple[int, ...], Array] = {(): np.ones(len(U))}
    for term in islice(_terms(U.shape[1]), k):
        columns[term] = columns[term[:-1]] * U[:, term[-1]]
    return np.column_stack(list(columns.values())[1:])


def _monomial_count(degree: int, d: int) -> int:
    return math.comb(d + degree, d) - 1


def _frequencies(d: int) -> Iterator[Array]:
    """Whole vectors in order of ‖m‖₁, one of each pair ±m."""
    for term in _terms(d):
        sizes = np.bincount(term, minlength=d)
        others = np.flatnonzero(sizes)[1:]
        for signs in product((1, -1), repeat=len(others)):
            m = sizes.astype(float)
            m[others] *= signs
            yield m


def _waves(U: Array, k: int) -> Array:
    phases = np.pi * U @ np.array(list(islice(_frequencies(U.shape[1]), (k + 1) // 2))).T
    values = np.stack([np.cos(phases), np.sin(phases)], axis=2).reshape(len(U), -1)
    # sin(π) is 1e-16, which a rule could scale up and use as if it were information.
    values[np.abs(values) < 1e-14] = 0
    return np.ascontiguousarray(values[:, :k])


def _wave_count(degree: int, d: int) -> int:
    """The whole vectors with 1 ≤ ‖m‖₁ ≤ degree, counted by how many entries are not 0."""
    return sum(2**j * math.comb(d, j) * math.comb(degree, j) for j in range(1, min(d, degree) + 1))


def _bumps(U: Array, k: int) -> Array:
    """Centres are evenly spaced in the first coordinate, and turn irrationally in the others."""
    d = U.shape[1]
    ratio = 2.0
    for _ in range(60):  # the root of r^d = r + 1, the golden ratio when d = 2
        ratio = (1 + ratio) ** (1 / max(d, 2))
    steps = np.append(1 / k, ratio ** -np.arange(1.0, d))
    centres = 2 * (np.outer(np.arange(k) + 0.5, steps) % 1) - 1
    width = k ** (-1 / d)
    distances = np.column_stack([((U - centre) ** 2).sum(axis=1) for centre in centres])
    return np.exp(-distances / (2 * width**2))


#: Each dictionary's first k functions, and its k at a given degree and dimension.
_DICTIONARIES = {
    "polynomial": (_monomials, _monomial_count),
    "fourier": (_waves, _wave_count),
    "radial": (_bumps, _monomial_count),
}
