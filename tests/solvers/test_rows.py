import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgap.solvers.rows import merge_rows

entries = st.sampled_from([0.0, -0.0, 1.0, -1.0, 5e-324, 1 + 2**-52])
rows = st.tuples(entries, entries, st.sampled_from([-1.0, 1.0]), st.integers(0, 3))


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(rows, min_size=1, max_size=40))
def test_merging_agrees_with_a_dictionary(table):
    expected = {}
    for i, (a, b, label, weight) in enumerate(table):
        if weight:
            expected.setdefault((a, b), [i, 0, 0])[1 if label > 0 else 2] += weight
    data = np.array(table)
    merged = merge_rows(data[:, :2], data[:, 2].copy(), data[:, 3].copy())
    assert np.column_stack(merged).tolist() == list(expected.values())
