"""Checks on the arguments of distributions, and the limits on their sizes."""

import math
from numbers import Real
from typing import TypeAlias

import numpy as np

from bayesgap._types import Array
from bayesgap.errors import InputError

Seed: TypeAlias = int | np.random.SeedSequence | np.random.Generator

MAX_ENTRIES = 2**28  # numbers in one array of features: 2 GB
MAX_DIMENSION = 4096
MAX_COUNT = 2**53  # counts are held as floats


def whole(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`."""
    if isinstance(value, Real) and not isinstance(value, bool):
        x = float(value)
        if low <= x <= high and x.is_integer():
            return int(x)
    raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")


def number(name: str, value: object, low: float, high: float, ends: str = "[]") -> float:
    """`value` as a finite float in the interval whose brackets are `ends`, such as "[)"."""
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        x = float(value)
        if low < x < high or (x == low and ends[0] == "[") or (x == high and ends[1] == "]"):
            return x
    raise InputError(
        f"{name} must be a number in {ends[0]}{low:g}, {high:g}{ends[1]}, not {value!r}."
    )


def finite_array(name: str, value: object) -> Array:
    """`value` as an array of finite floats."""
    try:
        array = np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold only numbers, in rows of equal length.") from None
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0].tolist()
        raise InputError(f"{name} must be finite, but has NaN or infinity at index {where}.")
    return array


def matrix(name: str, value: object) -> Array:
    """`value` with one point in each row. A flat list is read as points on a line."""
    array = finite_array(name, value)
    if array.ndim not in (1, 2) or array.size == 0:
        raise InputError(f"{name} must have one row for each point, not shape {array.shape}.")
    return array.reshape(len(array), -1)


def vector(name: str, value: object, length: int, of: str) -> Array:
    """`value` as one finite number for each of `length` things."""
    array = finite_array(name, value)
    if array.shape != (length,):
        raise InputError(
            f"{name} must have one number for each of the {length} {of}, not shape {array.shape}."
        )
    return array


def shares(name: str, value: object, length: int, of: str) -> Array:
    """Non-negative weights, scaled to sum to 1. None means equal weights."""
    if value is None:
        return np.full(length, 1 / length)
    weights = vector(name, value, length, of)
    if weights.min() < 0 or weights.max() == 0:
        raise InputError(f"{name} must be non-negative, and not all 0.")
    weights = weights / weights.max()
    return weights / weights.sum()


def points_in(dimension: int, X: object) -> Array:
    """The argument of `eta`, as rows with `dimension` columns."""
    points = finite_array("X", X)
    if points.ndim != 2 or points.shape[1] != dimension:
        raise InputError(f"X must have shape (rows, {dimension}), not {points.shape}.")
    return points


def generator(seed: Seed) -> np.random.Generator:
    """The random stream of `seed`. None is refused, since it would not repeat."""
    if seed is not None:
        try:
            return np.random.default_rng(seed)
        except (TypeError, ValueError):
            pass
    raise InputError(
        f"seed must be a non-negative integer, a SeedSequence or a Generator, not {seed!r}."
    )


def check_entries(rows: int, dimension: int) -> None:
    """Refuse an array of features that is too large, before it is allocated."""
    if rows * dimension > MAX_ENTRIES:
        raise InputError(
            f"{rows:,} rows of {dimension:,} features are past the limit of {MAX_ENTRIES:,} "
            "numbers (2 GB) in one array. Use fewer rows or fewer features."
        )
