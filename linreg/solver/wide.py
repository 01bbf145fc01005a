"""Least-norm slopes for any table with far more columns than rows, without a p × p matrix."""

from collections.abc import Callable

import numpy as np

from linreg.solver import giants, memory
from linreg.solver.doubled import exponents_of, lengths
from linreg.solver.equations import RESOLUTION, Fit
from linreg.solver.table import Table


def is_vast(table: Table) -> bool:
    """Whether the p × p cross-products would be large, and dwarf the table itself."""
    n, p = table.X.shape
    return p > max(2 * n, 1000)


def narrowed(table: Table, fit_intercept: bool) -> tuple[Table, Callable[[Fit], Fit]]:
    """A table of few columns that makes the same predictions, and the way back from its fit."""
    memory.require(table, cells=10 * len(table.Y) * table.width)
    table.require_finite()
    narrow, widen = _narrowed(table.with_a_say(), fit_intercept)
    rank = narrow.X.shape[1]
    if rank + fit_intercept < len(narrow.Y):
        giant = giants.find(table)
        rest = table.rows(~giant).with_a_say()
        if giant.any() and len(rest.Y) and _narrowed(rest, fit_intercept)[0].X.shape[1] > rank:
            giants.refuse(giant)
    return narrow, widen


def _narrowed(table: Table, fit_intercept: bool) -> tuple[Table, Callable[[Fit], Fit]]:
    X, mean, units = _centred(table, fit_intercept)
    spread = lengths(X)
    noise = table.precision * np.hypot(spread, mean * len(X) ** 0.5) + RESOLUTION * spread
    live = np.flatnonzero(spread > noise)
    # Householder QR is accurate for rows of very different sizes if the largest come first.
    live = live[np.argsort(-np.log2(spread[live]) - units[live])]
    X = X[:, live]
    span = _span(X / noise[live]) if len(live) else np.zeros((len(X), 1))

    def widen(fit: Fit) -> Fit:
        coef = np.zeros((len(fit.coef), len(units)))
        if len(live):
            middle = (units[live].max() + units[live].min()) // 2
            Q, R = np.linalg.qr(np.ldexp(X.T @ span, units[live, None] - middle))
            coef[:, live] = np.ldexp(Q @ np.linalg.solve(R.T, fit.coef.T), -middle).T
        return Fit(coef, fit.intercept - coef @ np.ldexp(mean, units), fit.rank)

    # If the fit passes through every row, the weights make no difference.
    through_every_row = len(live) and span.shape[1] + fit_intercept == len(X)
    return Table.of(span, table.Y, None if through_every_row else table.weights), widen


def _centred(table: Table, fit_intercept: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X less its mean, then that mean, in units of 2 to the powers given last."""
    X = table.exact_columns()[:, 1 : 1 + table.X.shape[1]]
    units = exponents_of(np.abs(X.hi).max(axis=0))
    X = X.ldexp(-units)
    origin = X[0] * float(fit_intercept)
    values = (X.hi - origin.hi) + (X.lo - origin.lo)
    offset = values.mean(axis=0) * fit_intercept
    return values - offset, origin.hi + offset, units


def _span(X: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span those of X, in each of which the noise has length 1."""
    _, values, directions = np.linalg.svd(np.linalg.qr(X.T, mode="r"), full_matrices=False)
    return directions[: max(1, np.count_nonzero(values > np.sqrt(X.shape[1])))].T
