"""The textbook's descent, on the raw columns, for a table that may be weighted or sparse."""

from collections.abc import Iterator

import numpy as np

from linreg.descent import Step, descend
from linreg.solver.table import Table


def steps(table: Table, learning_rate: float, fit_intercept: bool) -> Iterator[Step]:
    """The steps of `linreg.model.steps`, with weighted means. The parameters are w, then b."""
    table.require_finite()
    X, Y, weights, *_ = table.with_a_say()
    X, y = X.astype(float, copy=False), Y[:, 0].astype(float)
    shares = np.ones(len(y)) if weights is None else weights / weights.max()
    shares /= shares.sum()

    def miss(params: np.ndarray) -> np.ndarray:
        return X @ params[:-1] + params[-1] - y

    def gradient(params: np.ndarray) -> np.ndarray:
        pull = shares * miss(params)
        return np.append(X.T @ pull, pull.sum() * fit_intercept)

    def cost(params: np.ndarray) -> float:
        return float(shares @ miss(params) ** 2 / 2)

    return descend(cost, gradient, np.zeros(X.shape[1] + 1), learning_rate)
