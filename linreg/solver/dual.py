"""The quick way with a wide table: the shortest slopes are a mix of the rows, w = Xᵀa.

If the rows are clearly independent, the fit passes through them all whatever their weights, and
XXᵀa = y is a system with only one unknown for each row.
"""

from typing import Any

import numpy as np
from scipy.linalg.lapack import dpocon, dpotrf, dpotrs

from linreg.solver import memory
from linreg.solver.basis import find_basis, is_clear, refine
from linreg.solver.doubled import cross_products, exponents_of, lengths, slices
from linreg.solver.equations import RESOLUTION, Fit
from linreg.solver.table import Table
from linreg.solver.threads import one_blas_thread

CLEAR = 1e-9  # the least reciprocal condition number of XXᵀ that leaves 11 digits
ROUNDS = 3  # each gains at least 6 digits


@np.errstate(all="ignore")
def fit(table: Table, fit_intercept: bool) -> Fit | None:
    """The least-norm fit, or None unless the rows are clearly independent."""
    table.require_finite()
    table = table.with_a_say()
    return _in_float64(table, fit_intercept) or _in_30_digits(table, fit_intercept)


def _in_30_digits(table: Table, fit_intercept: bool) -> Fit | None:
    """Measured from the first row, the others need no intercept."""
    (n, p), start = table.X.shape, int(fit_intercept)
    if n == start:
        return None
    memory.require(table, cells=12 * n * (table.width + 2 * n))
    values = table.exact_columns()[:, 1:]
    sizes = exponents_of(np.abs(values.hi).max(axis=0))
    sizes[:p] = sizes[:p].max()  # the shortest slopes depend on the columns' relative units
    values = values.ldexp(-sizes)
    origin = values[0] * float(start)
    noise = lengths(((np.abs(values.hi[start:]) + np.abs(origin.hi))[:, :p] * table.precision).T)
    values = values[start:] - origin
    shift = np.frexp(lengths(values.hi[:, :p].T))[1]
    if shift.min() < -300:  # the rows differ so much in size that squares would overflow
        return None
    values = values.ldexp(-shift[:, None])
    X, Y = values[:, :p], values[:, p:]
    products = cross_products(slices(X.T))
    basis = find_basis(products, np.ldexp(noise, -shift) + RESOLUTION)
    if not is_clear(basis, n - start):
        return None
    slopes = X.T @ refine(products, basis.factor, Y)
    intercept = origin[p:] - (origin[None, :p] @ slopes)[0]
    coef = np.ldexp(slopes.hi, sizes[p:] - sizes[0]).T
    return Fit(coef, np.ldexp(intercept.hi, sizes[p:]), n - start)


def _in_float64(table: Table, fit_intercept: bool) -> Fit | None:
    if table.remainders is not None or table.has_huge_integers():
        return None
    n, p = table.X.shape
    memory.require(table, cells=4 * n * n + (0 if table.is_sparse else 2 * n * p))
    X, x_origin = _from_origin(table.X, fit_intercept)
    Y, y_origin = _from_origin(table.Y, fit_intercept)
    sizes = (X * X).sum(axis=0) if table.is_sparse else np.einsum("ij,ij->j", X, X)
    noise = table.precision**2 @ (sizes + n * x_origin**2)
    lower = _factorise((X @ X.T).toarray() if table.is_sparse else X @ X.T, noise, fit_intercept)
    if lower is None:
        return None

    def centred(values: np.ndarray) -> np.ndarray:
        return values - values.mean(axis=0) * fit_intercept

    units = exponents_of(np.abs(Y).max(axis=0))
    miss = Y = np.ldexp(Y, -units)
    slopes = np.zeros((p, Y.shape[1]))
    with one_blas_thread():
        for _ in range(ROUNDS):
            slopes += X.T @ centred(dpotrs(lower, centred(miss), lower=True)[0])
            miss = Y - X @ slopes
    height = miss.mean(axis=0) * fit_intercept - x_origin @ slopes
    return Fit(np.ldexp(slopes, units).T, y_origin + np.ldexp(height, units), n - fit_intercept)


def _from_origin(values: Any, fit_intercept: bool) -> tuple[Any, np.ndarray]:
    """Float64 values less their mean, if that is wanted and fills nothing in, and that mean."""
    if not (fit_intercept and isinstance(values, np.ndarray)):
        return values.astype(float, copy=False), np.zeros(values.shape[1])
    shifted = np.subtract(values, values[0], dtype=float)  # a constant column is now exactly zero
    offset = shifted.mean(axis=0)
    shifted -= offset
    return shifted, values[0] + offset


def _factorise(products: np.ndarray, noise: float, centre: bool) -> np.ndarray | None:
    """The Cholesky factor of the rows' products, if its least eigenvalue is clear of rounding."""
    size = np.linalg.norm(products, 1)
    if not 1e-200 < size < 1e200:
        return None
    if centre:
        products -= products.mean(axis=0)
        # Centred rows add up to zero. A constant gives that direction an ordinary eigenvalue.
        products -= products.mean(axis=1, keepdims=True) - products.trace() / products.size
    with one_blas_thread():
        lower, failed = dpotrf(products.T, lower=True, overwrite_a=True, clean=False)
        if failed or dpocon(lower, size, uplo="L")[0] <= max(CLEAR, 4 * noise / size):
            return None
    return lower
