"""Correct digits of the worst coefficient, against exact arithmetic: the worst of ten seeds."""

import numpy as np
from sklearn import linear_model

from linreg import GradientDescentRegressor, LinearRegression
from tests.benchmarks.problems import HARD, coefficients, rational_fit

MODELS = {
    "linreg": LinearRegression,
    "linreg descent": GradientDescentRegressor,
    "scikit-learn": linear_model.LinearRegression,
}


def digits(model, X, y):
    error = np.abs(coefficients(model().fit(X, y)) / rational_fit(X, y) - 1).max()
    return round(float(np.log10(1 / np.clip(error, 1e-15, 1))), 1)


def worst(model, problem):
    try:
        return min(digits(model, *problem(np.random.default_rng(seed))) for seed in range(10))
    except ValueError:
        return "refused"


def measure():
    for name, problem in HARD.items():
        yield {"problem": name} | {key: worst(model, problem) for key, model in MODELS.items()}
