"""The partial SVD against LAPACK's, and the products that it rests on against NumPy's."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import dsmtools as dsm
from dsmtools._fast.products import product as product_of
from dsmtools.stages import reductions
from dsmtools.stages.metrics import similarities
from tests.stages.test_stages import tables


def both_solvers(matrix, k):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reductions, "in_full", lambda shape, k: False)
        return dsm.decompose(matrix, k), dsm.decompose(matrix)


def random_cells(rows, columns, seed=0):
    return sparse.random_array((rows, columns), density=0.05, rng=seed, format="csr")


def cosines(svd, parts, side):
    vectors = svd.reduce(parts, side)
    return similarities(vectors, vectors)


# Up to about 230 rows, the Gram matrix is formed whole.
@pytest.mark.parametrize("size", [50, 250])
@pytest.mark.parametrize("form", ["wide", "tall", "symmetric", "centred", "low rank", "few rows"])
@settings(max_examples=3)
@given(st.integers(0, 1000), st.integers(1, 8), st.sampled_from([0, 0.5, 1]))
def test_lanczos_agrees_with_lapack(size, form, seed, dim, eig):
    x = random_cells(size, size + 30, seed) + sparse.eye_array(size, size + 30) / 3
    matrix = {
        "wide": x,
        "tall": x.T,
        "symmetric": x[:, :size] + x[:, :size].T,
        "centred": dsm.Centre()(x),
        "low rank": x[:, :3] @ x[:3],
        "few rows": sparse.diags_array(1.0 * (np.arange(size) < 3)) @ x,
    }[form]
    svd = dsm.SVD(dim, eig)
    partial, full = both_solvers(matrix, svd.needs)
    for side in "uv":
        assert_allclose(svd.reduce(partial, side), svd.reduce(full, side), atol=1e-6)


@pytest.mark.parametrize(("copies", "dim"), [(2, 3), (2, 4), (3, 7), (16, 17), (20, 20), (20, 41)])
def test_lanczos_finds_every_copy_of_a_tied_value(copies, dim):
    # The second block keeps the first from being found whole, by running out of directions.
    blocks = [np.diag([9.0, 8.5])] * copies + [random_cells(500, 510) / 2]
    svd = dsm.SVD(dim)
    partial, full = both_solvers(sparse.block_diag(blocks), svd.needs)
    assert_allclose(svd.reduce(partial), svd.reduce(full), atol=1e-6)


@pytest.mark.parametrize(
    "form", ["plain", "centred", "island", "faint", "ties", "near ties", "low rank"]
)
def test_single_precision_is_kept_only_where_it_is_enough(form, monkeypatch):
    x = random_cells(260, 300)
    matrix = {
        "plain": x,
        "centred": dsm.Centre()(x),
        "island": sparse.block_diag([x, np.ones((2, 2))]),
        "faint": sparse.block_array([[x, None], [1e-5 * x[:1], np.ones((1, 1))]]),
        "ties": sparse.block_diag([x, x]),
        "near ties": sparse.block_diag([x, (1 + 1e-7) * x]),
        "low rank": x[:, :4] @ x[:4],
    }[form]
    monkeypatch.setattr("dsmtools._fast.svd.SINGLE_FROM", 0)
    svd = dsm.SVD(6)
    partial, full = both_solvers(matrix, svd.needs)
    error = abs(partial.s[:4] / full.s[:4] - 1).max()
    assert error < 1e-12 if form in ("ties", "near ties", "low rank") else 1e-10 < error < 1e-6
    for side in "uv":
        assert_allclose(cosines(svd, partial, side), cosines(svd, full, side), atol=3e-4)


@given(tables, st.integers(1, 16), st.booleans())
def test_the_compiled_product_agrees_with_numpy(table, columns, transposed):
    full = table.T if transposed else table
    block = np.arange(full.shape[1] * columns).reshape(-1, columns) - 7.0
    found = product_of(sparse.csr_array(table, dtype="f4"), block, transposed)
    assert_array_equal(found, full @ block)


@given(tables)
def test_offset_matrix_acts_as_its_cells(table):
    floored = dsm.ClippedPMI(floor=-2)(sparse.csr_array(table))
    matrix, full = dsm.Centre()(floored), floored.toarray()
    expected = full - full.mean(axis=0) - full.mean(axis=1, keepdims=True) + full.mean()
    rows, columns = matrix.shape
    assert_allclose(matrix.toarray(), expected, atol=1e-12)
    assert_allclose(matrix.times(np.eye(columns)), expected, atol=1e-12)
    assert_allclose(matrix.times(np.eye(rows), transposed=True), expected.T, atol=1e-12)
