"""Both estimators against exact arithmetic, and as scikit-learn estimators."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_regression
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info

from linreg import GradientDescentRegressor, LinearRegression
from tests.benchmarks.problems import HARD, coefficients, correlated, rational_fit

both = pytest.mark.parametrize("model", [LinearRegression, GradientDescentRegressor])
seeds = pytest.mark.parametrize("seed", range(4))
RTOL = {LinearRegression: 1e-13, GradientDescentRegressor: 1e-6}


@parametrize_with_checks([LinearRegression(), GradientDescentRegressor()])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@both
@seeds
@pytest.mark.parametrize("problem", HARD)
def test_hard_problems_in_any_row_order(model, problem, seed):
    random = np.random.default_rng(seed)
    X, y = HARD[problem](random)
    order = random.permutation(len(y))
    if model is GradientDescentRegressor and problem == "polynomial":
        with pytest.raises(ValueError, match=r"collinear.*LinearRegression"):
            model().fit(X, y)
    else:
        found = coefficients(model().fit(X[order], y[order]))
        assert_allclose(found, rational_fit(X, y), RTOL[model])


@both
@seeds
def test_weights_are_repeats(model, seed):
    X, y = correlated(40, 3, seed)
    counts = np.random.default_rng(seed).integers(0, 4, 40)
    X[counts == 0] = 1e300
    expected = rational_fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert_allclose(coefficients(model().fit(X, y, counts)), expected, RTOL[model])


@pytest.mark.parametrize("size", [1, 7])
@pytest.mark.parametrize("problem", HARD)
def test_chunks(problem, size):
    (X, y), model = HARD[problem](np.random.default_rng(0)), LinearRegression()
    for start in range(0, len(y), size):
        model.partial_fit(X[start : start + size], y[start : start + size])
    assert_allclose(coefficients(model), rational_fit(X, y), 1e-11)


@both
@pytest.mark.parametrize("unit", [1e-9, 2.54, 1e9])
def test_a_duplicate_in_other_units_shares_the_slope(model, unit):
    X, y = correlated(30, 2)
    b, w, v = rational_fit(X, y)
    found = model().fit(np.c_[X, X[:, 1] * unit, np.full(30, 0.1)], y)
    expected = [b, w, v / (1 + unit**2), v * unit / (1 + unit**2), 0]
    assert_allclose(coefficients(found), expected, 1e-6)


@pytest.mark.parametrize("shape", [(1, 3), (8, 20), (8, 600)])
def test_wide_data_get_the_least_norm(shape):
    X, y = correlated(*shape)
    model = LinearRegression().fit(X, y)
    expected = np.linalg.pinv(X - X.mean(axis=0), 1e-10) @ (y - y.mean())
    assert_allclose(model.coef_, expected, atol=1e-11)
    assert model.rank_ == len(y) - 1


@both
def test_sparse_one_hot(model):
    random = np.random.default_rng(0)
    X, y = OneHotEncoder().fit_transform(random.integers(0, 9, (300, 3))), random.normal(size=300)
    expected = np.linalg.pinv(X.toarray() - X.toarray().mean(axis=0), 1e-10) @ y
    assert_allclose(model().fit(X, y).coef_, expected, 1e-6)


@both
@pytest.mark.parametrize("cell", [np.nan, np.inf, "?", "27,3"])
def test_a_bad_cell_is_named_and_changes_nothing(model, cell):
    fitted = model().fit(*correlated(9, 3))
    before = pickle.dumps(fitted)
    with pytest.raises(ValueError, match="'heat'"):
        fitted.fit(pd.DataFrame({"age": [1, 2, 4], "heat": [1, cell, 2]}), [1, 2, 3])
    assert pickle.dumps(fitted) == before


@both
def test_large_fits_in_threads_are_right_and_restore_blas(model):
    X, y = correlated(50, 3)
    large, before = (np.tile(X, (6000, 1)), np.tile(y, 6000)), threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        for fitted in pool.map(lambda _: model().fit(*large), range(4)):
            assert_allclose(coefficients(fitted), rational_fit(X, y), max(1e-9, RTOL[model]))
    assert threadpool_info() == before


@both
def test_grid_search_over_a_pipeline(model):
    X, y = correlated(60, 2)
    grid = {f"{model.__name__.lower()}__fit_intercept": [False, True]}
    search = GridSearchCV(make_pipeline(model()), grid).fit(X, y + 1e4)
    assert search.best_estimator_[-1].fit_intercept


def test_too_many_columns_are_refused():
    X = OneHotEncoder().fit_transform(np.arange(200_000)[:, None])
    with pytest.raises(MemoryError, match="200,000 features"):
        LinearRegression().fit(X, np.ones(200_000))


def test_the_classic_run_stops_short_and_says_so():
    X, y = make_regression(n_samples=100, n_features=1, noise=10, random_state=42)
    with pytest.warns(ConvergenceWarning):
        model = GradientDescentRegressor(0.01, max_iter=1000, tol=1e-6).fit(X, y)
    assert (round(model.coef_[0], 3), model.n_iter_) == (44.422, 1000)
