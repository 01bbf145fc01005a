"""The direct solution of least squares."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linreg.moments import Moments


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
    """The slopes and intercept of least weighted squared error."""
    return solve(Moments.of(X, y, sample_weight), fit_intercept)


def solve(moments: Moments, fit_intercept: bool = True) -> Solution:
    """The fit of the last column of a summary on the others."""
    n, mean, S = moments
    if not fit_intercept:
        mean, S = 0 * mean, S + n * np.outer(mean, mean)
    scale = np.sqrt(np.diag(S)[:-1])
    scale[scale == 0] = 1
    values, vectors = np.linalg.eigh(S[:-1, :-1] / np.outer(scale, scale))
    kept = values > 1e-14 * values[-1]
    F = vectors[:, kept] / np.sqrt(values[kept]) / scale[:, None]
    null = np.linalg.qr(vectors[:, ~kept] / scale[:, None])[0]
    w = F @ (F.T @ S[:-1, -1])
    w -= null @ (null.T @ w)
    fixed = np.abs(vectors[:, ~kept]).sum(axis=1) < 1e-8
    b, rss = mean[-1] - mean[:-1] @ w, max(S[-1, -1] - S[-1, :-1] @ w, 0)
    b_fixed = bool(np.allclose(mean[:-1] @ null, 0))
    return Solution(w, b, int(kept.sum()), fixed, b_fixed, mean[:-1], F, rss, S[-1, -1])
