"""The scikit-learn face."""

import warnings

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import validate_data

from linreg import exact, model, stopping
from linreg.descent import momentum
from linreg.moments import Moments


class _Linear(RegressorMixin, BaseEstimator):
    def predict(self, X):
        return validate_data(self, X, reset=False) @ self.coef_ + self.intercept_


class LinearRegression(_Linear):
    """Least squares, solved directly."""

    def __init__(self, fit_intercept=True):
        self.fit_intercept = fit_intercept

    def fit(self, X, y, sample_weight=None):
        self._moments = None
        return self.partial_fit(X, y, sample_weight)

    def partial_fit(self, X, y, sample_weight=None):
        new, old = Moments.of(*validate_data(self, X, y), sample_weight), vars(self).get("_moments")
        self._moments = old.merge(new) if old else new
        self.coef_, self.intercept_, self.rank_ = exact.solve(self._moments, self.fit_intercept)[:3]
        return self


class GradientDescentRegressor(_Linear):
    """Least squares, by gradient descent."""

    def __init__(self, learning_rate="auto", max_iter=None, tol=None, patience=None):
        self.learning_rate, self.max_iter = learning_rate, max_iter
        self.tol, self.patience = tol, patience

    def fit(self, X, y, sample_weight=None):
        X, y = validate_data(self, X, y)
        auto = self.learning_rate == "auto"
        mean, sd = (X.mean(0), X.std(0)) if auto else (0 * X[0], 1)
        if auto:
            steps = model.steps((X - mean) / sd, y, 1 / X.shape[1], momentum(0.9))
            rules = [stopping.small_gradient(1e-11), stopping.iteration_limit(100_000)]
        else:
            steps = model.steps(X, y, self.learning_rate)
            rules = [stopping.small_change(self.tol or 1e-6)]
            rules.append(stopping.iteration_limit(self.max_iter or 1000))
        run = stopping.run(steps, *rules, bumpy=auto)
        if run.reason == "iteration limit":
            warnings.warn("Stopped at the iteration limit.", ConvergenceWarning, stacklevel=2)
        self.coef_ = run.params[:-1] / sd
        self.intercept_ = run.params[-1] - mean @ self.coef_
        self.n_iter_, self.stop_reason_ = run.steps, run.reason
        self.cost_history_ = np.array(run.costs)
        return self
