"""Both estimators against exact arithmetic, on small tables and on those that go faster."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import OneHotEncoder

from linreg import GradientDescentRegressor, LinearRegression
from linreg.solver.summary import Summary
from tests.benchmarks.problems import HARD, coefficients, correlated, rational_fit

both = pytest.mark.parametrize("model", [LinearRegression, GradientDescentRegressor])
seeds = pytest.mark.parametrize("seed", range(4))
RTOL = {LinearRegression: 1e-13, GradientDescentRegressor: 1e-6}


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


@pytest.mark.parametrize("shape", [(1, 3), (8, 20), (8, 300), (8, 5000)])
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
@pytest.mark.parametrize("problem", sorted(set(HARD) - {"polynomial"}))
def test_hard_problems_when_large_and_sorted(model, problem):
    X, y = HARD[problem](np.random.default_rng(0))
    rows = X[:, 0].argsort().repeat(300)
    found = coefficients(model().fit(X[rows], y[rows]))
    assert_allclose(found, rational_fit(X, y), max(1e-9, RTOL[model]))


@both
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
def test_tall_redundant_columns_need_no_slow_pass(model, fit_intercept, weighted, monkeypatch):
    X, y = correlated(40, 2)
    X, y = X - X[0], y - y[0]  # or, with no intercept, the other columns would be hard as well
    X = np.c_[X, X[:, 0] * 2.54, np.eye(4)[np.arange(40) % 4]]
    weights = np.arange(40.0) % 3 if weighted else np.ones(40)
    expected = LinearRegression(fit_intercept).fit(X, y, weights)
    monkeypatch.delattr(Summary, "of")
    rows = np.arange(8000) % 40
    found = model(fit_intercept=fit_intercept)
    found.fit(X[rows], y[rows], weights[rows] if weighted else None)
    assert_allclose(coefficients(found), coefficients(expected), max(1e-9, RTOL[model]))


@pytest.mark.parametrize("gap", [1e-5, 1e-7, 1e-9])
def test_tall_columns_that_nearly_agree_are_not_redundant(gap):
    X, y = correlated(40, 2)
    X[:, 1] = X[:, 0] + gap * X[:, 1]
    model = LinearRegression().fit(np.tile(X, (300, 1)), np.tile(y, 300))
    assert_allclose(coefficients(model), rational_fit(X, y), 1e-9)


def test_a_later_chunk_can_end_a_redundancy():
    X, y = correlated(40, 2)
    X[:20, 1] = 2.54 * X[:20, 0]
    model = LinearRegression()
    for half, rank in (slice(20), 1), (slice(20, 40), 2):
        assert model.partial_fit(np.tile(X[half], (600, 1)), np.tile(y[half], 600)).rank_ == rank
    assert_allclose(coefficients(model), rational_fit(X, y), 1e-9)


@pytest.mark.parametrize("weight", [1e20, 1e40, 1e300])
def test_a_very_heavy_pair_of_rows_pins_the_fit(weight):
    X, y = correlated(30, 3)
    weights = np.r_[weight, weight, np.ones(28)]
    # In the limit the fit passes through both rows, which fixes b and the first slope.
    Z = np.c_[X, y][1:] - np.r_[X[0], y[0]]
    rest = Z[1:, 1:] - np.outer(Z[1:, 0], Z[0, 1:] / Z[0, 0])
    model = LinearRegression().fit(X, y, weights)
    assert_allclose(model.coef_[1:], np.linalg.lstsq(rest[:, :-1], rest[:, -1])[0], 1e-10)
    assert_allclose(model.predict(X[:2]), y[:2], 1e-12)


@seeds
@pytest.mark.parametrize("features", [10, 1200])
def test_weights_cannot_change_a_fit_through_every_row(features, seed):
    X, y = correlated(6, features, seed)
    model = LinearRegression().fit(X, y, 10 ** np.random.default_rng(seed).uniform(-20, 20, 6))
    assert model.rank_ == 5
    assert_allclose(model.coef_, LinearRegression().fit(X, y).coef_, 1e-9)


@both
@pytest.mark.parametrize("levels", [[0, 1, 2], [1, 2], [0, 1]])
def test_a_level_seen_only_in_very_light_rows_is_fitted(model, levels):
    level = np.arange(30) % 3
    X, y = np.eye(3)[level][:, levels], np.random.default_rng(0).normal(size=30)
    if model is GradientDescentRegressor and 2 not in levels:
        with pytest.raises(ValueError, match="LinearRegression"):
            model().fit(X, y, np.where(level == 2, 1e-70, 1))
    else:
        found = model().fit(X, y, np.where(level == 2, 1e-70, 1))
        assert_allclose(found.predict(X[:3]), y.reshape(-1, 3).mean(axis=0), 1e-6)


def test_weights_that_drown_the_rows_needed_are_refused():
    with pytest.raises(ValueError, match="too uneven"):
        LinearRegression().fit(*correlated(12, 6), 1e-15 ** np.arange(12))


@both
def test_repeated_rows_of_a_vast_table_are_averaged(model):
    X, y = correlated(6, 20_000)
    found = model().fit(np.r_[X, X], np.r_[y, y + 4], [3] * 6 + [1] * 6)
    assert_allclose(found.predict(X), y + 1, 1e-7)


def test_wide_duplicates_in_large_units_share_equally():
    X, y = correlated(8, 250)
    X[:, 0] = X[:, 1] = X[:, 0] * 1e9
    first, second = LinearRegression().fit(X, y).coef_[:2]
    assert_allclose(first, second, 1e-12)


def test_a_wide_fit_keeps_no_rows_so_adding_some_must_start_with_partial_fit():
    X, y = correlated(12, 250)
    model = LinearRegression().fit(X[:6], y[:6])
    assert len(pickle.dumps(model)) < X[:2].nbytes
    with pytest.raises(ValueError, match="partial_fit from the first chunk"):
        model.partial_fit(X[6:], y[6:])
    streamed = LinearRegression().partial_fit(X[:6], y[:6]).partial_fit(X[6:], y[6:])
    assert_allclose(streamed.coef_, LinearRegression().fit(X, y).coef_, atol=1e-10)


def test_partial_fit_refuses_to_lose_light_rows_that_settle_a_slope():
    X, y = correlated(40, 3)
    model = LinearRegression().partial_fit(X[:30], y[:30])
    with pytest.raises(ValueError, match="too uneven"):
        model.partial_fit(X[30:32], y[30:32], 1e40)
    model.partial_fit(X[30:], y[30:], 1e40)  # ten heavy rows settle every slope themselves
    assert_allclose(model.coef_, LinearRegression().fit(X[30:], y[30:]).coef_, 1e-9)
