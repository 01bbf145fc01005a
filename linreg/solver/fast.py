"""The fast route: Cholesky on float64 cross-products, kept only if its error is small.

The error is estimated by solving for a few random disturbances the size of the rounding. If it
is too large, one more pass over the rows corrects the answer. If even that would not do, the
route gives up, and `linreg.exact` takes over.
"""

import math
from contextlib import nullcontext
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dtrsm
from scipy.linalg.lapack import dpotrf, dpotrs, spotrf, spotrs

from linreg.solver.correction import misfit
from linreg.solver.doubled import HALF, leading, lengths, two_product
from linreg.solver.equations import Fit
from linreg.solver.products import Products
from linreg.solver.table import Table
from linreg.solver.threads import one_blas_thread

ROUNDING = 4e-15  # of a long float64 dot product, relative to the lengths of its two columns
SMALL_CELLS = 2**15  # a table this small gets every digit, because the correction is cheap
LAST_DIGIT = 2.0**-50  # of a target of length 1
PROBES = 8
THREADED = 48  # LAPACK keeps to one thread by itself on a smaller matrix


class System(NamedTuple):
    """The factorised normal equations, with each column scaled to a length near 1.

    The unknowns are the height of the fit at the origin, then the slopes.

    Attributes:
        products: What the equations were built from.
        scale: The power of two that each column was multiplied by.
        lower: The Cholesky factor.
        free: False for an unknown held at zero: that of a constant column, or no intercept.
        solution: A column for each target.
        unexplained: The length of each target's residuals.
        drift: How the unknowns move under each of a few random disturbances of unit size.
        disturbance: For each target, the size of the one that rounding has really caused.
    """

    products: Products
    scale: np.ndarray
    lower: np.ndarray
    free: np.ndarray
    solution: np.ndarray
    unexplained: np.ndarray
    drift: np.ndarray
    disturbance: np.ndarray

    def solve(self, right: np.ndarray) -> np.ndarray:
        return _substitute(self.lower, right * self.free[:, None])

    def reported(self, unknowns: np.ndarray) -> np.ndarray:
        """Replace the height at the origin by its share of the intercept, still in scaled units."""
        m = len(unknowns)
        moved = unknowns.copy()
        moved[0] -= (self.products.origin * self.scale / self.scale[0])[:m] @ unknowns
        return moved

    def roughness(self) -> float:
        """A generous estimate of the error before any correction, over the largest unknown."""
        return ROUNDING * float(np.linalg.norm(self.drift))

    def errors(self) -> np.ndarray:
        """The likely error of each reported coefficient."""
        return lengths(self.reported(self.drift).T)[:, None] * self.disturbance


def can_read(table: Table) -> bool:
    """Whether the table is of a kind that this route takes."""
    if is_small(table) and not _can_correct(table):
        return False
    if table.is_sparse and (table.X.data[:1000] == 1).any():  # dummies, so probably dependent
        return False
    return table.remainders is None and len(table.Y) > table.X.shape[1]


def _can_correct(table: Table) -> bool:
    return table.weights is None and not table.is_sparse


@np.errstate(all="ignore")
def read(table: Table, fit_intercept: bool) -> Products | None:
    """The float64 cross-products, or None if this route cannot take the table."""
    if not can_read(table):
        return None
    products = Products.of(table, fit_intercept)
    return products if in_range(table, products) else None


@np.errstate(all="ignore")
def fit(table: Table, products: Products, fit_intercept: bool) -> tuple[Fit, System] | None:
    """The fit and the equations behind it, or None if the careful route is needed."""
    system = factorise(products, fit_intercept)
    if system is None:
        return None
    if not is_small(table) and (found := as_it_is(table, system)):
        return found, system
    gain = 2.0**-HALF * len(table.Y) ** 0.5 + system.roughness()
    if not _can_correct(table) or gain > 1e-3:
        return None
    found = _corrected(table, system)
    return (found, system) if _is_accurate(table, system, found, system.errors() * gain) else None


@np.errstate(all="ignore")
def suffices(table: Table, products: Products, fit_intercept: bool) -> bool:
    """Whether the cross-products give an accurate fit by themselves, with no correction."""
    system = factorise(products, fit_intercept)
    return system is not None and as_it_is(table, system) is not None


def as_it_is(table: Table, system: System) -> Fit | None:
    """The system's solution in the user's units, if it needs no correction."""
    found = _fit(system, system.solution, np.zeros_like(system.solution))
    return found if _is_accurate(table, system, found, system.errors()) else None


def is_small(table: Table) -> bool:
    return len(table.Y) * table.width <= SMALL_CELLS


