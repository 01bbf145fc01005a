"""The quick pass multiplies in several ways, by the table's shape and the processor."""

import tracemalloc

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from linreg import LinearRegression
from linreg.solver import kernels, products
from linreg.solver.table import Table
from tests.benchmarks.problems import correlated

SHAPES = [(7, 2), (50_001, 1), (30_003, 5), (12_003, 9), (7_001, 20), (2_001, 70)]


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("targets", [1, 2])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_way_gives_the_same_products(monkeypatch, shape, weighted, order, targets, in_place):
    monkeypatch.setattr(kernels, "multiplies_in_place", lambda: in_place)
    random = np.random.default_rng(0)
    X = np.asarray(random.normal(5, 1, shape), order=order)
    y = random.normal(size=(len(X), targets))
    weights = random.uniform(size=len(y)) if weighted else None
    found = products.Products.of(Table.of(X, y, weights), fit_intercept=True)
    Z = np.c_[np.ones(len(y)), X, y] - found.origin
    expected = Z.T * (weights if weighted else 1) @ Z
    np.testing.assert_allclose(found.matrix, expected, atol=1e-12 * len(y))


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", [(10**6, 1), (200_000, 20), (50_000, 100)])
def test_a_tall_fit_needs_under_a_tenth_of_x(shape, weighted, order):
    X, y = correlated(*shape)
    X, weights = np.asarray(X, order=order), np.linspace(1, 2, len(y)) if weighted else None
    LinearRegression().fit(X, y, weights)  # the first fit also finds the BLAS libraries
    with threadpool_limits(2):
        tracemalloc.start()
        LinearRegression().fit(X, y, weights)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < X.nbytes / 10
