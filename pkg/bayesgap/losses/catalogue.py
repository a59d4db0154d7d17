"""The losses known by name."""

import math
from collections.abc import Callable, Mapping

from bayesgap.errors import unknown
from bayesgap.losses import closed_forms
from bayesgap.losses.loss import Loss

BUILT_IN: Mapping[str, Loss] = {
    "exponential": Loss("exponential", closed_forms.EXPONENTIAL, 2 * math.sqrt(2)),
    "logistic": Loss("logistic", closed_forms.LOGISTIC, 2 * math.sqrt(2)),
    "hinge": Loss("hinge", closed_forms.HINGE, 4.0, (1.0,)),
}


def get_loss(spec: str | Callable | Loss) -> Loss:
    if isinstance(spec, Loss):
        return spec
    if not isinstance(spec, str) or spec not in BUILT_IN:
        raise unknown("loss", spec, BUILT_IN)
    return BUILT_IN[spec]
