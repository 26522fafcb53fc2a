import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dsmtools._fast.products import linear


@given(st.integers(1, 50), st.integers(1, 20), st.integers(1, 20), st.sampled_from("CF"))
def test_a_linear_map_of_any_shape_is_the_matrix_product(rows, inputs, outputs, order):
    rng = np.random.default_rng(0)
    x, weights = (rng.normal(size=(n, inputs)).astype("f4", order) for n in (rows, outputs))
    np.testing.assert_allclose(linear(x, weights), x.astype(float) @ weights.T, atol=1e-5)
