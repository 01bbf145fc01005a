"""Can this fit be trusted? Standard errors, intervals and a check of each assumption."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar

from linreg import uncertainty
from linreg.diagnostics import checks, inputs
from linreg.diagnostics.basis import less
from linreg.diagnostics.checks import Check
from linreg.diagnostics.estimate import Estimate
from linreg.diagnostics.fit import Fit
from linreg.diagnostics.report import Report
from linreg.diagnostics.wording import plain

__all__ = ["Check", "Report", "diagnose"]


def diagnose(
    X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, fit_intercept: bool = True
) -> Report:
    """Fit by least squares, and report how far the fit can be trusted.

    Args:
        X: The features: a matrix, a pandas or polars frame, a dict of named columns, or a flat
            array for a single feature.
        y: One number for each row.
        sample_weight: How precise each row is: twice the weight means half the error variance.
            The slopes are those of `LinearRegression`, but here a weight of two adds no degree of
            freedom, as a repeated row would. A row of weight zero is ignored.
        fit_intercept: If false, the line passes through the origin.

    Returns:
        A `Report`, which prints as a table with a sentence for each finding.

    Raises:
        ValueError: If the data hold anything but finite numbers, their shapes clash, or pandas
            objects hold the same rows in different orders.

    ```pycon
    >>> from linreg import diagnose
    >>> from linreg.datasets import penguins
    >>> birds = penguins()
    >>> report = diagnose({"flipper": birds["flipper_length"]}, birds["body_mass"])
    >>> report.coef_interval().round(1).tolist()
    [[47.1, 53.2]]
    >>> report.prediction_interval({"flipper": [200]}).round().tolist()
    [[3384.0, 4933.0]]
    >>> report.linearity.verdict
    'trouble'

    ```
    """
    check_scalar(fit_intercept, "fit_intercept", (bool, np.bool_))
    table, labels = inputs.training(X, y, sample_weight)
    X, y = table.X, table.Y[:, 0]
    names = [plain(label) for label in labels] if labels else [f"x{j}" for j in range(X.shape[1])]
    fit = Fit(table, fit_intercept, names)
    estimate = Estimate.classical(fit)
    rise = (fit.lift + fit.line) * fit.y_unit if fit.X is X else estimate.rise(X)
    vif = fit.variance_inflation()
    return Report(
        names=names,
        coef=fit.solution.coef,
        intercept=float(fit.solution.intercept),
        identifiable=fit.solution.identifiable,
        intercept_identifiable=fit.solution.intercept_identifiable,
        fit_intercept=bool(fit_intercept),
        weighted=fit.weighted,
        n=len(fit.rows),
        rank=fit.solution.rank,
        df_resid=fit.df,
        residual_std=float(np.sqrt(fit.variance) * np.sqrt(fit.weight_unit) * fit.y_unit),
        r2=fit.r2,
        vif=vif,
        durbin_watson=uncertainty.durbin_watson(fit.r) if fit.variance > 0 else np.nan,
        fitted=estimate.level + rise,
        residuals=less(y, estimate.level) - rise,
        leverage=_for_every_row(fit.h, fit.rows, len(y)),
        cooks_distance=_for_every_row(fit.cooks_distance, fit.rows, len(y)),
        linearity=checks.linearity(fit),
        independence=checks.independence(fit),
        normality=checks.normality(fit),
        constant_variance=checks.constant_variance(fit),
        collinearity=checks.collinearity(vif, names),
        influence=checks.influence(fit),
        _estimate=estimate,
        _robust_estimate=estimate.robust(fit),
        _labels=labels,
        _rows=fit.rows,
        _r=fit.r,
    )


def _for_every_row(values: np.ndarray, rows: np.ndarray, n: int) -> np.ndarray:
    """Put back the rows of weight zero, which have no effect on the fit."""
    if len(rows) == n:
        return values
    every = np.zeros(n)
    every[rows] = values
    return every
