"""One least-squares fit, with the row-by-row quantities that the checks share."""

import numpy as np

from linreg import uncertainty
from linreg.diagnostics.basis import Basis, centre, less, magnitude
from linreg.diagnostics.solve import solve
from linreg.solver.table import Table

EPS = np.finfo(float).eps


class Fit:
    """A fit in working units, so that no square overflows.

    Rows of weight zero are dropped. `A` and `r` are multiplied by the root of each row's weight,
    which turns a weighted fit into an ordinary one.

    Attributes:
        rows: The caller's positions of the rows kept.
        features: The standardised features, one to a row, and `slopes` their slopes.
        A: The design matrix (see `Basis`), and `inverse` (AᵀA)⁻¹.
        r: The residuals, in units of `y_unit`. Exactly zero if only rounding is left.
        lift: What rounding the means took from the line's height, in units of `y_unit`.
        h: The leverages, and `alone` which of them are 1.
    """

    def __init__(self, table: Table, fit_intercept: bool, names: list[str]) -> None:
        self.names, self.fit_intercept = names, fit_intercept
        self.weighted = table.weights is not None
        self.rows = np.arange(len(table.Y))
        self.weight_unit = 1.0
        self.weights = self.root_weights = np.ones(len(table.Y))
        if table.weights is not None:
            self.weight_unit = float(magnitude(table.weights))
            weights = table.weights / self.weight_unit
            table = table._replace(weights=weights)
            self.rows = np.flatnonzero(weights)
            self.weights = weights[self.rows]
            self.root_weights = np.sqrt(self.weights)
        self.table = table.with_a_say()
        self.X = self.table.X
        self.solution = solve(self.table, fit_intercept)
        self._set_design()
        self._set_residuals(self.table.Y[:, 0])
        self._set_influence()

    def remainder(self, values: np.ndarray) -> np.ndarray:
        """What is left of one value for each row, after fitting the model's columns to it."""
        return values - self.A @ (self.inverse @ (values @ self.A))

    def unweighted_trend(self, centred: np.ndarray) -> tuple[np.ndarray, int]:
        """The values that an ordinary fit with an intercept predicts, and that fit's rank."""
        if self.fit_intercept and not self.weighted:
            return centred - self.remainder(centred), self.solution.rank
        other = solve(self.table._replace(Y=centred[:, None], weights=None), fit_intercept=True)
        return other.coef @ centre(self.X, other.mean), other.rank

    def variance_inflation(self) -> np.ndarray:
        """The VIF of each feature: infinite if its slope cannot be identified."""
        slopes = self.basis.slopes()
        weighted = self._weigh(self.features)
        vif = uncertainty.variance_inflation(
            slopes @ self.inverse @ slopes.T, np.vecdot(weighted, weighted)
        )
        return np.where(self.solution.identifiable, vif, np.inf)

    def sandwich(self) -> np.ndarray:
        """The robust covariance of A's coefficients, leaving out the rows that stand alone."""
        h = np.where(self.alone, 0, self.h) if self.alone.any() else self.h
        return uncertainty.sandwich(self.A, self.inverse, self.r, h)

    def features_on_design(self) -> tuple[np.ndarray, float]:
        """The coefficients that rebuild each feature from the columns of A, and the worst miss."""
        weighted = self._weigh(self.features)
        rebuild = weighted @ self.A @ self.inverse
        return rebuild, np.abs((weighted - rebuild @ self.A.T) / self.root_weights).max()

    def _weigh(self, values: np.ndarray) -> np.ndarray:
        return values * self.root_weights if self.weighted else values

    def _set_design(self) -> None:
        mean = self.solution.mean
        self.features = centre(self.X, mean)
        if self.table.remainders is not None:
            self.features += self.table.remainders.T
        scale = magnitude(self.features)
        scale = np.where(scale > 0, scale, np.where(mean != 0, np.abs(mean), 1))
        self.features /= scale[:, None]
        constant = self.weights.sum() ** -0.5 if self.fit_intercept else None
        self.basis = Basis(mean, scale, self.solution.factor * scale[:, None], constant)
        self.A = self._weigh(self.basis.design(self.features).T).T
        self.inverse = np.linalg.inv(self.A.T @ self.A)
        self.h = np.minimum(uncertainty.leverage(self.A, self.inverse), 1)
        self.k = self.A.shape[1]
        self.df = len(self.A) - self.k

    def _set_residuals(self, stored: np.ndarray) -> None:
        y, total_weight = stored.astype(float, copy=False), self.weights.sum()
        self.y_mean = y[0] + (self.weights / total_weight) @ (y - y[0]) if self.fit_intercept else 0
        deviations = less(stored, self.y_mean)
        self.y_unit = float(magnitude(deviations)) or 1.0
        deviations /= self.y_unit
        self.slopes = self.solution.coef * self.basis.scale / self.y_unit
        self.line = self.slopes @ self.features
        # Fitting the residuals once more removes what rounding the coefficients left in them.
        self.r = self.remainder(self._weigh(deviations - self.line))
        offsets = np.abs(self.basis.mean / self.basis.scale) * (self.table.precision > 0)
        terms = np.abs(self.slopes) @ (1 + offsets)
        level = abs(self.y_mean) / self.y_unit if stored.dtype.kind == "f" else 0
        rounding = EPS * (1 + level + terms)
        # The fit follows a row of high leverage, so its rounding leaves little in the residuals.
        if self.df == 0 or self.r @ self.r <= self.weights @ (1 - self.h) * rounding**2:
            self.r[:] = 0
        self.variance = uncertainty.residual_variance(self.r, self.k) if self.df else np.nan
        self.lift = 0.0
        if self.fit_intercept:
            self.lift = self.weights @ (deviations - self.line) / total_weight
            deviations -= self.weights @ deviations / total_weight
        total = self._weigh(deviations) @ self._weigh(deviations)
        self.r2 = float(max(1 - self.r @ self.r / total, 0)) if total else np.nan

    def _set_influence(self) -> None:
        self.alone = self.h > 1 - 1e-10
        with np.errstate(divide="ignore", invalid="ignore"):  # an exact fit gives NaN: 0 / 0
            self.cooks_distance = uncertainty.cooks_distance(self.r, self.h, self.variance, self.k)
        self.cooks_distance[self.alone] = np.inf
