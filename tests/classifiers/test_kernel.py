import math

import numpy as np
import pytest
from sklearn.metrics.pairwise import euclidean_distances, polynomial_kernel, rbf_kernel

from bayesgap import InputError, KernelERM, KernelSVM, LinearERM

KERNELS = {
    "gaussian": lambda X: rbf_kernel(X, gamma=0.5),
    "laplace": lambda X: np.exp(-0.5 * euclidean_distances(X)),
    "linear": lambda X: X @ X.T,
    "polynomial": lambda X: polynomial_kernel(X, gamma=0.5),
    "power_series": lambda X: 2 + 3 * (0.5 * X @ X.T) ** 4,
}
rng = np.random.default_rng(0)
y = rng.choice([-1.0, 1.0], 100)
X = rng.normal(size=(100, 3)) + y[:, None] / 2


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_class_is_described_by_its_kernel(kernel):
    model = KernelERM(radius=3, kernel=kernel, gamma=0.5, coefficients=[2, 0, 0, 0, 3])
    rows, v = np.vstack([X, X[:10]]), np.append(y, y[10:20]) * np.resize([1, 0, 2], 110)
    K = KERNELS[kernel](X)[np.ix_(*[np.arange(110) % 100] * 2)]
    assert model.kernel_diagonal(rows) == pytest.approx(K.diagonal())
    assert model.rademacher_supremum(rows, v) == pytest.approx(3 * math.sqrt(v @ K @ v))
    reach = np.linalg.norm(X, axis=1).max()
    assert model.score_bound(reach) == pytest.approx(3 * math.sqrt(K.max()))
    assert model.score_bound(math.inf) == (3 if kernel in ("gaussian", "laplace") else math.inf)


@pytest.mark.parametrize(
    ("settings", "intercept"),
    [({"kernel": "linear"}, False), ({"kernel": "polynomial", "degree": 1}, True)],
)
def test_a_kernel_of_degree_one_is_the_linear_family(settings, intercept):
    w, b = KernelERM("hinge", 1.0, **settings).fit(X, y).affine_rule()
    expected = LinearERM("hinge", 1.0, intercept).fit(X, y).affine_rule()
    assert np.append(w, b) == pytest.approx(np.append(*expected), abs=1e-6)


@pytest.mark.parametrize("coefficients", [[2], [2, 3], [0, 3, 0]])
def test_an_affine_rule_gives_the_scores(coefficients):
    model = KernelERM(kernel="power_series", gamma=0.3, coefficients=coefficients).fit(X, y)
    w, b = model.affine_rule()
    assert X @ w + b == pytest.approx(model.decision_function(X))


def test_other_kernels_have_no_affine_rule():
    assert KernelERM().fit(X, y).affine_rule() is None
    assert KernelERM(kernel="polynomial").fit(X, y).affine_rule() is None


def test_the_svm_is_the_hinge_minimiser_in_the_ball_of_its_own_norm():
    svm = KernelSVM(0.01, gamma=0.5).fit(X, y)
    norm = math.sqrt(svm.dual_coef_ @ svm.decision_function(X[svm.support_]))
    ball = KernelERM("hinge", norm, gamma=0.5).fit(X, y)
    assert norm < svm.class_radius == 10
    assert svm.objective_ == pytest.approx(ball.objective_ + 0.01 * norm**2, rel=1e-8)
    assert svm.decision_function(X) == pytest.approx(ball.decision_function(X), abs=1e-4)


def test_the_training_rows_are_kept_without_a_copy():
    assert KernelERM().fit(X, y).X_fit_ is X


def test_limits_count_distinct_rows_and_refuse_before_any_matrix_is_made():
    many = np.arange(20_000.0)[:, None]
    labels = np.resize([1, -1, 1], 20_000)
    assert KernelERM(kernel="laplace").fit(many % 5, labels).certified_
    with pytest.raises(InputError, match="12,000 distinct rows"):
        KernelERM(kernel="laplace").fit(many, labels)
    KernelSVM().check_size(50_000, 2)
    KernelSVM(kernel="polynomial").check_size(10**6, 2)
    for rows, dimension in [(50_000, 10), (10**6, 2)]:
        with pytest.raises(InputError, match="at most"):
            KernelSVM().check_size(rows, dimension)


def test_a_kernel_that_overflows_is_refused():
    with pytest.raises(InputError, match="overflows"):
        KernelERM(kernel="polynomial", degree=40).fit(X * 1e6, y)
