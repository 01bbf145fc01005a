"""The direct solution, by the careful route: the normal equations, carried to 30 digits.

It needs NumPy alone, and memory for a few dozen p × p matrices.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linreg.moments import Moments
from linreg.solver import uneven
from linreg.solver.basis import polished, refine
from linreg.solver.doubled import Doubled, lengths
from linreg.solver.equations import Equations, Fit
from linreg.solver.summary import Summary
from linreg.solver.table import Table


class Solution(NamedTuple):
    """A least-squares fit, and what statistics needs to know about it.

    Below, S is the weighted cross-product matrix of the columns of X − mean.

    Attributes:
        coef: The slopes, shape `(p,)`, or `(targets, p)`. Of least norm, if there is a choice.
        intercept: A number, or one for each target. Zero if none was fitted.
        rank: The number of independent columns of X − mean. The intercept is not counted.
        identifiable: For each slope, whether the data fix it.
        intercept_identifiable: Whether the data fix the intercept.
        mean: The weighted mean of each column of X, or zeros if no intercept was fitted.
        factor: F, shape `(p, rank)`, such that FFᵀ is the inverse of S (a generalised inverse,
            if columns are dependent). The columns of (X − mean)F are orthonormal under the
            weights. An identifiable slope's standard error is σ times the length of its row.
        rss: The weighted sum of squared residuals, before the slopes were rounded to float64.
        tss: The same sum for a model with no slopes.
    """

    coef: np.ndarray
    intercept: Any
    rank: int
    identifiable: np.ndarray
    intercept_identifiable: bool
    mean: np.ndarray
    factor: np.ndarray
    rss: Any
    tss: Any


def least_squares(
    X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, fit_intercept: bool = True
) -> Solution:
    """The slopes and intercept of least weighted squared error.

    ```pycon
    >>> from linreg.exact import least_squares
    >>> fit = least_squares([[1, 2], [2, 4], [3, 6]], [6, 11, 16])
    >>> fit.coef.round(9).tolist(), fit.intercept, fit.rank
    ([1.0, 2.0], 1.0, 1)

    ```

    Args:
        X: Shape `(n, p)`.
        y: Shape `(n,)`, or `(n, targets)`.
        sample_weight: How many times each row counts.
        fit_intercept: If false, the fit goes through the origin.
    """
    return solve_table(Table.of(X, y, sample_weight), fit_intercept, flat=np.ndim(y) == 1)


def solve_table(table: Table, fit_intercept: bool, flat: bool) -> Solution:
    """`least_squares` for a table that is already built. `flat` drops the axis of targets."""
    return _solution(uneven.equations(table, Summary.of(table), fit_intercept), flat)


def solve(moments: Moments, fit_intercept: bool = True) -> Solution:
    """The fit of the last column of a summary on the others.

    `Moments` are float64, so columns that agree to 6 digits count as dependent, and a condition
    number of 10ᵏ costs 2k digits. `least_squares` has neither limit.
    """
    n, mean, scatter = (Doubled(np.asarray(part, dtype=float)) for part in moments)
    if not np.isfinite(scatter.hi).all():
        raise ValueError("The cross-products overflowed: rescale the data, or use least_squares.")
    p = len(mean.hi) - 1
    summary = Summary(Moments(n, mean, scatter), np.zeros(p + 2, np.int32), np.full(p, 2.0**-52))
    return _solution(Equations.of(summary, fit_intercept, resolution=2.0**-22), flat=True)


def fit(equations: Equations) -> Fit:
    """The fit alone, without the statistics."""
    return equations.fit(_slopes(equations))


def _slopes(equations: Equations) -> Doubled:
    return refine(equations.S, equations.basis.factor, equations.right)


def _solution(equations: Equations, flat: bool) -> Solution:
    slopes, p = _slopes(equations), equations.p
    coef, intercept, rank = equations.fit(slopes)
    units = equations.exponents + equations.weight_exponent
    total = equations.scatter[p:, p:]
    unexplained = total - equations.right.T @ slopes
    with np.errstate(over="ignore"):
        factor = np.ldexp(polished(equations.S, equations.basis.factor), -units[:p, None])
        rss, tss = (np.ldexp(m.hi.diagonal().clip(0), 2 * units[p:]) for m in (unexplained, total))
    mean = np.ldexp(equations.mean.hi, equations.exponents)[:p]
    whole = Solution(coef, intercept, rank, *_identifiable(equations), mean, factor, rss, tss)
    if not flat:
        return whole
    return whole._replace(coef=coef[0], intercept=intercept.item(), rss=rss.item(), tss=tss.item())


def _identifiable(equations: Equations) -> tuple[np.ndarray, bool]:
    """A slope, or the intercept, is fixed by the data if it is in no dependent column's recipe."""
    _, factor, others, _ = equations.basis
    recipes = equations.recipes()
    slopes = ~recipes.hi.any(axis=1)
    slopes[others] = False
    offsets = equations.intercepts(recipes, equations.mean[others])
    # Rounding in a recipe is magnified on the way from the means to the origin.
    used = (recipes.hi != 0) * equations.mean.hi[: equations.p, None]
    reach = equations.n**-0.5 + lengths(factor.T @ used)
    exactly_constant = equations.S.hi.diagonal()[others] == 0
    doubt = np.where(exactly_constant, 0, equations.blur() * reach)
    return slopes, bool((np.abs(offsets) <= doubt).all())
