"""The dense linear algebra inside the ball solvers. A design F has one column for each point.

Sums are reordered only in loops that store nothing. A loop that stores is given a second, scalar
version for arrays that lie close together, and the last bits would then depend on the allocator.
"""

from typing import Any

import numpy as np
from llvmlite.binding import add_symbol
from numba import types
from numba.extending import get_cython_function_address

from bayesgap._compiled import compiled, vectorised
from bayesgap._types import Array

_BLOCK = 1024  # points at a time, so that a block stays in the cache
_SMALL = 24  # up to this many features, plain loops beat a call to BLAS


def _routine(library: str, name: str, arguments: int) -> Any:
    """One of SciPy's Fortran routines, by a symbol's name, since an address cannot be cached."""
    add_symbol(f"bayesgap_{name}", get_cython_function_address(f"scipy.linalg.{library}", name))
    return types.ExternalFunction(f"bayesgap_{name}", types.void(*[types.voidptr] * arguments))


_dsyrk = _routine("cython_blas", "dsyrk", 10)
_dpotrf = _routine("cython_lapack", "dpotrf", 5)
_UPPER, _TRANSPOSED = np.frombuffer(b"U", np.uint8), np.frombuffer(b"T", np.uint8)
_ONE = np.ones(1)


@vectorised
def dot(a: Array, b: Array) -> float:
    """a·b, over the length of a."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@vectorised
def add_multiple(factor: float, x: Array, total: Array) -> None:
    """total += factor·x, over the length of x."""
    for i in range(len(x)):
        total[i] += factor * x[i]


@vectorised
def add_products(F: Array, x: Array, total: Array, start: int = 0) -> None:
    """totalⱼ += F[j, start:]·x, for each j in `total`. Three rows share each reading of x."""
    for j in range(0, len(total), 3):
        second, third = min(j + 1, len(F) - 1), min(j + 2, len(F) - 1)
        p = q = r = 0.0
        for i in range(len(x)):
            column = np.uint64(start + i)
            p += F[j, column] * x[i]
            q += F[second, column] * x[i]
            r += F[third, column] * x[i]
        total[j] += p
        if j + 1 < len(total):
            total[j + 1] += q
        if j + 2 < len(total):
            total[j + 2] += r


@compiled
def combine(theta: Array, F: Array) -> Array:
    """θ·F."""
    k, n = F.shape
    f = np.zeros(n)
    for j in range(0, k - 3, 4):  # four rows share each writing of f
        p, q, r, s = theta[j], theta[j + 1], theta[j + 2], theta[j + 3]
        w, x, y, z = F[j], F[j + 1], F[j + 2], F[j + 3]
        for i in range(n):
            f[i] += (p * w[i] + q * x[i]) + (r * y[i] + s * z[i])
    for j in range(k - k % 4, k):
        add_multiple(theta[j], F[j], f)
    return f


@compiled
def symmetric_product(K: Array, v: Array) -> Array:
    """Kv. Its cost is that of reading K, so only the lower triangle is read."""
    out = np.zeros(len(v))
    for i in range(len(v)):
        out[i] = dot(K[i, : i + 1], v)
        add_multiple(v[i], K[i, :i], out)
    return out


@compiled
def weighted_gram(F: Array, h: Array) -> Array:
    """The lower triangle of F diag(h) Fᵀ, for h ≥ 0."""
    k, n = F.shape
    H, width = np.zeros((k, k)), min(n, _BLOCK)
    block, sizes = np.empty((1 if k <= _SMALL else k + 1, width)), np.empty(3, np.int32)
    for start in range(0, n, width):
        part, root = h[start : start + width], block[-1]
        if k <= _SMALL:
            for a in range(k):
                _multiply(part, F[a, start:], root)
                add_products(F, root[: len(part)], H[a, : a + 1], start)
            continue
        for i in range(len(part)):
            root[i] = np.sqrt(part[i])
        for a in range(k):
            _multiply(root[: len(part)], F[a, start:], block[a])
        sizes[0], sizes[1], sizes[2] = k, len(part), width
        order, inner, lead, one = sizes.ctypes, sizes[1:].ctypes, sizes[2:].ctypes, _ONE.ctypes
        _dsyrk(
            _UPPER.ctypes, _TRANSPOSED.ctypes, order, inner,
            one, block.ctypes, lead, one, H.ctypes, order,
        )  # fmt: skip
    return H


@compiled
def _multiply(a: Array, b: Array, out: Array) -> None:
    for i in range(len(a)):
        out[i] = a[i] * b[i]


@compiled
def cholesky(H: Array, shift: float) -> Array:
    """L with LLᵀ = H + shift·I, from H's lower triangle.

    A pivot that is lost to rounding is made huge, which holds its unknown at 0.
    """
    k = len(H)
    L = np.zeros((k, k))
    if k > 2 * _SMALL:
        for a in range(k):
            add_multiple(1.0, H[a, : a + 1], L[a])
            L[a, a] += shift
        sizes = np.empty(2, np.int32)
        sizes[0] = k
        _dpotrf(_UPPER.ctypes, sizes.ctypes, L.ctypes, sizes.ctypes, sizes[1:].ctypes)
        sound = sizes[1] == 0
        for a in range(k):
            sound &= L[a, a] * L[a, a] > 1e-15 * H[a, a]
        if sound:
            return L
    for a in range(k):
        row = L[a]
        for b in range(a):
            row[b] = (H[a, b] - dot(row[:b], L[b])) / L[b, b]
        pivot = H[a, a] + shift - dot(row[:a], row)
        row[a] = np.sqrt(pivot) if pivot > 1e-15 * H[a, a] else 1e150
    return L


@compiled
def forward(L: Array, b: Array) -> Array:
    """L⁻¹b."""
    x = np.empty(len(b))
    for a in range(len(b)):
        x[a] = (b[a] - dot(x[:a], L[a])) / L[a, a]
    return x


@compiled
def solve(L: Array, b: Array) -> Array:
    """(LLᵀ)⁻¹b."""
    x = forward(L, b)
    for a in range(len(b) - 1, -1, -1):
        x[a] /= L[a, a]
        add_multiple(-x[a], L[a, :a], x)
    return x


def read_only(X: Array) -> Array:
    """A view of X. A user's array may or may not be writable, and Numba would compile for each."""
    view = X.view()
    view.flags.writeable = False
    return view


def columns(X: Array, rows: Array, constant: bool = False) -> Array:
    """The design whose columns are these rows of X, each followed by a 1 if `constant`."""
    F = np.empty((X.shape[1] + constant, len(rows)))  # NumPy asks for huge pages; Numba does not
    F[X.shape[1] :] = 1
    _transpose(read_only(X), rows, F)
    return F


@compiled
def _transpose(X: Array, rows: Array, F: Array) -> None:
    for start in range(0, len(rows), 8):  # a cache line of F at a time
        part = rows[start : start + 8]
        for j in range(X.shape[1]):
            out = F[j, start:]
            for i in range(len(part)):
                out[i] = X[np.uint64(part[i]), j]
