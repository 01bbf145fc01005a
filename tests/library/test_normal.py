"""The textbook formulas give the least-squares answer, or refuse."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

from linreg.datasets import wages
from linreg.normal import best_line, solve


@pytest.mark.parametrize("seed", range(20))
def test_solve_agrees_with_scikit_learn_whatever_the_units(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(3, 1, (40, 4)), rng.normal(size=40)
    units = 10.0 ** rng.integers(-30, 30, 4)
    fit = LinearRegression().fit(X, y)
    assert_allclose(solve(X * units, y), [*fit.coef_ / units, fit.intercept_], rtol=1e-8)


def test_best_line_agrees_with_numpy():
    x, y = wages()["education"], wages()["wage"]
    assert_allclose(best_line(x, y), np.polyfit(x, y, 1))


@pytest.mark.parametrize("offset", [1e5, 1e9, 1e12])
def test_a_distant_origin_is_refused_by_solve_and_harmless_to_best_line(offset):
    t = np.arange(4.0)
    assert_allclose(best_line(t + offset, 2 * t), [2, -2 * offset])
    with pytest.raises(ValueError, match="too nearly"):
        solve(t[:, None] + offset, 2 * t)


def test_solve_is_still_accurate_just_short_of_refusing():
    t = np.arange(4.0) / 7
    assert_allclose(solve(t[:, None] + 7000, 2 * t), [2, -14_000], rtol=1e-5)


@pytest.mark.parametrize(
    ("function", "features", "y", "complaint"),
    [
        (best_line, [0.1, 0.1, 0.1], [1, 2, 3], "x is constant"),
        (best_line, [0.3, 0.1 + 0.2], [1, 2], "x is constant"),
        (best_line, 2**60 + 100 * np.arange(3), [1, 2, 3], "subtract its first value"),
        (best_line, 1, 2, "x is constant"),
        (best_line, [1e200, 2e200], [1, 2], "too large"),
        (best_line, [1, 2, 3], [[1], [2], [3]], "y has shape"),
        (solve, [[1, 0], [0, 1], [1, 0]], [1, 2, 3], "dependent"),
        (solve, [[1, 0], [2, 0], [4, 0]], [1, 2, 3], "Column 1 is constant"),
        (solve, [[1, 2], [3, 5]], [1, 2], "2 rows cannot fix 3 parameters"),
        (solve, [1, 2, 3], [1, 2, 3], "rows, features"),
    ],
)
def test_errors_name_the_cause(function, features, y, complaint):
    with pytest.raises(ValueError, match=complaint):
        function(features, y)
