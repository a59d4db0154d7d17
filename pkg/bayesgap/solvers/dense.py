"""The dense linear algebra inside the ball solvers. A design F has one column for each point."""

import numpy as np

from bayesgap._compiled import vectorised
from bayesgap._types import Array

_BLOCK = 512  # points at a time, so that a block stays in the cache


@vectorised
def dot(a: Array, b: Array) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@vectorised
def weighted_gram(F: Array, h: Array) -> Array:
    """F diag(h) Fᵀ, for h ≥ 0. Points with h = 0 cost nothing when F is tall."""
    k, n = F.shape
    H = np.zeros((k, k))
    if k <= 24:
        scaled = np.empty(_BLOCK)
        for start in range(0, n, _BLOCK):
            part = h[start : start + _BLOCK]
            for a in range(k):
                row = F[a, start : start + _BLOCK]
                for i in range(len(part)):
                    scaled[i] = row[i] * part[i]
                for b in range(a + 1):
                    H[a, b] += dot(F[b, start : start + _BLOCK], scaled)
        for a in range(k):
            for b in range(a):
                H[b, a] = H[a, b]
        return H
    for start in range(0, n, 4 * _BLOCK):
        root = np.sqrt(h[start : start + 4 * _BLOCK])
        block = np.empty((k, len(root)))
        for a in range(k):
            row = F[a, start : start + 4 * _BLOCK]
            for i in range(len(root)):
                block[a, i] = row[i] * root[i]
        product = np.dot(block, block.T)
        for a in range(k):
            for b in range(k):
                H[a, b] += product[a, b]
    return H


@vectorised
def cholesky(H: Array, shift: float) -> Array:
    """L with LLᵀ = H + shift·I. A pivot lost to rounding is made huge, to freeze its unknown."""
    k = len(H)
    L = np.zeros((k, k))
    for a in range(k):
        row = L[a]
        for b in range(a):
            row[b] = (H[a, b] - dot(row[:b], L[b])) / L[b, b]
        pivot = H[a, a] + shift - dot(row[:a], row)
        row[a] = np.sqrt(pivot) if pivot > 1e-15 * H[a, a] else 1e150
    return L


@vectorised
def forward(L: Array, b: Array) -> Array:
    """L⁻¹b."""
    x = np.empty(len(b))
    for a in range(len(b)):
        x[a] = (b[a] - dot(x[:a], L[a])) / L[a, a]
    return x


@vectorised
def backward(L: Array, b: Array) -> Array:
    """L⁻ᵀb."""
    x = b.copy()
    for a in range(len(b) - 1, -1, -1):
        x[a] /= L[a, a]
        known = x[a]
        for c in range(a):
            x[c] -= L[a, c] * known
    return x


@vectorised
def columns(X: Array, rows: Array, constant: bool) -> Array:
    """The design whose columns are these rows of X, each followed by a 1 if `constant`."""
    d = X.shape[1]
    F = np.empty((d + constant, len(rows)))
    for start in range(0, len(rows), 128):
        part = rows[start : start + 128]
        for j in range(d + constant):
            out = F[j, start : start + 128]
            for i in range(len(part)):
                out[i] = X[part[i], j] if j < d else 1.0
    return F


@vectorised
def symmetric_product(K: Array, v: Array) -> Array:
    """Kv. Its cost is that of reading K, so only the lower triangle is read."""
    out = np.zeros(len(v))
    for i in range(len(v)):
        row, own, total = K[i], v[i], 0.0
        for j in range(i):
            total += row[j] * v[j]
            out[j] += row[j] * own
        out[i] = total + row[i] * own
    return out
