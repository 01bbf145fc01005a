"""The forms that data arrive in, and the errors for data that cannot be fitted."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.preprocessing import OneHotEncoder

from linreg import GradientDescentRegressor, LinearRegression, diagnose
from tests.benchmarks.problems import coefficients, correlated, rational_fit

both = pytest.mark.parametrize("model", [LinearRegression, GradientDescentRegressor])
RTOL = {LinearRegression: 1e-13, GradientDescentRegressor: 1e-6}


@both
@pytest.mark.parametrize("cell", [np.nan, np.inf, "?", "27,3"])
def test_a_bad_cell_is_named_and_changes_nothing(model, cell):
    fitted = model().fit(*correlated(9, 3))
    before = pickle.dumps(fitted)
    with pytest.raises(ValueError, match="'heat'"):
        fitted.fit(pd.DataFrame({"age": [1, 2, 4], "heat": [1, cell, 2]}), [1, 2, 3])
    assert pickle.dumps(fitted) == before


def test_too_many_columns_are_refused():
    X = OneHotEncoder().fit_transform(np.arange(200_000)[:, None])
    with pytest.raises(MemoryError, match="200,000 features"):
        LinearRegression().fit(X, np.ones(200_000))


def nanoseconds():
    """Counts, times that float64 cannot hold, and a target."""
    random = np.random.default_rng(0)
    X = random.integers(0, 999, (30, 2))
    return X + np.array([0, 1_798_761_600 * 10**9]), X @ [1, 0.1] + random.normal(size=30)


CONTAINERS = {
    "array": lambda X: X,
    "sparse": sparse.csr_array,
    "pandas": lambda X: pd.DataFrame({"count": X[:, 0] * 1.0, "time": X[:, 1]}),
    "nullable": lambda X: pd.DataFrame(X).astype({0: "Float32", 1: "Int64"}),
    "polars": lambda X: pl.DataFrame({"count": X[:, 0] * 1.0, "time": X[:, 1]}),
}


@both
@pytest.mark.parametrize("container", CONTAINERS)
def test_huge_integers_keep_every_digit(model, container):
    X, y = nanoseconds()
    found = model().fit(CONTAINERS[container](X), y)
    assert_allclose(coefficients(found), rational_fit(X, y), RTOL[model])


@pytest.mark.parametrize("container", CONTAINERS)
def test_huge_integers_keep_their_standard_errors(container):
    X, y = nanoseconds()
    found, expected = diagnose(CONTAINERS[container](X), y), diagnose(X - X[0], y)
    assert_allclose([found.coef, found.stderr], [expected.coef, expected.stderr], 1e-10)


def test_a_nullable_target_keeps_every_digit():
    X, _ = nanoseconds()
    found = LinearRegression().fit(X[:, :1], pd.Series(X[:, 1], dtype="Int64"))
    assert_allclose(coefficients(found), rational_fit(X[:, :1], X[:, 1]), 1e-13)


def test_a_masked_cell_is_missing():
    with pytest.raises(ValueError, match=r"missing value.*column 1"):
        LinearRegression().fit(np.ma.masked_equal([[1, 2], [2, -99], [4, 3]], -99), [1, 2, 3])


def test_chunks_that_fail_or_have_no_say_change_nothing():
    (X, y), model = correlated(20, 2), LinearRegression()
    for rows in slice(10), slice(10, 20):
        model.partial_fit(X[:3], -y[:3], [0, 0, 0]).partial_fit(X[rows], y[rows])
        with pytest.raises(ValueError, match="NaN"):
            model.partial_fit(X * np.nan, y)
        with pytest.raises(ValueError, match="sample_weight has shape"):
            model.partial_fit(X, y, [0, 0])
    assert_allclose(coefficients(model), rational_fit(X, y), 1e-13)


def test_diagnose_refuses_too_many_columns():
    with pytest.raises(MemoryError, match="200,000 features"):
        diagnose(np.ones((3, 200_000)), [1, 2, 3])
