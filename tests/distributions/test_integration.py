"""The rules of integration: quadrature, and scrambled Sobol sets."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import norm

from bayesgap.distributions import Step
from bayesgap.distributions.normal_margins import mean_loss
from bayesgap.distributions.quadrature import double_integral, integral
from bayesgap.distributions.sobol import scrambled_sets
from bayesgap.losses import get_loss

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


@seeded
@given(st.floats(0, 1))
def test_quadrature_finds_a_kink_wherever_it_is(kink):
    found = integral(lambda x: np.abs(x - kink), np.array([0.0, 1.0]))
    assert found.value == pytest.approx((kink**2 + (1 - kink) ** 2) / 2, abs=1e-11)


def test_a_double_integral_gives_the_volume_of_a_quarter_cone():
    edges = np.array([0.0, 1.0])
    found = double_integral(
        lambda x, y: np.maximum(1 - np.hypot(x, y), 0), edges, lambda x: np.tile(edges, (len(x), 1))
    )
    assert abs(found.value - np.pi / 12) <= found.error < 1e-9


@seeded
@given(st.floats(-20, 20), st.floats(0.01, 20))
def test_the_mean_loss_of_a_normal_margin_matches_other_methods(mean, deviation):
    def ours(name):
        return mean_loss(get_loss(name), np.ones(1), np.array([mean]), np.array([deviation])).value

    assert ours("exponential") == pytest.approx(np.exp(deviation**2 / 2 - mean), rel=1e-10)
    splits = np.clip((np.array([-5, 0, 1, 5]) - mean) / deviation, -9, 9)
    for name, loss in {
        "logistic": lambda z: np.logaddexp(0, -z) / np.log(2),
        "hinge": lambda z: max(1 - z, 0),
    }.items():
        wanted = quad(
            lambda t, loss=loss: loss(mean + deviation * t) * np.exp(-t * t / 2),
            *(-10, 10),
            points=splits,
            epsabs=1e-12,
            epsrel=1e-12,
        )[0]
        assert ours(name) == pytest.approx(wanted * norm.pdf(0), abs=1e-10)


def test_each_scrambled_set_has_one_point_in_each_dyadic_box():
    sets = scrambled_sets(3, 6, 2, np.random.default_rng(0)).reshape(3, 64, 2)
    for points in sets:
        for columns in (1, 4, 8, 64):
            boxes = np.floor(points * [columns, 64 // columns])
            assert len(np.unique(boxes, axis=0)) == 64
    assert not np.allclose(sets[0], sets[1])


def test_a_mean_over_nodes_is_unbiased_and_its_stated_error_is_its_spread():
    truth, found = Step(), []
    for seed in range(400):
        nodes = truth.nodes(256, seed)
        found.append(nodes.mean(np.hypot(*nodes.X.T) < 1))
    misses = np.array([estimate.value for estimate in found]) - np.pi / 4
    stated = np.sqrt(np.mean([estimate.error**2 for estimate in found]))
    assert abs(misses.mean()) < 4 * stated / 20
    assert misses.std() == pytest.approx(stated, rel=0.15)
    assert stated < 0.7 * np.sqrt(np.pi / 4 * (1 - np.pi / 4) / 256)  # independent points' error
