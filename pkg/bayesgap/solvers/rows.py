"""Merging equal rows into weights, in one pass over a hash table."""

import numpy as np

from bayesgap._compiled import compiled
from bayesgap._types import Array


def merge_rows(X: Array, y: Array, weights: Array) -> tuple[Array, Array, Array]:
    """The distinct points of a weighted sample with labels ±1, in order of first appearance.

    Returns each point's first row in X, and its total weight with label +1 and with label −1.
    Rows of weight 0 are left out, and −0.0 equals 0.0.
    """
    return _merge(np.ascontiguousarray(X, dtype=np.float64).view(np.uint64), y, weights)


@compiled
def _unsigned_zero(bits: np.uint64) -> np.uint64:
    return bits if bits << np.uint64(1) else np.uint64(0)


@compiled
def _merge(bits: Array, y: Array, weights: Array) -> tuple[Array, Array, Array]:
    n, d = bits.shape
    size = 4
    while size < 2 * n:
        size *= 2
    table = np.zeros(size, np.int64)  # 1 + the point's number, or 0 for a free slot
    keys = np.empty(n, np.uint64)
    first = np.empty(n, np.int64)
    positive, negative = np.zeros(n), np.zeros(n)
    count = 0
    for i in range(n):
        if weights[i] == 0:
            continue
        key = np.uint64(1)
        for j in range(d):
            key = (key ^ _unsigned_zero(bits[i, j])) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(32)
        slot = np.int64(key >> np.uint64(1)) & (size - 1)
        while table[slot]:
            point = table[slot] - 1
            if keys[point] == key:
                j = 0
                while j < d and _unsigned_zero(bits[i, j]) == _unsigned_zero(bits[first[point], j]):
                    j += 1
                if j == d:
                    break
            slot = (slot + 1) & (size - 1)
        if not table[slot]:
            keys[count], first[count] = key, i
            count += 1
            table[slot] = count
        if y[i] > 0:
            positive[table[slot] - 1] += weights[i]
        else:
            negative[table[slot] - 1] += weights[i]
    return first[:count], positive[:count], negative[:count]
