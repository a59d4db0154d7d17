"""Sobol sets under Owen's nested uniform scrambling.

In a set of 2^m Sobol points each coordinate visits each interval [i, i + 1) / 2^m once. Scrambling
walks down the binary tree of those intervals, swaps the two halves of each with probability ½, and
puts the point anywhere in the interval it ends in. Every point is then uniform on the cube, so a
mean over the set is unbiased, and the set stays as evenly spread as it was.
"""

from functools import lru_cache

import numpy as np

from bayesgap._compiled import compiled
from bayesgap._types import Array


def scrambled_sets(sets: int, m: int, dimension: int, rng: np.random.Generator) -> Array:
    """`sets` independent sets of 2^m points strictly inside the unit cube, one after another."""
    intervals = _intervals(m, dimension)
    points = np.empty((sets, 2**m, dimension))
    for one_set in points:
        _scramble(intervals, rng.integers(0, 2**31, size=intervals.shape, dtype=np.int32), one_set)
    return points.reshape(-1, dimension)


@lru_cache(maxsize=16)
def _intervals(m: int, dimension: int) -> Array:
    """For each coordinate, the interval in which each unscrambled point lies."""
    from scipy.stats import qmc

    points = qmc.Sobol(dimension, scramble=False).random_base2(m)
    return np.ascontiguousarray(points.T * 2**m, dtype=np.int32)


@compiled
def _scramble(intervals: Array, bits: Array, points: Array) -> None:
    """Each random word gives its lowest bit to one swap, and the other 30 to one position."""
    dimension, size = intervals.shape
    # The tree is a heap: node k has children 2k and 2k + 1, and goes to node image[k].
    image = np.empty(2 * size, dtype=np.int64)
    image[1] = 1
    for j in range(dimension):
        for k in range(1, size):
            left = 2 * image[k] + (bits[j, k] & 1)
            image[2 * k] = left
            image[2 * k + 1] = left ^ 1
        for i in range(size):
            position = ((bits[j, i] >> 1) + 0.5) * 2.0**-30
            points[i, j] = (image[size + intervals[j, i]] - size + position) * (1.0 / size)
