"""Correct digits of the worst coefficient, against exact arithmetic: the worst of ten seeds."""

import numpy as np
from sklearn import linear_model

from linreg import GradientDescentRegressor, LinearRegression
from tests.benchmarks.problems import HARD, coefficients, digits, rational_fit

MODELS = {
    "linreg": LinearRegression,
    "linreg descent": GradientDescentRegressor,
    "scikit-learn": linear_model.LinearRegression,
}


def worst(model, problem):
    tables = [problem(np.random.default_rng(seed)) for seed in range(10)]
    try:
        return min(digits(coefficients(model().fit(X, y)), rational_fit(X, y)) for X, y in tables)
    except ValueError:
        return "refused"


def measure():
    for name, problem in HARD.items():
        yield {"problem": name} | {key: worst(model, problem) for key, model in MODELS.items()}
