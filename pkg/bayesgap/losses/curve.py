"""What a loss is made from, and the margins at which it is examined."""

from collections.abc import Callable
from decimal import Decimal
from typing import Protocol

import numpy as np

from bayesgap._types import Array

FAR = 2.0**50
MAX_KINKS = 64


class Curve(Protocol):
    """A function of the margin. Its caller turns off NumPy's floating-point warnings."""

    @property
    def kinks(self) -> tuple[float, ...]:
        """In order, the margins at which the value, the slope or the curvature may jump."""

    @property
    def precise(self) -> Callable[[Decimal], Decimal] | None:
        """The function in decimal arithmetic, where its formula is known."""

    def value(self, z: Array) -> Array: ...

    def derivatives(self, z: Array) -> tuple[Array, Array, Array]:
        """ℓ, ℓ′ and ℓ″. At a kink the derivatives are those on its right."""

    def sides(self, kink: float) -> Array:
        """The rows (ℓ, ℓ′) as z rises to the kink, and as it falls to it."""


def _octaves(first: int, last: int, points: int) -> Array:
    return np.outer(2.0 ** np.arange(first, last), 1 + np.arange(points) / points).ravel()


# Each has few binary digits, so that 1 − z is exact even far out.
_SIZES = np.concatenate(
    [
        [0.0],
        _octaves(-40, -10, 4),
        _octaves(-10, -4, 16),
        _octaves(-4, 10, 128),
        _octaves(10, 50, 8),
    ]
)
_OFFSETS = np.append(0, _octaves(-50, -6, 2))


def margins(kinks: tuple[float, ...] = (), reach: float = FAR) -> Array:
    """An increasing grid on [−reach, reach], symmetric about 0, that crowds about each kink."""
    near = [abs(k) * (1 + side * _OFFSETS) if k else [1e-300] for k in kinks for side in (-1, 1)]
    sizes = np.unique(np.concatenate([_SIZES[reach > _SIZES], [reach], *near]))
    return np.concatenate([-sizes[:0:-1], sizes])


def interior_points(kinks: tuple[float, ...], share: float = 0.5) -> Array:
    """One margin in each of the intervals into which the kinks cut the line."""
    if not kinks:
        return np.array([share])
    room = 2 * max(1, abs(kinks[0]), abs(kinks[-1]))
    ends = np.array([kinks[0] - room, *kinks, kinks[-1] + room])
    return ends[:-1] + share * np.diff(ends)


def simplest(low: float, high: float) -> float:
    """The number with the fewest decimals in [low, high]."""
    middle = float(low + high) / 2
    rounded = (round(middle, decimals) + 0.0 for decimals in range(18))
    return next((x for x in rounded if low <= x <= high), middle)


def peak(function: Callable[[Array], Array], grid: Array) -> tuple[float, float]:
    """Where a function is largest, and its value there, by closing in on the best grid point."""
    where, largest = np.nan, -np.inf
    for _ in range(6):
        values = function(grid)
        i = int(np.nanargmax(values))
        if values[i] > largest:
            where, largest = float(grid[i]), float(values[i])
        grid = np.linspace(grid[max(i - 1, 0)], grid[min(i + 1, len(grid) - 1)], 65)
    return where, largest
