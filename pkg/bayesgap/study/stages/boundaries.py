"""Decision boundaries of problems in the plane, as lines that a figure can draw."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from bayesgap._types import Array
from bayesgap.distributions import Distribution
from bayesgap.risk import scores

GRID = 120
STRAY = 0.002
"""How far a stored line may stray from the contour, as a share of the window."""


def is_planar(truth: Distribution) -> bool:
    """Whether η is defined over a region of the plane, so that its boundary can be drawn."""
    return truth.dimension == 2 and truth.support is None


@lru_cache(maxsize=8)
def window(truth: Distribution) -> Array:
    """The lower and upper corner of a box that holds nearly all the mass."""
    return np.quantile(truth.sample(20_000, seed=0)[0], [0.002, 0.998], axis=0)


def bayes_boundary(truth: Distribution) -> tuple[Array, ...]:
    return _zero_lines(lambda X: 2 * truth.eta(X) - 1, truth)


def fitted_boundary(model: Any, truth: Distribution) -> tuple[Array, ...]:
    return _zero_lines(lambda X: scores(model, X), truth)


def _zero_lines(score: Callable[[Array], Array], truth: Distribution) -> tuple[Array, ...]:
    if not is_planar(truth):
        return ()
    from contourpy import contour_generator

    low, high = window(truth)
    x1, x2 = np.meshgrid(*np.linspace(low, high, GRID).T)
    heights = np.clip(score(np.column_stack([x1.ravel(), x2.ravel()])), -1e6, 1e6)
    lines: Any = contour_generator(x1, x2, heights.reshape(x1.shape)).lines(0.0)
    return tuple(line[_corners(line / (high - low))] for line in lines)


def _corners(line: Array) -> list[int]:
    """The points that Douglas and Peucker's rule keeps."""
    kept, spans = {0, len(line) - 1}, [(0, len(line) - 1)]
    while spans:
        start, end = spans.pop()
        chord, offsets = line[end] - line[start], line[start : end + 1] - line[start]
        along = np.clip(offsets @ chord / max(chord @ chord, 1e-300), 0, 1)
        distances = np.linalg.norm(offsets - along[:, None] * chord, axis=1)
        if distances.max() > STRAY:
            kept.add(middle := start + int(distances.argmax()))
            spans += [(start, middle), (middle, end)]
    return sorted(kept)