def factorise(found: Products, fit_intercept: bool) -> System | None:
    """The solved equations, or None if some columns may be dependent."""
    m = 1 + len(found.precision)
    length, size = found.extent()
    scale = np.ldexp(1.0, -np.frexp(length)[1])
    free = length[:m] > 0
    free[0] = fit_intercept
    live = (scale[:m] * free).astype(found.matrix.dtype)
    left = found.matrix[:m, :m] * live
    left *= live[:, None]
    left.flat[:: m + 1] += ~free
    right = found.matrix[:m, m:] * scale[m:] * live[:, None]
    # SciPy has its own BLAS, whose threads would fight NumPy's for the cores.
    with one_blas_thread() if m > THREADED else nullcontext():
        cholesky = dpotrf if left.dtype == np.float64 else spotrf
        lower, failed = cholesky(left.T, lower=True, overwrite_a=True, clean=False)
        if failed:
            return None
        both = _substitute(lower, np.hstack([right, _probes(m) * free[:, None]]))
    solution, drift = both[:, :-PROBES], both[:, -PROBES:]
    # Could the rounding of the stored values be all that tells some columns apart?
    noise = found.precision * size[1:m] * live[1:]
    if not m * noise**2 @ lengths(drift[1:].T) < 0.01:
        return None
    unexplained = np.abs((length * scale)[m:] ** 2 - np.vecdot(right.T, solution.T)) ** 0.5
    disturbance = ROUNDING * np.hypot(lengths(solution), unexplained) * 2**0.5
    return System(found, scale, lower, free, solution, unexplained, drift, disturbance)


def _substitute(lower: np.ndarray, right: np.ndarray) -> np.ndarray:
    solve = dpotrs if lower.dtype == np.float64 else spotrs
    return solve(lower, right, lower=True)[0].astype(float, copy=False)


def in_range(table: Table, products: Products) -> bool:
    """Whether the products could hold the values and their squares. NaN and infinity fail too."""
    m, origin, (length, size) = 1 + table.X.shape[1], products.origin, products.extent()
    limit = 1e120 if products.matrix.dtype == np.float64 else 1e15
    if not (size.max() < limit and length[0] > limit**-0.5):
        return False
    for values, place in (table.X, slice(1, m)), (table.Y, slice(m, None)):
        if values.dtype.kind in "iu" and (length + np.abs(origin))[place].max() > 2**53:
            return False
    tiny = (length < 1 / limit).nonzero()[0]
    if table.is_sparse and len(tiny):
        return tiny.max() < m and not table.X[:, tiny - 1].count_nonzero()
    return all(
        ((table.X[:, j - 1] if j < m else table.Y[:, j - m]) == origin[j]).all() for j in tiny
    )


@lru_cache(maxsize=16)
def _probes(m: int) -> np.ndarray:
    """Random columns. The length of a row of A @ probes estimates that of the same row of A."""
    return np.random.default_rng(0).normal(scale=PROBES**-0.5, size=(m, PROBES))


def _corrected(table: Table, system: System) -> Fit:
    targets = table.Y.shape[1]
    mix = np.vstack([system.solution, -np.eye(targets)])
    mix = leading(mix, lengths(mix))
    gradient = misfit(table, system.products.origin, system.scale, mix)
    return _fit(system, mix[:-targets], -system.solve(gradient[:-targets]))


def _fit(system: System, unknowns: np.ndarray, correction: np.ndarray) -> Fit:
    """Restore the units. The intercept's terms may cancel, so they are added without rounding."""
    m = len(unknowns)
    units = system.scale[:m, None] / system.scale[m:]
    large, small = unknowns * units, correction * units
    levers = -system.products.origin[:m, None]
    levers[0] = 1
    exact = two_product(levers, large)
    terms = np.vstack([exact.hi, exact.lo + levers * small, system.products.origin[m:]])
    intercept = np.array([math.fsum(column) for column in terms.T.tolist()])
    return Fit((large + small)[1:].T, intercept, int(system.free[1:].sum()))


def _is_accurate(table: Table, system: System, found: Fit, errors: np.ndarray) -> bool:
    """Small tables need 14 digits and large ones 9, or 7 in a coefficient that is lost in noise."""
    m = len(errors)
    sizes = np.abs(np.vstack([found.intercept, found.coef.T]))
    sizes *= system.scale[m:] / system.scale[:m, None]
    if is_small(table):
        return bool((errors <= 1e-14 * sizes).all())
    # Not dtrtrs: at any size it wakes BLAS's threads, which then spin through the next fit.
    wobble = dtrsm(1.0, system.lower, _probes(m) * system.free[:, None], lower=True, trans_a=1)
    stderr = lengths(system.reported(wobble).T)[:, None] * system.unexplained / len(table.Y) ** 0.5
    # A slope of zero in data with no noise has no digits to get right.
    return bool((errors <= LAST_DIGIT + 1e-9 * np.clip(stderr, sizes, 100 * sizes)).all())
