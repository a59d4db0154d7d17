"""The one list of losses that drives the property tests, with what is known of each by hand."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import mpmath
import numpy as np
import pytest

from bayesgap.losses import get_loss

ROOT2 = math.sqrt(2)
LIMIT, EVERY = "t → 0", "every t"


@dataclass(frozen=True)
class Known:
    name: str
    formula: str
    psi: Callable
    s: int | None
    c: float | None
    attained_at: str | None
    convex: bool = True
    smooth: bool = True
    dominates_zero_one: bool = True
    kinks: tuple[float, ...] = ()

    def function(self, library):
        """The formula as Python itself reads it, which owes nothing to our parser."""
        names = {name: getattr(library, name) for name in ("exp", "tanh", "log")}
        return eval(f"lambda z: {self.formula}", {**names, "log2": lambda x: library.log(x, 2)})

    @property
    def exact(self):
        return self.function(mpmath)


def _logistic_psi(t):
    return ((1 + t) * np.log1p(t) + (1 - t) * np.log1p(-t)) / math.log(4)


def _arc_psi(t):
    return 1 - 16 * (1 - t**2) / ((1 + t) ** 0.25 + (1 - t) ** 0.25) ** 4


def _exponential_psi(t):
    return t**2 / (1 + np.sqrt(1 - t**2))


LINEAR, SQUARE = (lambda t: t, 1, 1.0, EVERY), (lambda t: t**2, 2, 1.0, EVERY)
# fmt: off
KNOWN = [
    Known("exponential", "exp(-z)", _exponential_psi, 2, ROOT2, LIMIT),
    Known("logistic", "log2(1+exp(-z))", _logistic_psi, 2, math.sqrt(math.log(4)), LIMIT),
    Known("hinge", "max(0,1-z)", *LINEAR, smooth=False, kinks=(1,)),
    Known("squared", "(1-z)**2", *SQUARE),
    Known("squared_hinge", "max(0,1-z)**2", *SQUARE, kinks=(1,)),
    Known("modified_huber", "-4*z if z<-1 else max(0,1-z)**2", *SQUARE, kinks=(-1, 1)),
    Known("smoothed_hinge", "0.5-z if z<0 else max(0,1-z)**2/2", lambda t: t**2 / (1 + t),
          2, ROOT2, "t = 1", dominates_zero_one=False, kinks=(0, 1)),
    Known("smoothed_hinge_centred", "1-z if z<0.5 else max(0,1.5-z)**2/2",
          lambda t: t / 2 + t**2 / (1 + t), 1, 2.0, LIMIT, kinks=(0.5, 1.5)),
    Known("arc_x4", "abs(1-z)**5", _arc_psi, 2, math.sqrt(40) / 5, LIMIT, kinks=(1,)),
    Known("dwd", "1-z if z<0.5 else 1/(4*z)", lambda t: (t + _exponential_psi(t)) / 2,
          1, 2.0, LIMIT, kinks=(0.5,)),
    Known("sigmoid", "1-tanh(z)", *LINEAR, convex=False),
    Known("ramp", "min(1,max(0,1-z))", *LINEAR, convex=False, smooth=False, kinks=(0, 1)),
    Known("savage", "4/(1+exp(z))**2", *SQUARE, convex=False),
    Known("unhinged_clipped", "1-max(-1,min(1,z))", *LINEAR,
          convex=False, smooth=False, kinks=(-1, 1)),
    Known("perceptron", "max(0,-z)", lambda t: 0 * t, None, None, None,
          smooth=False, dominates_zero_one=False, kinks=(0,)),
]
# fmt: on


@pytest.fixture(scope="session", params=KNOWN, ids=lambda known: known.name)
def known(request):
    return request.param


@pytest.fixture(scope="session")
def every_known():
    return KNOWN


@pytest.fixture(scope="session", params=["name", "formula", "function"])
def loss(request, known):
    """Each known loss, by each of the three doors."""
    doors = {"name": known.name, "formula": known.formula, "function": known.function(math)}
    return get_loss(doors[request.param])
