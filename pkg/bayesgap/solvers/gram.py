"""Evaluating a kernel, a row at a time, so that nothing need hold a whole Gram matrix."""

from typing import NamedTuple

import numpy as np

from bayesgap._compiled import compiled, vectorised
from bayesgap._types import Array
from bayesgap.solvers.dense import columns, dot

_BLOCK = 1024  # points at a time, so that a row's partial sums stay in the cache


class Kernel(NamedTuple):
    """exp(−gamma·‖x − z‖^power) for power 1 or 2, or for power 0, Σ seriesⱼ·(gamma·x·z)^j."""

    power: int
    gamma: float
    series: Array

    def diagonal(self, squares: Array) -> Array:
        """K(x, x), from ‖x‖²."""
        if self.power:
            return np.ones_like(squares)
        with np.errstate(over="ignore"):
            terms = (a * (self.gamma * squares) ** j for j, a in enumerate(self.series) if a)
            return sum(terms, np.zeros_like(squares))


class Centres:
    """The functions k(zᵢ, ·) of the points X[rows]."""

    def __init__(self, kernel: Kernel, X: Array, rows: Array) -> None:
        self.kernel, self.Z = kernel, columns(X, rows, False)
        self.squares = np.einsum("ji,ji->i", self.Z, self.Z)

    def matrix(self, X: Array, rows: Array) -> Array:
        """K(x, zᵢ), with a row for each of the points X[rows]."""
        K = np.empty((len(rows), len(self.squares)))
        _matrix(*self.kernel, self.Z, self.squares, X, rows, K)
        return K

    def scores(self, coef: Array, X: Array, rows: Array, *, earlier: bool = False) -> Array:
        """Σ coefᵢ K(x, zᵢ) at X[rows]. With `earlier`, the r-th sum is over i < r."""
        return _scores(*self.kernel, self.Z, self.squares, X, rows, coef, earlier)


@compiled
def _matrix(
    power: int,
    gamma: float,
    series: Array,
    Z: Array,
    squares: Array,
    X: Array,
    rows: Array,
    K: Array,
) -> None:
    for r in range(len(rows)):
        for start in range(0, len(squares), _BLOCK):
            _row(power, gamma, series, Z, squares, X[rows[r]], start, K[r, start : start + _BLOCK])


@compiled
def _scores(
    power: int,
    gamma: float,
    series: Array,
    Z: Array,
    squares: Array,
    X: Array,
    rows: Array,
    coef: Array,
    earlier: bool,
) -> Array:
    f, block = np.zeros(len(rows)), np.empty(_BLOCK)
    for start in range(0, len(coef), _BLOCK):
        for r in range(start if earlier else 0, len(rows)):
            out = block[: min((r if earlier else len(coef)) - start, _BLOCK)]
            _row(power, gamma, series, Z, squares, X[rows[r]], start, out)
            f[r] += dot(out, coef[start:])
    return f


@vectorised
def _row(
    power: int,
    gamma: float,
    series: Array,
    Z: Array,
    squares: Array,
    x: Array,
    start: int,
    out: Array,
) -> None:
    """K(x, zᵢ) for i from `start` on. The zeros of a sparse x are skipped."""
    d, n, filled = len(x), len(out), 0
    for j in range(d):
        filled += x[j] != 0
    sparse = 8 * filled < d
    for i in range(n):
        out[i] = 0.0
    for j in range(d):
        xj = x[j]
        if xj == 0 and (sparse or not power):
            continue
        z = Z[j, start:]
        if sparse or not power:
            for i in range(n):
                out[i] += xj * z[i]
        else:
            for i in range(n):
                out[i] += (xj - z[i]) * (xj - z[i])
    if not power:
        for i in range(n):
            total = 0.0
            for j in range(len(series) - 1, -1, -1):
                total = total * gamma * out[i] + series[j]
            out[i] = total
        return
    if sparse:
        own = dot(x, x)
        for i in range(n):
            both = own + squares[start + i]
            out[i] = both - 2 * out[i]
            if not out[i] > 0.1 * both:  # the expansion has cancelled
                out[i] = 0.0
                for j in range(d):
                    out[i] += (x[j] - Z[j, start + i]) ** 2
    if power == 1:
        for i in range(n):
            out[i] = np.sqrt(out[i])
    _decay(gamma, out)


@compiled
def _decay(gamma: float, u: Array) -> None:
    """u ← exp(−gamma·u) for u ≥ 0, to two units in the last place, and 0 from e^−708 down.

    The library's exp takes one number at a time; this loop compiles to SIMD. It writes the argument
    as k·ln 2 + r with |r| ≤ ½ ln 2, sums r's Taylor series, and builds 2^k from its bits.
    """
    whole = 1.5 * 2.0**52  # adding this rounds to a whole number, held in the lowest bits
    for i in range(len(u)):
        x = -gamma * u[i]
        shifted = x * 1.4426950408889634 + whole
        k = shifted - whole
        r = (x - k * 0.6931471803691238) - k * 1.9082149292705877e-10
        r2 = r * r
        r4 = r2 * r2
        low = (1 / 2 + r * (1 / 6)) + r2 * (1 / 24 + r * (1 / 120))
        middle = (1 / 720 + r * (1 / 5040)) + r2 * (1 / 40320 + r * (1 / 362880))
        high = (1 / 3628800 + r * (1 / 39916800)) + r2 * (1 / 479001600 + r * (1 / 6227020800))
        two_to_k = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
        value = (1 + (r + r2 * (low + r4 * (middle + r4 * high)))) * two_to_k
        u[i] = value if x > -708 else 0.0
