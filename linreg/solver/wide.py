"""Least-norm slopes when there are far more columns than rows, without any p × p matrix."""

import numpy as np

from linreg.solver.doubled import lengths
from linreg.solver.equations import RESOLUTION, Fit
from linreg.solver.summary import exponents_of
from linreg.solver.table import Table


def suits(table: Table) -> bool:
    """Whether the p × p cross-products would be large, and dwarf the table itself."""
    n, p = table.X.shape
    return p > max(2 * n, 500)


def fit(table: Table, fit_intercept: bool) -> Fit:
    """Find the directions that the rows span, then the shortest slopes that fit along them."""
    table.require_finite()
    table, p = table.with_a_say(), table.X.shape[1]
    if table.is_sparse:
        table = table._replace(X=table.X.toarray())
    centred, mean, units = _centred(table, fit_intercept)
    X, Y = centred[:, :p], centred[:, p:]
    spread = lengths(X)
    noise = table.precision * np.hypot(spread, mean[:p]) + RESOLUTION * spread
    live = np.flatnonzero(spread > noise)
    coef, rank = np.zeros((p, Y.shape[1])), 0
    if len(live):
        # Householder QR is accurate for rows of very different sizes if the largest come first.
        live = live[np.argsort(-np.log2(spread[live]) - units[live])]
        span = _span(X[:, live] / noise[live])
        middle, rank = (units[live].max() + units[live].min()) // 2, span.shape[1]
        Q, R = np.linalg.qr(np.ldexp(X[:, live].T @ span, units[live, None] - middle))
        coef[live] = np.ldexp(Q @ np.linalg.solve(R.T, span.T @ Y), units[p:] - middle)
    mean = np.ldexp(mean, units)
    return Fit(coef.T, mean[p:] - mean[:p] @ coef, rank)


def _centred(table: Table, fit_intercept: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X and Y, centred and weighted, then their means, in units of 2 to the powers given last."""
    weights = np.ones(len(table.Y)) if table.weights is None else table.weights
    shares = weights / weights.max()
    shares /= shares.sum()
    columns = table.exact_columns()[:, 1:]
    units = exponents_of(np.abs(columns.hi).max(axis=0))
    columns = columns.ldexp(-units)
    origin = columns[shares.argmax()] * float(fit_intercept)
    values = (columns.hi - origin.hi) + (columns.lo - origin.lo)
    offset = shares @ values * fit_intercept
    return (values - offset) * np.sqrt(shares)[:, None], origin.hi + offset, units


def _span(X: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span those of X, in each of which the noise has length 1."""
    _, values, directions = np.linalg.svd(np.linalg.qr(X.T, mode="r"), full_matrices=False)
    return directions[: max(1, np.count_nonzero(values > np.sqrt(X.shape[1])))].T
