"""L* and A* against values worked out in arbitrary precision, and against other routes to them."""

import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import multivariate_normal

from bayesgap.distributions import (
    Gaussian,
    GaussianMixture,
    LabelNoise,
    Planted,
    PowerMargin,
    Ringnorm,
    RingnormDelve,
    Ripley,
    Step,
    Threenorm,
    Twonorm,
)

# L*, then A* for the exponential and logistic losses.
REFERENCE = [
    (Gaussian(3, 1, 0.5), 0.30853753872599, 0.8824969025846, 0.83925278020358),
    (Gaussian(3, 1, 0.2), 0.18615622680832, 0.70599752206768, 0.61560052655117),
    (Gaussian(3, 2, 0.5), 0.15865525393146, 0.60653065971263, 0.51405584586706),
    (Gaussian(3, 2, 0.2), 0.1120665224562, 0.48522452777011, 0.38635285106712),
    (Gaussian(3, 3, 0.5), 0.066807201268858, 0.32465246735835, 0.24002099222877),
    (Gaussian(3, 3, 0.2), 0.049831998537576, 0.25972197388668, 0.1836683814719),
    (LabelNoise(Gaussian(3, 2, 0.5), 0.1), 0.22692420314517, 0.79350144604342, 0.71894798183714),
    (LabelNoise(Gaussian(3, 2, 0.2), 0.1), 0.18965321796496, 0.74242555061717, 0.65197933858422),
    (PowerMargin(0.5), 0.16666666666667, 0.66666666666667, 0.57378250681483),
    (PowerMargin(1), 0.25, 0.78539816339745, 0.72134752044448),
    (PowerMargin(2), 0.33333333333333, 0.87401918476404, 0.83486669754742),
    (Twonorm(), 0.022750131948179, 0.13533528323661, 0.087177714225518),
    (Threenorm(), 0.104633155608, 0.45518152912859, 0.36012746788201),
    (Ringnorm(), 0.014965409065597, 0.10213748173059, 0.060751711020818),
    (RingnormDelve(), 0.012396608103173, 0.087910545217485, 0.050831702924619),
    (Ripley(), 0.089326549718605, 0.3989960873267, 0.30993113540786),
]


@pytest.mark.parametrize(("truth", "bayes_risk", "exponential", "logistic"), REFERENCE)
def test_minimal_risks_match_the_reference_values(truth, bayes_risk, exponential, logistic):
    wanted = {None: bayes_risk, "exponential": exponential, "logistic": logistic}
    for loss, value in {**wanted, "hinge": 2 * bayes_risk}.items():
        found = truth.minimal_risk(loss)
        assert found.value == pytest.approx(value, abs=1e-10)
        assert found.error < 1e-9
    assert truth.bayes_risk == truth.minimal_risk().value


def test_a_fifth_of_labels_flipped_on_a_separable_problem_gives_bayes_risk_a_fifth():
    truth = LabelNoise(Step(margin=1.0), rate=0.2)
    X, y = truth.sample(40_000, seed=0)
    assert truth.bayes_risk == pytest.approx(0.2, abs=1e-15)
    assert np.mean(y != np.sign(X[:, 0])) == pytest.approx(0.2, abs=4 * 0.002)


@pytest.mark.parametrize("centre", [800.0, -1e6])
def test_mass_far_from_the_origin_is_found(centre):
    truth = GaussianMixture([centre - 1, centre + 1], [-1, 1])
    assert truth.bayes_risk == pytest.approx(ndtr(-1), abs=1e-12)


def test_a_narrow_class_inside_a_wide_one_is_found():
    s = 1e-4
    crossing = s * np.sqrt(2 * np.log(1 / s) / (1 - s**2))
    wanted = ndtr(-crossing / s) + ndtr(crossing) - 0.5
    assert GaussianMixture([0, 0], [-1, 1], [1, s**2]).bayes_risk == pytest.approx(wanted, rel=1e-8)


def test_a_shared_covariance_acts_only_through_the_mahalanobis_distance():
    rng = np.random.default_rng(0)
    root, shift = rng.normal(size=(6, 6)), rng.normal(size=6)
    means = [shift + root[:, 0], shift - root[:, 0]]
    truth = GaussianMixture(means, [1, -1], [root @ root.T] * 2, prior=0.2)
    assert truth.bayes_risk == pytest.approx(0.1120665224562, abs=1e-10)
    assert truth.bayes_degree == 1


@pytest.mark.parametrize(("dimension", "error"), [(1, 1e-10), (2, 1e-9), (4, 1e-4)])
def test_unequal_covariances_give_the_bhattacharyya_coefficient(dimension, error):
    """For the exponential loss, A* = 2 √(prior (1 − prior)) ∫ √(p₊ p₋)."""
    rng = np.random.default_rng(dimension)
    means = rng.normal(size=(2, dimension))
    P, Q = (R @ R.T + 0.3 * np.eye(dimension) for R in rng.normal(size=(2, dimension, dimension)))
    step, M, det = means[0] - means[1], (P + Q) / 2, np.linalg.det
    overlap = np.exp(-step @ np.linalg.solve(M, step) / 8) * (det(P @ Q) / det(M @ M)) ** 0.25
    found = GaussianMixture(means, [1, -1], [P, Q], prior=0.3).minimal_risk("exponential")
    assert found.error < error
    assert found.value == pytest.approx(2 * 0.21**0.5 * overlap, abs=4 * found.error + 1e-13)


def test_a_mixtures_eta_is_bayes_formula_and_its_draws_have_its_moments():
    means = np.array([[0.0, 1], [2, 0], [-1, -1]])
    covariances = [np.array([[2, 0.9], [0.9, 1]]), np.diag([0.5, 3]), 0.7 * np.eye(2)]
    truth = GaussianMixture(means, [1, -1, 1], [covariances[0], [0.5, 3], 0.7], [1, 5, 3], 0.4)
    weights = np.array([0.1, 0.6, 0.3])
    X, y = truth.sample(100_000, seed=0)
    parts = list(zip(weights, means, covariances, strict=True))
    a, b, c = (w * multivariate_normal(m, C).pdf(X[:100]) for w, m, C in parts)
    np.testing.assert_allclose(truth.eta(X[:100]), (a + c) / (a + b + c), rtol=1e-10)
    second = sum(w * (C + np.outer(m, m)) for w, m, C in parts)
    for points in (X, truth.nodes(2**14, seed=0).X):
        np.testing.assert_allclose(points.T @ points / len(points), second, atol=0.05)
    assert np.mean(y > 0) == pytest.approx(0.4, abs=0.006)
    assert np.isfinite(truth.eta(np.array([[1e4, -1e4]]))).all()


def test_a_planted_model_is_equally_hard_in_every_dimension():
    reach = 4 / np.sqrt(2)
    wanted = (np.log(2) - np.log1p(np.exp(-reach))) / reach
    for dimension in (1, 2, 300):
        assert Planted(dimension, norm=4).bayes_risk == pytest.approx(wanted, abs=1e-14)


def test_a_gap_leaves_no_mass_near_the_boundary():
    truth = PowerMargin(1.0, gap=0.2)
    assert np.abs(truth.sample(5000, seed=0)[0]).min() >= 0.2
    assert truth.bayes_risk == pytest.approx(0.2, abs=1e-14)
    assert truth.margin_exponent == np.inf
