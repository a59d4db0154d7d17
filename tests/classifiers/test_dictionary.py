"""0–1 ERM over dictionaries."""

import numpy as np
import pytest

from bayesgap.classifiers import DictionaryERM, HalfspaceERM
from bayesgap.errors import InputError

LINE = np.linspace(-0.95, 0.95, 40)[:, None]


def test_monomials_come_in_order_of_degree():
    assert DictionaryERM(degree=2).features([[2, 3]]).tolist() == [[2, 3, 4, 6, 9]]
    assert DictionaryERM(size=3, scale=2).features([[4]]).tolist() == [[2, 4, 8]]


def test_fourier_functions_are_orthogonal_on_the_square():
    side = np.arange(-8, 8) / 8
    values = DictionaryERM("fourier", degree=2).features([(a, b) for a in side for b in side])
    assert values.T @ values / len(values) == pytest.approx(np.eye(12) / 2, abs=1e-12)


def test_bumps_peak_at_evenly_spaced_centres():
    values = DictionaryERM("radial", size=2).features([[-0.5], [0.5]])
    assert values == pytest.approx(np.array([[1, np.exp(-2)], [np.exp(-2), 1]]))


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
def test_a_polynomial_changes_sign_as_often_as_its_degree_and_no_more(degree):
    model = DictionaryERM(degree=degree)
    x = np.linspace(-1, 1, model.vc_dimension(1) + 1)[:, None]
    y = (-1) ** np.arange(len(x))
    assert model.fit(x[1:], y[1:]).objective_ == 0
    assert model.fit(x, y).objective_ == 1 / len(x)


@pytest.mark.parametrize("dictionary", ["polynomial", "fourier", "radial", np.square])
def test_a_dictionary_fits_an_interval_that_no_half_space_can(dictionary):
    y = np.where(np.abs(LINE[:, 0]) < 0.5, 1, -1)
    model = DictionaryERM(dictionary, size=3).fit(LINE, y)
    assert (model.predict(LINE) == y).all()
    assert model.affine_rule() is None
    assert HalfspaceERM().fit(LINE, y).objective_ == 0.25


def test_only_a_full_set_of_monomials_holds_the_polynomials():
    assert DictionaryERM(degree=2).holds_polynomials(2, 3)
    assert not DictionaryERM(size=8).holds_polynomials(2, 3)
    assert not DictionaryERM("fourier", degree=5).holds_polynomials(1, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"dictionary": "wavelet"}, "polynomial"),
        ({"degree": 0}, "degree"),
        ({"size": 10_001}, "at most 10,000"),
        ({"scale": 1e-200}, "NaN or infinity"),
        ({"dictionary": lambda X: X[:1]}, "one row for each"),
    ],
)
def test_a_bad_dictionary_is_refused_with_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        DictionaryERM(**arguments).fit(LINE, np.sign(LINE[:, 0]))
