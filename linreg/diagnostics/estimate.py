"""The fitted line and the doubt about it, in a form whose size does not depend on the rows."""

from dataclasses import dataclass, replace

import numpy as np

from linreg import uncertainty
from linreg.diagnostics.basis import Basis
from linreg.diagnostics.fit import Fit


@dataclass(frozen=True)
class Estimate:
    """Predictions and standard errors, with NaN for whatever the data do not determine.

    Attributes:
        level: The mean of y, or 0 without an intercept. See `Fit` for `lift`.
        variance: s², in units of `y_unit` squared, for a row of weight `weight_unit`.
        inverse: The covariance of the basis's coefficients, divided by `variance`.
        blind: Directions in the basis along which that covariance is unknown, one to a column.
        rebuild: If columns are dependent, how each follows from the basis. Otherwise None.
        slack: The most by which a fitted row missed that relation, through rounding.
        spread: The range of each standardised feature, if there is such a relation.
    """

    basis: Basis
    slopes: np.ndarray
    identifiable: np.ndarray
    level: float
    lift: float
    y_unit: float
    weight_unit: float
    variance: float
    inverse: np.ndarray
    blind: np.ndarray
    rebuild: np.ndarray | None
    slack: float
    spread: np.ndarray

    @classmethod
    def classical(cls, fit: Fit) -> "Estimate":
        """The estimate that assumes equal variance."""
        identifiable = fit.solution.identifiable
        rebuild, slack = (None, 0.0) if identifiable.all() else fit.features_on_design()
        return cls(
            basis=fit.basis,
            slopes=fit.slopes,
            identifiable=identifiable,
            level=fit.y_mean,
            lift=fit.lift,
            y_unit=fit.y_unit,
            weight_unit=fit.weight_unit,
            variance=fit.variance,
            inverse=fit.inverse,
            blind=np.empty((fit.k, 0)),
            rebuild=rebuild,
            slack=slack,
            spread=np.empty(0) if rebuild is None else np.ptp(fit.features, axis=1),
        )

    def robust(self, fit: Fit) -> "Estimate":
        """The same line with the sandwich covariance."""
        if not fit.variance > 0:
            return self
        # A row of leverage 1 has no residual, so nothing tells how noisy that row is.
        blind = fit.inverse @ fit.A[fit.alone].T
        return replace(self, inverse=fit.sandwich() / fit.variance, blind=blind)

    def predict(self, X: np.ndarray) -> np.ndarray:
        """ŷ for each row."""
        return self.level + self.rise(X)

    def rise(self, X: np.ndarray) -> np.ndarray:
        """How far each row's ŷ lies above `level`."""
        return (self.lift + self.slopes @ self.basis.standardise(X)) * self.y_unit

    def leverage(self, X: np.ndarray) -> np.ndarray:
        """The variance of each row's ŷ, divided by `variance`."""
        features = self.basis.standardise(X)
        A = self.basis.design(features)
        return np.where(self._breaks_dependence(features, A), np.nan, self._leverage(A))

    def slope_errors(self) -> np.ndarray:
        """The standard error of each slope."""
        to_slopes = self.basis.slopes()
        inverse = np.abs(to_slopes @ self.inverse @ to_slopes.T)  # rounding can turn 0 negative
        errors = (
            uncertainty.standard_errors(inverse, self.variance) * self.y_unit / self.basis.scale
        )
        return np.where(self.identifiable & ~self._is_blind(to_slopes), errors, np.nan)

    def intercept_error(self) -> float:
        """The standard error of the prediction where every feature is zero."""
        origin = self.basis.standardise(np.zeros((1, len(self.slopes))))
        h = self._leverage(self.basis.design(origin))[0]
        return float(np.sqrt(self.variance * h) * self.y_unit)

    def _leverage(self, A: np.ndarray) -> np.ndarray:
        h = np.maximum(uncertainty.leverage(A, self.inverse), 0)
        return np.where(self._is_blind(A), np.nan, h)

    def _is_blind(self, A: np.ndarray) -> np.ndarray:
        if not self.blind.size:
            return np.zeros(len(A), bool)
        return np.abs(A @ self.blind).max(axis=1) > 1e-7 * np.linalg.norm(A, axis=1)

    def _breaks_dependence(self, features: np.ndarray, A: np.ndarray) -> np.ndarray:
        """Which rows lack a relation between columns that held in every row fitted."""
        if self.rebuild is None:
            return np.zeros(len(A), bool)
        gap = np.abs(features - self.rebuild @ A.T)
        # Far from the fitted rows, by either measure, the relation's own rounding is magnified.
        distance = 1 + np.abs(features).max(axis=0) + np.linalg.norm(A, axis=1)
        rounding = (10 * self.slack + 1e-14) * distance
        return (gap > 1e-7 * self.spread[:, None] + rounding)[~self.identifiable].any(axis=0)
