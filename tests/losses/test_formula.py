import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgap.errors import InputError
from bayesgap.losses import get_loss
from bayesgap.losses.formula import Formula

NAMES = {name: getattr(mpmath, name) for name in ("exp", "log", "sqrt", "tanh")}


def in_mpmath(text):
    return eval(f"lambda z: {text}", {**NAMES, "e": mpmath.e})


@pytest.mark.parametrize(
    "text",
    [
        "log(exp(-z) + 1)",
        "-log(1/(1 + exp(-z)))",
        "-log(exp(z)/(1 + exp(z)))",
        "max(-z, 0) + log(1 + exp(-abs(z)))",
        "log(1 + e**-z)",
        "log(1 + 2**(-3*z))",
        "exp(-z)/(1 + exp(-z))",
        "(1 + exp(z))**-2 * log(1 + exp(-z))",
        "(1 + tanh(-z))/2",
        "sqrt(1 + exp(-z/2))",
        "max(0, 0.3 - z) - max(0, -z)",
    ],
)
def test_other_spellings_are_stable_too(text):
    z = np.array([-900.0, -40.0, -0.5, 0.7, 40.0, 900.0])
    with mpmath.workdps(100):
        exact = np.array([[*mpmath.diffs(in_mpmath(text), mpmath.mpf(x), 2)] for x in z], float).T
    np.testing.assert_allclose(get_loss(text).derivatives(z), exact, rtol=1e-12, atol=1e-16)


def test_infinity_minus_infinity_is_done_again_in_a_wider_arithmetic():
    assert get_loss("exp(-z) - exp(-z/2) + 1")(-2000.0) == np.inf


def test_a_kink_that_cancels_leaves_the_true_slope():
    loss = get_loss("max(z, 0) - z + log(1 + exp(-abs(z)))")
    assert loss.derivatives(0.0)[1] == -0.5
    assert (loss.smooth, loss.convex) == (True, True)


@pytest.mark.parametrize(
    ("text", "kinks"),
    [
        ("max(0, 1 - 3*z)", [1 / 3]),
        ("sqrt((1 - z)**2)", [1]),
        ("min(2, exp(-z))", [-np.log(2)]),
        ("min(4, (1 - z)**2)", [-1, 3]),
        ("1 if -1 < z <= 0.1 or not z < 5000 else 2", [-1, 0.1, 5000]),
        ("max(0.001 - abs(z - 7.3), 0)", [7.299, 7.3, 7.301]),
        ("max(0, 1 - z, -5 - z)", [1]),
    ],
)
def test_kinks_are_found(text, kinks):
    assert get_loss(text).kinks == pytest.approx(kinks, rel=1e-14)


def test_at_a_jump_the_comparison_decides_the_value():
    z = [-1e-300, 0.0, 1e-300]
    assert get_loss("1 if z <= 0 else 0")(z).tolist() == [1, 1, 0]
    assert get_loss("1 if z < 0 else 0")(z).tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    "text", ["exp(-z) + 1e-6*(z < 3)", "max(0, 1 - z)**0.99", "min(1000, max(0, 1 - z))"]
)
def test_a_slight_or_distant_lapse_from_convexity_is_seen(text):
    assert not get_loss(text).convex


def _grown(parts):
    unary = ["exp({}/4)", "tanh({})", "abs({})", "(-{})", "({})**2", "log(1 + exp({}))"]
    binary = ["({} + {})", "({} - {})", "({} * {})", "({} / (2 + exp({})))", "max({}, {})"]
    binary += ["min({}, {})", "({} if z < 0.6 else {})", "(sqrt(1 + ({})**2) + 1 - tanh({}))"]
    return st.one_of(
        st.builds(str.format, st.sampled_from(unary), parts),
        st.builds(str.format, st.sampled_from(binary), parts, parts),
    )


@settings(derandomize=True, database=None, deadline=None, max_examples=120)
@given(st.recursive(st.sampled_from(["z", "z", "1", "0.5", "(2*z - 1)"]), _grown, max_leaves=5))
def test_any_formula_has_the_value_and_derivatives_that_python_gives_it(text):
    z = np.array([-1.37, -0.21, 0.43, 1.19])
    with mpmath.workdps(30):
        exact = np.array([[*mpmath.diffs(in_mpmath(text), mpmath.mpf(x), 2)] for x in z], float).T
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(Formula(text).derivatives(z), exact, rtol=1e-9, atol=1e-11)
        np.testing.assert_allclose(Formula(text).value(z), exact[0], rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(1-z)^2", r"write \*\* for a power"),
        ("max(0, 1 - x)", "'x'. The margin .* is called z"),
        ("max(0, 1 − z)", "typographic dash"),
        ("np.exp(-z)", "bare name"),
        ("ln(1 + exp(-z))", "write log"),
        ("lambda z: exp(-z)", "right-hand side"),
        ("max(0, 1 - 2z)", r"write \* between"),
        ("|1 - z|", r"abs\(...\)"),
        ("expp(-z)", "Did you mean 'exp'"),
        ("log(2, z)", "one argument"),
        ("max(1 - z)", "from 2 to 16 arguments"),
        ("max(0, 1 - z", "never closed"),
        ("1 if z else 0", "must be a comparison"),
        ("1 if z == 0 else 0", "compares with <"),
        ("z.real", "not allowed"),
        ("1e999 + z", "limit of 1e300"),
        ("z + " * 200 + "z", "may have 500 characters"),
        ("-" * 60 + "(z)", "limit of 50 levels"),
        ("(0<" * 15 + "z" + "<1)" * 15, "limit of 1,000 operations"),
        ("1 - z", "negative at z = 2"),
        ("log(z)", "undefined"),
        ("1/z**2", "infinite at z = 0"),
        ("9**9**9**9 + z", "infinite"),
    ],
)
def test_a_bad_formula_is_told_what_is_wrong(text, message):
    with pytest.raises(InputError, match=message):
        get_loss(text)


def test_a_formula_is_never_executed(tmp_path):
    target = tmp_path / "made"
    for text in (f"open({str(target)!r}, 'w') and z", "print(z)"):
        with pytest.raises(InputError):
            get_loss(text)
    assert not target.exists()
