"""The route that starts in float32 is as right as the careful one, or else stands aside."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg import LinearRegression
from linreg.exact import least_squares
from linreg.solver import products, single
from linreg.solver.kernels import accumulate
from linreg.solver.table import Table
from tests.benchmarks.problems import coefficients, correlated

LATE = np.arange(2000)[:, None] > 1000  # rows that the first trial does not see
EASY = {
    "plain": lambda X: X,
    "by column": np.asfortranarray,
    "float32": lambda X: X.astype("f4"),
    "integers": lambda X: (10 * X).astype(int),
    "units": lambda X: X * np.logspace(-6, 6, X.shape[1]),
    "a constant": lambda X: np.c_[X, np.full(len(X), 0.1)],
}
HARD = {
    "a duplicate": lambda X: np.c_[X, 2.54 * X[:, 0]],
    "every dummy": lambda X: np.c_[X, np.eye(3)[np.arange(len(X)) % 3]],
    "nearly a duplicate": lambda X: np.c_[X, X[:, 0] + 1e-5 * X[::-1, 1]],
    "huge offsets": lambda X: X + 1e9,
    "too large for float32": lambda X: X * 1e30,
    "too small for float32": lambda X: np.c_[X[:, :1] * 1e-30, X[:, 1:]],
    "a late jump": lambda X: X + 1e5 * LATE,
}


@pytest.fixture(autouse=True)
def few_columns_will_do(monkeypatch):
    monkeypatch.setattr(single, "MANY_COLUMNS", 20)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("problem", [*EASY, *HARD])
def test_the_fit_is_the_careful_one(problem, weighted):
    X, y = correlated(2000, 30)
    X = (EASY | HARD)[problem](X)
    weights = np.arange(len(y)) % 4 if weighted else None
    expected, found = least_squares(X, y, weights), LinearRegression().fit(X, y, weights)
    assert (single.fit(Table.of(X, y, weights), True) is not None) == (problem in EASY)
    assert found.rank_ == expected.rank
    assert_allclose(coefficients(found), [expected.intercept, *expected.coef], 1e-9)


def test_through_the_origin():
    X, y = correlated(2000, 30)
    X -= X[0]
    found = single.fit(Table.of(X, y), fit_intercept=False)
    assert_allclose(found.coef[0], least_squares(X, y, fit_intercept=False).coef, 1e-9)
    assert found.intercept == 0


def test_the_rows_expose_a_dependent_column_that_rounding_set_free(monkeypatch):
    def badly_rounded(origin, dtype, blocks):
        total = accumulate(origin, dtype, blocks)
        return total * (1 + 1e-4 * np.eye(len(total), dtype=dtype) * (dtype == np.float32))

    monkeypatch.setattr(products, "accumulate", badly_rounded)
    X, y = correlated(2000, 30)
    X -= X[0]
    assert LinearRegression().fit(np.c_[X, X[:, :9].sum(axis=1)], y).rank_ == 30


def test_a_late_missing_value_is_named():
    X, y = correlated(2000, 30)
    X[-1, 7] = np.nan
    with pytest.raises(ValueError, match=r"NaN.*column 7"):
        LinearRegression().fit(X, y)
