from itertools import product
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from bayesgap.theory.sign_averages import exact_rademacher

SETS = arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.floats(-3, 3))
quick = settings(derandomize=True, database=None, deadline=None, max_examples=40)


def test_one_constant_vector_gives_the_mean_distance_of_a_random_walk():
    assert exact_rademacher(np.ones((1, 10))) == pytest.approx(comb(10, 5) / 2**10)


@quick
@given(SETS)
def test_the_average_is_that_over_every_sign(vectors):
    n = vectors.shape[1]
    each = [max(abs(a @ signs) for a in vectors) for signs in product([-1, 1], repeat=n)]
    assert exact_rademacher(vectors) == pytest.approx(np.mean(each) / n, abs=1e-12)


@quick
@given(SETS, st.sampled_from([np.abs, np.sin, lambda a: np.clip(a, -1, 0.5)]))
def test_a_contraction_that_fixes_zero_at_most_doubles_the_average(vectors, contraction):
    assert exact_rademacher(contraction(vectors)) <= 2 * exact_rademacher(vectors) + 1e-12
