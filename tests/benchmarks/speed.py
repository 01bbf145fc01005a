"""Milliseconds for a whole `fit` beside the peers: the best of several interleaved rounds."""

from functools import partial
from importlib.util import find_spec

import numpy as np
import statsmodels.api as sm
from sklearn import linear_model

import linreg
from tests.benchmarks.problems import correlated
from tests.benchmarks.timing import best

SMALL = [(100, 1), (1000, 10), (10**4, 20)]
LARGE = [(10**6, 1), (10**7, 2), (2 * 10**6, 5), (10**6, 20), (200_000, 100), (20_000, 1000)]


def rivals():
    from polars_ds.linear_models import LR

    fits = {
        "linreg": linreg.LinearRegression().fit,
        "scikit-learn": linear_model.LinearRegression().fit,
        "Ridge (Cholesky)": linear_model.Ridge(1e-12, solver="cholesky").fit,
        "polars-ds": LR(has_bias=True).fit,
        "statsmodels": lambda X, y: sm.OLS(y, sm.add_constant(X)).fit(),
    }
    if find_spec("sklearnex"):  # built for x86 only
        from sklearnex.linear_model import LinearRegression

        fits["scikit-learn-intelex"] = LinearRegression().fit
    return fits


def measure(shapes=SMALL + LARGE):
    for shape in shapes:
        X, y = correlated(*shape)
        for order in "CF":
            X = np.asarray(X, order=order)
            calls = {name: partial(fit, X, y) for name, fit in rivals().items()}
            yield {"shape": shape, "order": order} | best(calls, 50 if shape in SMALL else 5)
