import math

import numpy as np
import pytest

from bayesgap import InputError, KernelERM, LinearERM

pytestmark = pytest.mark.filterwarnings("error")
THREE = ["logistic", "exponential", "hinge"]


def test_tiny_features_get_their_large_weight():
    X = np.repeat([1e-6, -1e-6], 4)[:, None]
    model = LinearERM("logistic", 1e7, False).fit(X, [1, 1, 1, -1, -1, -1, -1, 1])
    assert model.coef_[0, 0] * 1e-6 == pytest.approx(math.log(3), rel=1e-8)


@pytest.mark.parametrize("radius", [5.0, 100.0])
def test_a_separable_sample_is_fitted_on_the_boundary(radius):
    model = LinearERM("logistic", radius, False).fit([[1.0], [-1.0]], [1, -1])
    assert model.coef_[0, 0] == pytest.approx(radius, rel=1e-12)
    assert model.objective_ == pytest.approx(math.log1p(math.exp(-radius)) / math.log(2))


@pytest.mark.parametrize("loss", THREE)
def test_margins_of_a_thousand_do_not_overflow(loss):
    X, y = np.array([[1000.0], [-1000.0], [1000.0], [1.0]]), [1, -1, -1, 1]
    model = LinearERM(loss, 1.0, False).fit(X, y)
    w = np.linspace(-2e-3, 2e-3, 40_001)
    least = model.surrogate(np.outer(w, X[:, 0] * y)).mean(axis=1).min()
    assert model.objective_ == pytest.approx(least, rel=1e-8)


@pytest.mark.parametrize("loss", THREE)
def test_a_score_of_zero_predicts_the_greater_label(loss):
    model = LinearERM(loss).fit([[1.0], [1.0]], ["a", "b"])
    assert model.decision_function([[3.0]]) == 0
    assert model.predict([[3.0]]) == ["b"]


@pytest.mark.parametrize("loss", THREE)
def test_features_that_are_all_zero_give_the_zero_function(loss):
    model = LinearERM(loss, 1.0, False).fit(np.zeros((3, 2)), [1, 1, -1])
    assert not model.coef_.any()
    assert model.objective_ == pytest.approx(1)


@pytest.mark.parametrize("atoms", [4, 256])
@pytest.mark.parametrize("radius", [0.1, 2.0, 100.0])
@pytest.mark.parametrize("loss", THREE)
@pytest.mark.parametrize(
    "family", [lambda *a: LinearERM(*a, False), lambda *a: KernelERM(*a, gamma=400)]
)
def test_each_orthonormal_atom_follows_its_majority_and_a_tie_scores_zero(
    family, loss, radius, atoms
):
    counts = np.random.default_rng(0).poisson(3, (atoms, 2))
    counts[:3] = [[5, 5], [0, 0], [1000, 1001]]
    X, y = np.eye(atoms).repeat(2, axis=0), np.resize([-1, 1], 2 * atoms)
    scores = family(loss, radius).fit(X, y, counts.ravel()).decision_function(np.eye(atoms))
    assert np.array_equal(np.sign(scores), np.sign(counts[:, 1] - counts[:, 0]))


@pytest.mark.parametrize("intercept", [True, False])
def test_the_rademacher_supremum_is_the_greatest_correlation_on_the_sphere(intercept):
    rng = np.random.default_rng(0)
    X, v = rng.normal(size=(20, 2 - intercept)), rng.choice([-1.0, 1.0], 20) + 0.2
    angle = np.linspace(0, 2 * math.pi, 20_000)
    features = np.column_stack([X, np.ones(20)])[:, :2]
    best = (v @ features @ [3 * np.cos(angle), 3 * np.sin(angle)]).max()
    model = LinearERM(radius=3, fit_intercept=intercept)
    assert model.rademacher_supremum(X, v) == pytest.approx(best, rel=1e-7)


def test_the_intercept_counts_towards_the_score_bound():
    assert LinearERM(radius=2).score_bound(1.0) == pytest.approx(2 * math.sqrt(2))
    assert LinearERM(radius=2, fit_intercept=False).score_bound(1.0) == 2
    assert LinearERM().score_bound(math.inf) == math.inf


def test_sizes_past_the_limits_are_refused():
    LinearERM().check_size(10**7, 10)
    LinearERM().check_size(100, 10**6)
    for rows, dimension in [(10**8, 10), (5_000, 5_000)]:
        with pytest.raises(InputError, match="at most"):
            LinearERM().check_size(rows, dimension)


def test_features_too_small_to_move_the_objective_still_get_their_sign():
    model = LinearERM("logistic", 1.0, False).fit([[1e-12], [-1e-12], [2e-12]], [-1, 1, -1])
    assert model.coef_[0, 0] == pytest.approx(-1)
