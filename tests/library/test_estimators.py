"""Both estimators as scikit-learn estimators, and the settings of the descent."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_regression
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info

from linreg import GradientDescentRegressor, LinearRegression
from tests.benchmarks.problems import coefficients, correlated, rational_fit

both = pytest.mark.parametrize("model", [LinearRegression, GradientDescentRegressor])


@parametrize_with_checks([LinearRegression(), GradientDescentRegressor()])
def test_scikit_learn_contract(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or the array API check skips itself
    check(estimator)


@both
def test_large_fits_in_threads_are_right_and_restore_blas(model):
    X, y = correlated(50, 3)
    large, before = (np.tile(X, (6000, 1)), np.tile(y, 6000)), threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        for fitted in pool.map(lambda _: model().fit(*large), range(4)):
            assert_allclose(
                coefficients(fitted),
                rational_fit(X, y),
                1e-9 if model is LinearRegression else 1e-6,
            )
    assert threadpool_info() == before


@both
def test_grid_search_over_a_pipeline(model):
    X, y = correlated(60, 2)
    grid = {f"{model.__name__.lower()}__fit_intercept": [False, True]}
    search = GridSearchCV(make_pipeline(model()), grid).fit(X, y + 1e4)
    assert search.best_estimator_[-1].fit_intercept


def test_the_classic_run_stops_short_and_says_so():
    X, y = make_regression(n_samples=100, n_features=1, noise=10, random_state=42)
    with pytest.warns(ConvergenceWarning):
        model = GradientDescentRegressor(0.01, max_iter=1000, tol=1e-6).fit(X, y)
    assert (round(model.coef_[0], 3), model.n_iter_) == (44.422, 1000)


@both
def test_a_pickled_model_predicts_the_same(model):
    X, y = correlated(30, 2)
    fitted = model().fit(X, y)
    assert (pickle.loads(pickle.dumps(fitted)).predict(X) == fitted.predict(X)).all()


def test_a_run_cut_short_reports_its_progress_and_warns(capsys):
    with pytest.warns(ConvergenceWarning, match="raise max_iter"):
        model = GradientDescentRegressor(max_iter=2, verbose=True).fit(*correlated(30, 3))
    assert len(model.cost_history_) == 3
    assert capsys.readouterr().out.endswith("Stopped after 2 steps: iteration limit.\n")
