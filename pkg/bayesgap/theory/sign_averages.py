"""Rademacher averages of a finite set of vectors, and the bound for a ball of an RKHS."""

from math import sqrt

import numpy as np

from bayesgap._types import Array


def suprema(vectors: Array, weights: Array) -> Array:
    """max |w · a| over the rows a of `vectors`, for each row w of `weights`."""
    return np.abs(weights @ vectors.T).max(axis=1)


def exact_rademacher(vectors: Array) -> float:
    """R_n of the rows, as a sum over all signs. σ and −σ agree, so the last sign is fixed."""
    n = vectors.shape[1]
    signs = 1.0 - 2 * (np.arange(2 ** (n - 1))[:, None] >> np.arange(n) & 1)
    return float(suprema(vectors, signs).mean()) / n


def rkhs_bound(radius: float, diagonal: float, n: int) -> float:
    """E R_n ≤ λ √(E K(X, X) / n) for the ball ‖f‖ ≤ λ, where `diagonal` is E K(X, X)."""
    return radius * sqrt(diagonal / n)
