"""The logistic loss and its derivatives in one pass, since a large fit spends its time here.

NumPy's exp and log1p take one number at a time on most processors. These series use only
arithmetic, which the compiler does several at a time, and are within a few units of the last place:

    e^(−a) = 2^(−k) e^r with |r| ≤ ½ ln 2,    ln(1 + t) = 2 artanh(t / (2 + t)) with 0 ≤ t ≤ 1.
"""

import math

import numpy as np

from bayesgap._compiled import compiled
from bayesgap._types import Array

_LOG2_E = 1 / math.log(2)
# ln 2 in two parts, of which the first has so few bits that k times it is exact.
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_EXP = np.array([1 / math.factorial(j) for j in range(13, -1, -1)])
_ARTANH = np.array([1 / (2 * j + 1) for j in range(16, -1, -1)])
_EXP_TERMS, _ARTANH_TERMS = len(_EXP), len(_ARTANH)  # constants, so that the loops unroll
_UNDERFLOW = 746.0


@compiled
def logistic_derivatives(z: Array) -> Array:
    """The rows ℓ, ℓ′ and ℓ″, for a contiguous vector of margins."""
    out = np.empty((3, len(z)))
    value, slope, curvature = out[0], out[1], out[2]
    for i in range(len(z)):
        a = _UNDERFLOW if abs(z[i]) > _UNDERFLOW else abs(z[i])
        k = np.int32(a * _LOG2_E + 0.5)
        r, series = (k * _LN2_HIGH - a) + k * _LN2_LOW, 0.0
        for j in range(_EXP_TERMS):
            series = series * r + _EXP[j]
        # 2^(100 − k) from its bits, since 2^(−k) itself may be subnormal.
        value[i] = series * np.int64((1123 - np.int64(k)) << 52).view(np.float64) * 2.0**-100
    for i in range(len(z)):
        tail = value[i]
        share, ratio, series = 1 / (1 + tail), tail / (2 + tail), 0.0
        for j in range(_ARTANH_TERMS):
            series = series * (ratio * ratio) + _ARTANH[j]
        value[i] = (2 * ratio * series - (z[i] if z[i] < 0 else 0.0)) * _LOG2_E
        slope[i] = -(1.0 if z[i] < 0 else tail) * share * _LOG2_E
        curvature[i] = tail * share * share * _LOG2_E
    return out
