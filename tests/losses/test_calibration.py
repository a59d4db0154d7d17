import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from bayesgap.errors import InputError
from bayesgap.losses import calibrate, get_loss, sign

quick = settings(derandomize=True, database=None, deadline=None, max_examples=15)


def test_s_and_the_sharp_constant_are_the_known_ones(loss, known):
    found = calibrate(loss)
    assert (found.calibrated, found.convex) == (known.s is not None, known.convex)
    assert (found.s, found.attained_at) == (known.s, known.attained_at)
    assert found.c == pytest.approx(known.c, abs=1e-6 if callable(loss.definition) else 1e-12)
    assert (found.counterexample is None) == found.calibrated


def test_psi_is_the_known_one(loss, known):
    t = np.append(0, np.random.default_rng(0).random(200))
    np.testing.assert_allclose(calibrate(loss).psi(t), known.psi(t), rtol=0, atol=1e-12)


@pytest.mark.parametrize("name", ["exponential", "smoothed_hinge", "dwd", "savage"])
def test_psi_keeps_its_digits_where_the_two_risks_cancel(name, every_known):
    (known,) = (known for known in every_known if known.name == name)
    t = 10.0 ** -np.arange(1, 60, 0.5)
    np.testing.assert_allclose(calibrate(name).psi(t), known.psi(t), rtol=1e-6)


@pytest.mark.parametrize("name", ["logistic", "hinge", "smoothed_hinge", "savage"])
def test_psi_inverse_undoes_psi(name):
    found, t = calibrate(name), np.array([0, 1e-30, 1e-6, 0.01, 0.3, 0.999, 1])
    np.testing.assert_allclose(found.psi_inverse(found.psi(t)), t, rtol=1e-8)
    assert found.psi_inverse([-1e-17, 50.0, np.inf]).tolist() == [0, 1, 1]


def test_no_surrogate_excess_limits_the_risk_of_an_uncalibrated_loss():
    assert calibrate("perceptron").psi_inverse(0.0) == 1
    assert calibrate("max(0, 1 - z, 1 - 2*z)").psi_inverse(0.0) == pytest.approx(1 / 3)


@quick
@given(seed=st.integers(0, 2**32), size=st.sampled_from([1e-3, 0.3, 3.0]))
def test_no_classifier_breaks_either_inequality(known, seed, size):
    rng, loss, found = np.random.default_rng(seed), get_loss(known.name), calibrate(known.name)
    weights, eta, f = rng.dirichlet(np.ones(3)), rng.random(3), size * rng.normal(size=3)
    excess = weights @ (np.abs(2 * eta - 1) * (sign(f) != sign(eta - 0.5)))
    surrogate = weights @ (loss.conditional_risk(eta, f) - loss.minimal_risk(eta))
    assert found.psi(excess) <= surrogate + 1e-14
    if found.calibrated:
        assert excess <= found.c * (surrogate + 1e-14) ** (1 / found.s)


def test_one_atom_comes_within_a_thousandth_of_the_sharp_constant(known):
    found, loss = calibrate(known.name), get_loss(known.name)
    if not found.calibrated:
        assert found.attained_t is None
        return
    t = max(found.attained_t, 1e-4)
    eta = (1 - t) / 2
    surrogate = loss.conditional_risk(eta, [0.0, 1.0]).min() - loss.minimal_risk(eta)
    assert t / surrogate ** (1 / found.s) == pytest.approx(found.c, rel=1e-3)


@pytest.mark.parametrize("p", [1.25, 1.5, 3, 4])
def test_exponents_other_than_one_and_two_are_found(p):
    # h(u) = 1 − tu + |u|^p, so ψ(t) = (p − 1)(t/p)^s with s = p/(p − 1).
    found, s = calibrate(f"1 - z + abs(z)**{p}"), p / (p - 1)
    assert found.s == pytest.approx(s, rel=1e-12)
    assert found.c == pytest.approx(p / (p - 1) ** (1 / s), rel=1e-8)


@settings(quick, max_examples=8)
@given(height=st.floats(1e-6, 1e6), rate=st.floats(0.01, 50))
def test_stretching_the_margin_changes_nothing_and_stretching_the_loss_scales_c(height, rate):
    found = calibrate(f"{height!r} * exp(-{rate!r} * z)")
    assert (found.s, found.c) == (2, pytest.approx(math.sqrt(2 / height), rel=1e-9))


