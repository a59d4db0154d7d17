import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bayesgap.study.statistics import mean_of, replicates_needed, slope_of, too_skewed

SIZES = [64, 256, 1024, 4096]
SEEDS = np.random.SeedSequence(0).spawn(4)


def test_the_interval_is_students():
    values = np.random.default_rng(0).exponential(size=12)
    mean = mean_of(values)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (mean.low, mean.high) == pytest.approx(expected)
    assert mean.error == pytest.approx(stats.sem(values))


def test_the_mean_is_arithmetic_and_one_replicate_has_no_error():
    assert mean_of(np.array([0.001, 0.001, 0.1])).value == pytest.approx(0.034)
    assert np.isnan(mean_of(np.array([0.5])).error)


@settings(derandomize=True, database=None, deadline=None, max_examples=20)
@given(st.floats(-2, 1), st.floats(1e-3, 1e3))
def test_a_power_law_gives_its_exponent(power, scale):
    noise = np.linspace(0.5, 1.5, 20)
    slope = slope_of(SIZES, [scale * n**power * noise for n in SIZES], SEEDS)
    assert slope.value == pytest.approx(power, abs=1e-9)
    assert slope.low < power < slope.high


@pytest.mark.parametrize("replicates", [200, 3000])
def test_the_resampled_error_agrees_with_the_delta_method(replicates):
    rng = np.random.default_rng(1)
    values = [rng.exponential(1 / n, replicates) for n in SIZES]
    x = np.log(SIZES) - np.log(SIZES).mean()
    expected = np.linalg.norm(x * [stats.sem(v) / v.mean() for v in values]) / (x @ x)
    assert slope_of(SIZES, values, SEEDS).error == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("last", [np.zeros(50), np.r_[np.zeros(48), 1.0, 1.0]])
def test_one_mean_lost_in_noise_leaves_no_slope(last):
    slope = slope_of(SIZES, [np.linspace(1, 2, 50)] * 3 + [last], SEEDS)
    assert np.isnan(slope.value)
    assert "n = 4,096" in slope.unresolved


def test_halving_the_error_takes_four_times_the_replicates():
    mean = mean_of(np.tile([0.0, 2.0], 50))
    assert replicates_needed(mean, 100, mean.error / 2) == 400


def test_skewed_cells_are_flagged_until_they_have_enough_replicates():
    squares = stats.norm.ppf(np.linspace(0.5, 1, 2001)[:-1]) ** 2
    assert too_skewed(squares[19::20])
    assert not too_skewed(squares)
    assert not too_skewed(np.linspace(0, 1, 100))
