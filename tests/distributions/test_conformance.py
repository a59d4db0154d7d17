"""A user's own distribution: what it gets for two methods, and which faults are caught."""

import numpy as np
import pytest

from bayesgap.distributions import Distribution, Gaussian, LabelNoise, check_distribution
from bayesgap.errors import InputError


class Ramp(Distribution):
    def features(self, n, rng):
        return rng.uniform(size=(n, 2))

    def eta(self, X):
        return X[:, 0]


def test_two_methods_are_enough_for_minimal_risks_with_honest_errors():
    truth = Ramp()
    check_distribution(truth)
    for loss, exact in {None: 0.25, "exponential": np.pi / 4, "logistic": 0.5 / np.log(2)}.items():
        found = truth.minimal_risk(loss)
        assert 0 < found.error < 5e-4
        assert abs(found.value - exact) < 4 * found.error
    assert Ramp().bayes_risk == truth.bayes_risk
    assert LabelNoise(truth, 0.1).bayes_risk == pytest.approx(0.1 + 0.8 * truth.bayes_risk)


def with_its_own_stream():
    stream = np.random.default_rng(0)
    return lambda self, n, rng: stream.random((n, 2))


def in_place(self, X):
    X /= 2
    return X[:, 0]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"eta": lambda self, X: 1.01 * X[:, 0]}, r"in \[0, 1\]"),
        ({"eta": lambda self, X: X[:, 0] - 0.01}, r"in \[0, 1\]"),
        ({"eta": lambda self, X: X[:, 0] * np.nan}, "NaN"),
        ({"eta": lambda self, X: X[:, :1]}, "one per row"),
        ({"eta": lambda self, X: 0.5}, "one per row"),
        ({"eta": lambda self, X: X[:, 0] / X[:, 0].max()}, "that row alone"),
        ({"eta": in_place}, "changes its argument"),
        ({"features": with_its_own_stream()}, "same seed gave different rows"),
        ({"features": lambda s, n, rng: np.random.default_rng(0).random((n, 2))}, "same rows"),
        ({"features": lambda self, n, rng: rng.random(n)}, "must have shape"),
        ({"features": lambda self, n, rng: rng.random((2, n))}, "must have shape"),
        ({"features": lambda self, n, rng: rng.random((n, n))}, "for every n"),
        ({"dimension": 3}, "has 2 columns"),
        ({"feature_bound": 1.0}, "feature_bound is 1.0"),
        ({"feature_bound": np.nan}, "feature_bound"),
        ({"feature_bound": None}, "feature_bound"),
    ],
)
def test_a_fault_is_caught_and_named_with_or_without_label_noise(fault, message):
    faulty = type("Faulty", (Ramp,), fault)()
    with pytest.raises(InputError, match=message):
        check_distribution(faulty)
    with pytest.raises(InputError, match=message):
        check_distribution(LabelNoise(faulty, 0.2))


def test_a_true_bound_and_a_single_point_pass():
    point = type("Point", (Ramp,), {"features": lambda s, n, rng: np.full((n, 2), 0.25)})()
    point.feature_bound = 0.25 * 2**0.5
    check_distribution(point)
    assert point.bayes_risk == pytest.approx(0.25)


def test_a_class_is_not_taken_for_an_instance():
    with pytest.raises(InputError, match="an instance"):
        check_distribution(Ramp)


def test_closed_forms_cannot_be_inherited_by_a_different_eta():
    with pytest.raises(InputError, match="exact risks would then be wrong"):
        type("Tilted", (Gaussian,), {"eta": lambda self, X: X[:, 0]})
