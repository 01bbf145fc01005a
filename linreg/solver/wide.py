"""Least-norm slopes when there are more columns than rows, without any p × p matrix."""

from collections.abc import Callable

import numpy as np

from linreg.solver import memory
from linreg.solver.doubled import lengths
from linreg.solver.equations import RESOLUTION, Fit
from linreg.solver.summary import exponents_of
from linreg.solver.table import Table

CLEAR = 1e-8  # the least ratio of eigenvalues at which float64 keeps 12 digits
ALIKE = 10  # powers of two between the columns' sizes, each of which can cost two bits


def is_vast(table: Table) -> bool:
    """Whether the p × p cross-products would be large, and dwarf the table itself."""
    n, p = table.X.shape
    return p > max(2 * n, 1000)


def narrowed(table: Table, fit_intercept: bool) -> tuple[Table, Callable[[Fit], Fit]] | None:
    """A table of few columns that makes the same predictions, and the way back from its fit.

    This works in float64, so it returns None if the careful route could do better in fair time.
    """
    (n, p), vast = table.X.shape, is_vast(table)
    if not (vast or p > max(n, 200)):
        return None
    memory.require(table, cells=10 * n * table.width)
    table.require_finite()
    table = table.with_a_say()
    X, mean, units = _centred(table, fit_intercept)
    spread = lengths(X)
    noise = table.precision * np.hypot(spread, mean * len(X) ** 0.5) + RESOLUTION * spread
    live = np.flatnonzero(spread > noise)
    # Householder QR is accurate for rows of very different sizes if the largest come first.
    sizes = np.log2(spread[live]) + units[live]
    live = live[np.argsort(-sizes)]
    X = X[:, live]
    span = _whole_span(X / spread[live], noise[live] / spread[live], fit_intercept)
    if not vast and (span is None or np.ptp(sizes) > ALIKE):
        return None
    if span is None:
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


def _whole_span(X: np.ndarray, noise: np.ndarray, centred: bool) -> np.ndarray | None:
    """A quick `_span` of columns of length 1, or None unless the rows are clearly independent."""
    values, vectors = np.linalg.eigh(X @ X.T)
    values, vectors = values[int(centred) :], vectors[:, int(centred) :]
    if not len(values) or values[0] <= max(CLEAR * values[-1], 4 * noise @ noise):
        return None
    return vectors - vectors.mean(axis=0) * centred


def _span(X: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span those of X, in each of which the noise has length 1."""
    _, values, directions = np.linalg.svd(np.linalg.qr(X.T, mode="r"), full_matrices=False)
    return directions[: max(1, np.count_nonzero(values > np.sqrt(X.shape[1])))].T
