"""What `diagnose` returns."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from linreg import uncertainty
from linreg.diagnostics import inputs, layout
from linreg.diagnostics.checks import Check
from linreg.diagnostics.estimate import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Report:
    """A fit, how sure it is, and a check of each assumption. Print it to read it.

    A figure that the data cannot supply is NaN. Arrays with a value for each row keep the order
    and length of the rows given, those of weight zero included.

    Attributes:
        names: The features' names: the table's own, or `x0`, `x1` and so on.
        coef: The slopes, as `LinearRegression` finds them.
        intercept: The intercept, or 0 if none was fitted.
        identifiable: For each slope, whether the data fix it. If not, its standard error is NaN.
        intercept_identifiable: The same for the intercept.
        fit_intercept: Whether an intercept was fitted.
        weighted: Whether the rows were given weights.
        n: The number of rows, not counting those of weight zero.
        rank: The number of independent features. The intercept is not counted.
        df_resid: The degrees of freedom: `n − rank`, less one for an intercept.
        residual_std: s, the estimated standard deviation of the errors (at weight 1).
        r2: R², measured from the mean of y, or from zero if there is no intercept.
        vif: Each feature's variance inflation factor, from the same origin as `r2`.
        durbin_watson: Near 2 if neighbouring rows' residuals are unrelated.
        fitted: ŷ for each row.
        residuals: y − ŷ for each row.
        leverage: How unusual each row's features are, from 0 to 1.
        cooks_distance: How far the fit moves without each row. Infinite at leverage 1.
        linearity: Lets the line bend at the mean of each feature in turn, and in a V or an S along
            ŷ. It tests the best bend, allowing for the number tried. `effect` is the share of the
            squared residuals that this bend explains; 0.02 is large.
        independence: The Breusch-Godfrey test with one lag. `effect` is the correlation between
            neighbouring residuals; ±0.1 is large.
        normality: The Jarque-Bera test. `effect` is √(skew² + (excess kurtosis / 2)²); 0.5 is
            large.
        constant_variance: Koenker's Breusch-Pagan test; the verdict also heeds a spread that
            changes with leverage. `effect` is how many times wider the residuals are in the rows
            predicted to be noisy than in the rest; 1.2 is large.
        collinearity: `effect` is the largest VIF; 10 is large.
        influence: `effect` is the largest Cook's distance; 1 is large.
        is_robust: Whether this report came from `robust()`.
    """

    names: list[str]
    coef: np.ndarray
    intercept: float
    identifiable: np.ndarray
    intercept_identifiable: bool
    fit_intercept: bool
    weighted: bool
    n: int
    rank: int
    df_resid: int
    residual_std: float
    r2: float
    vif: np.ndarray
    durbin_watson: float
    fitted: np.ndarray
    residuals: np.ndarray
    leverage: np.ndarray
    cooks_distance: np.ndarray
    linearity: Check
    independence: Check
    normality: Check
    constant_variance: Check
    collinearity: Check
    influence: Check
    is_robust: bool = False
    _estimate: Estimate
    _robust_estimate: Estimate
    _labels: list[Any] | None
    _rows: np.ndarray
    _r: np.ndarray

    @property
    def checks(self) -> list[Check]:
        """The six checks, in the order printed."""
        return [
            self.linearity,
            self.independence,
            self.normality,
            self.constant_variance,
            self.collinearity,
            self.influence,
        ]

    @property
    def adjusted_r2(self) -> float:
        """R², less what that many useless features would add by luck."""
        rows = self.n - self.fit_intercept
        return 1 - (1 - self.r2) * rows / self.df_resid if self.df_resid else np.nan

    @property
    def stderr(self) -> np.ndarray:
        """The standard error of each slope."""
        return self._estimate.slope_errors()

    @property
    def intercept_stderr(self) -> float:
        """The standard error of the intercept, or 0 if none was fitted."""
        if not self.fit_intercept:
            return 0.0
        return self._estimate.intercept_error() if self.intercept_identifiable else np.nan

    @property
    def p_values(self) -> np.ndarray:
        """For each slope, how often one this far from zero would appear if the truth were zero."""
        return self._p_values(self.coef, self.stderr)

    @property
    def intercept_p_value(self) -> float:
        """The same for the intercept."""
        return float(self._p_values(self.intercept, self.intercept_stderr))

    def coef_interval(self, level: float = 0.95) -> np.ndarray:
        """The confidence interval of each slope, as rows of `[lower, upper]`."""
        return _around(self.coef, self._t(level) * self.stderr)

    def intercept_interval(self, level: float = 0.95) -> np.ndarray:
        """The confidence interval of the intercept, as `[lower, upper]`."""
        return _around(self.intercept, self._t(level) * self.intercept_stderr)

    def robust(self) -> "Report":
        """This report with standard errors that hold under unequal variance (HC3).

        The p-values and confidence intervals follow them. Prediction intervals still give every
        new row the average noise, so for those the remedy is weights or a transformed y.
        """
        return replace(self, _estimate=self._robust_estimate, is_robust=True)

    def predict(self, X: Any) -> np.ndarray:
        """ŷ for new rows. Named columns are matched by name, in any order; others by position."""
        return self._estimate.predict(self._read(X))

    def confidence_interval(self, X: Any, level: float = 0.95) -> np.ndarray:
        """Where the average y lies for each new row, as rows of `[lower, upper]`."""
        X, estimate = self._read(X), self._estimate
        h = estimate.leverage(X)
        half_width = uncertainty.confidence_half_width(self._t(level), estimate.variance, h)
        return _around(estimate.predict(X), half_width * estimate.y_unit)

    def prediction_interval(
        self, X: Any, level: float = 0.95, sample_weight: ArrayLike | None = None
    ) -> np.ndarray:
        """Where a single y will fall for each new row, as rows of `[lower, upper]`.

        Args:
            X: The new rows, as for `predict`.
            level: The share of new values that the intervals should hold.
            sample_weight: The new rows' weights. A weighted fit needs them, to know their noise.
        """
        X, estimate = self._read(X), self._estimate
        weights: Any = 1.0
        if self.weighted or sample_weight is not None:
            weights = inputs.new_weights(X, sample_weight) / estimate.weight_unit
        half_width = uncertainty.prediction_half_width(
            self._t(level), estimate.variance / weights, estimate.leverage(X) * weights
        )
        return _around(estimate.predict(X), half_width * estimate.y_unit)

    def plot(self) -> "Figure":
        """Draw one panel for each of the six checks, and return the Matplotlib figure."""
        from linreg.diagnostics.panels import draw  # Matplotlib is slow to import

        return draw(self)

    def __repr__(self) -> str:
        return layout.text(self)

    def _repr_html_(self) -> str:
        return layout.html(self)

    def _read(self, X: Any) -> np.ndarray:
        return inputs.new_rows(X, self._labels, len(self.coef))

    def _t(self, level: float) -> float:
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, like 0.95, not {level}.")
        return float(-stdtrit(self.df_resid, (1 - level) / 2))

    def _p_values(self, values: Any, errors: Any) -> np.ndarray:
        return 2 * stdtr(self.df_resid, -np.abs(values) / np.where(errors > 0, errors, np.nan))


def _around(centre: Any, half_width: Any) -> np.ndarray:
    return np.stack([centre - half_width, centre + half_width], axis=-1)