def test_a_barely_smoothed_hinge_has_exponent_two_though_no_double_shows_it():
    found = calibrate("log(1 + exp(100*(1 - z)))/100")
    assert (found.s, found.c, found.attained_at) == (2, pytest.approx(1), "t = 1")
    assert found.psi(1e-12) == pytest.approx(1e-12, rel=0.2)


def test_a_supremum_inside_the_interval_is_located():
    # Past t = 0.2 the best score stays at the kink 0.1, so ψ(t) = 0.1t − 0.01, until t = 0.4.
    found = calibrate("1 - z + z**2 + 0.2*max(0, abs(z) - 0.1)")
    t = np.linspace(0.01, 1, 9901)
    best = np.where(t < 0.2, t / 2, np.maximum(0.1, (t - 0.2) / 2))
    ratio = t / np.sqrt(t * best - best**2 - 0.2 * np.maximum(0, best - 0.1))
    assert found.c == pytest.approx(ratio.max(), rel=1e-7)
    assert found.attained_t == pytest.approx(t[ratio.argmax()], abs=1e-3)
    assert 0.2 < found.attained_t < 1


def test_psi_is_the_convex_envelope_where_the_gain_is_not_convex():
    loss = get_loss("1 - z if z < -0.1 else 0.8 if z <= 0.1 else 0.3*exp(-z)")
    t, u = np.linspace(0, 1, 501), np.linspace(0.1, 14, 4001) + 1e-9
    u = np.concatenate([u, -u, [0]])
    risks = loss.conditional_risk((1 + t[:, None]) / 2, u)
    gain = risks[:, u <= 0].min(axis=1) - risks.min(axis=1)
    corners = np.sort(ConvexHull(np.c_[[*t, 0.5], [*gain, 1e6]]).vertices)[:-1]
    envelope = np.interp(t, t[corners], gain[corners])
    assert (gain - envelope).max() > 0.01
    np.testing.assert_allclose(calibrate(loss).psi(t), envelope, atol=1e-5)


@pytest.mark.parametrize(
    "spec",
    [
        "perceptron",
        "1 + (z + 1)**2",  # strictly convex and smooth, but rising at 0
        "1 + z**2",
        "max(0, 1 - z, 1 - 1.001*z)",  # a slight corner at 0
        "1 + tanh(z)",
        "z < 0",  # a score of 0 costs nothing
        lambda z: max(0, 1 - z, 1 - 2 * z),
    ],
)
def test_an_uncalibrated_loss_gets_a_counterexample_that_holds(spec):
    found, loss = calibrate(spec), get_loss(spec)
    example = found.counterexample
    assert (found.calibrated, found.s, found.c) == (False, None, None)
    assert sign(example.score) != sign(example.eta - 0.5)
    assert example.excess_risk == pytest.approx(abs(2 * example.eta - 1))
    assert example.excess_risk > 0 == example.surrogate_excess
    others = loss.conditional_risk(example.eta, np.linspace(-20, 20, 4001))
    assert loss.conditional_risk(example.eta, example.score) <= others.min() + 1e-14
    assert "counterexample" in found.summary()


def test_the_zero_one_loss_is_its_own_surrogate():
    found = calibrate("1 if z <= 0 else 0")
    assert (found.convex, found.s, found.c) == (False, 1, 1)


def test_a_function_with_infinite_curvature_at_zero_is_not_taken_for_uncalibrated():
    found = calibrate(lambda z: 1 - z + np.abs(z) ** 1.5)
    assert (found.s, found.c) == (3, pytest.approx(1.5 * 2 ** (1 / 3), rel=1e-4))


def test_the_summary_gives_the_findings_and_says_that_they_are_numerical():
    text = calibrate("logistic").summary()
    for part in ("1.17741, approached as t → 0", "2.828427", "numerical", "exact slopes"):
        assert part in text
    assert "no: it is under 1 at z = 0" in calibrate("smoothed_hinge").summary()
    assert "finite-difference" in calibrate(lambda z: np.exp(-z)).summary()


@pytest.mark.parametrize("t", [-0.1, 1.5, np.nan])
def test_psi_refuses_what_is_no_excess_risk(t):
    with pytest.raises(InputError, match=r"in \[0, 1\]"):
        calibrate("hinge").psi([0.5, t])
