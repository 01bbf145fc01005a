"""The normal equations in standard units, and the way back to slopes in the user's units."""

from typing import NamedTuple

import numpy as np

from linreg.solver.basis import Basis, find_basis
from linreg.solver.doubled import Doubled, lengths
from linreg.solver.least_norm import least_norm
from linreg.solver.summary import Summary

RESOLUTION = 2.0**-44  # columns that agree to 13 digits of their spread are one column
NEGLIGIBLE = 2.0**-85  # of the terms that made it: such a number is the rounding of a zero
SHORT_RECIPE = 32  # ingredients: a wide table has too many longer recipes to solve each afresh


class Fit(NamedTuple):
    """Slopes with shape `(targets, p)`, an intercept for each target, and the rank of X."""

    coef: np.ndarray
    intercept: np.ndarray
    rank: int


class Equations(NamedTuple):
    """Sw = right, with every column of X and Y rescaled by a power of two to a length near 1.

    Attributes:
        scatter: The cross-products of X and then Y: centred, if there is an intercept.
        mean: What was subtracted from each column.
        n: The total weight.
        exponents: The powers of two that restore each column's own units.
        weight_exponent: The same for √weight.
        noise: The length that rounding alone could give each column of X.
        basis: The independent columns of X.
    """

    scatter: Doubled
    mean: Doubled
    n: float
    exponents: np.ndarray
    weight_exponent: int
    noise: np.ndarray
    basis: Basis

    @classmethod
    def of(cls, summary: Summary, fit_intercept: bool, resolution: float = 0) -> "Equations":
        """Set up the equations. Give a `resolution` if the summary has fewer than 30 digits."""
        (n, mean, scatter), p = summary.moments, len(summary.precision)
        size = np.sqrt(np.abs(scatter.hi.diagonal()) + n.hi * mean.hi * mean.hi)
        if not fit_intercept:
            mean, scatter = mean * 0.0, scatter + (mean * n)[:, None] * mean
        shift = np.frexp(np.sqrt(np.abs(scatter.hi.diagonal())))[1]
        mean, scatter = mean.ldexp(-shift), scatter.ldexp(-shift - shift[:, None])
        noise = summary.precision * np.ldexp(size, -shift)[:p] + max(resolution, RESOLUTION)
        unit = summary.exponents[0]
        exponents = summary.exponents[1:] - unit + shift
        basis = find_basis(scatter[:p, :p], noise)
        return cls(scatter, mean, n.hi, exponents, unit, noise, basis)

    @property
    def p(self) -> int:
        return len(self.noise)

    @property
    def rank(self) -> int:
        return len(self.basis.columns)

    @property
    def S(self) -> Doubled:
        return self.scatter[: self.p, : self.p]

    @property
    def right(self) -> Doubled:
        return self.scatter[: self.p, self.p :]

    def blur(self) -> np.ndarray:
        """How far rounding could leave each dependent column from its recipe."""
        return self.noise[self.basis.others] + self.noise @ np.abs(self.basis.recipes.hi)

    def recipes(self) -> Doubled:
        """The dependent columns' recipes, without the ingredients that rounding put there.

        Left in, a trace of a column in tiny units would pass for a cheap way to shorten w.
        """
        recipes, blur = self.basis.recipes, self.blur()
        doubtful = np.abs(recipes.hi) <= lengths(self.basis.factor.T)[:, None] * blur
        traces = recipes.hi * doubtful
        is_clean = np.vecdot(traces.T, (self.S.hi @ traces).T) <= 4 * blur**2
        # A trace of a column that resembles the true ingredients has taken some of their share.
        owed = np.zeros_like(traces)
        for j in np.flatnonzero(~is_clean & ((~doubtful).sum(axis=0) <= SHORT_RECIPE)):
            S = self.S.hi[true := ~doubtful[:, j]]
            owed[true, j] = np.linalg.lstsq(S[:, true], S @ traces[:, j])[0]
        if owed.any():  # hand it back, if the rounding of the stored values alone explains it
            stored = self._replace(noise=self.noise - RESOLUTION + 2.0**-52).blur()
            change = Doubled(traces - owed)
            is_clean |= np.vecdot(change.hi.T, (self.S @ change).hi.T) <= stored**2
        return recipes * ~(doubtful & is_clean) + owed * is_clean

    def intercepts(self, slopes: Doubled, mean: Doubled) -> np.ndarray:
        """The intercepts that go with these slopes, for targets with this mean."""
        x_mean = self.mean[None, : self.p]
        intercepts = (mean - (x_mean @ slopes)[0]).hi
        terms = np.abs(x_mean.hi[0]) @ np.abs(slopes.hi)
        return np.where(np.abs(intercepts) > NEGLIGIBLE * terms, intercepts, 0)

    def fit(self, slopes: Doubled, y_mean: Doubled | None = None) -> Fit:
        """Turn slopes on the basis into the least-norm fit, in the user's units."""
        columns, _, others, _ = self.basis
        slopes = slopes * (np.abs(slopes.hi) > NEGLIGIBLE * lengths(slopes.hi))
        intercept = self.intercepts(slopes, self.mean[self.p :] if y_mean is None else y_mean)
        x_units, y_units = self.exponents[: self.p], self.exponents[self.p :]
        with np.errstate(over="ignore", invalid="ignore"):
            if len(others) and len(columns):
                recipes = self.recipes()
                offsets = self.intercepts(recipes, self.mean[others])
                tableau = np.block(
                    [[recipes.hi[columns], slopes.hi[columns]], [offsets, intercept]]
                )
                coef, intercept = least_norm(tableau, columns, others, x_units, y_units)
            else:
                coef = np.ldexp(slopes.hi, y_units - x_units[:, None])
                intercept = np.ldexp(intercept, y_units)
        return Fit(coef.T + 0.0, intercept + 0.0, len(columns))  # adding zero turns −0 into 0
