"""The scikit-learn face: two regressors that are right on raw data with their default settings."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_scalar, column_or_1d

from linreg import stopping
from linreg.estimators import plain_descent, tuned_descent
from linreg.estimators.inputs import read_features, read_table, read_target
from linreg.estimators.progress import Progress
from linreg.estimators.tuned_descent import Outcome, Watch
from linreg.solver import routes, stream, uneven, wide
from linreg.solver.equations import Fit
from linreg.solver.table import Table, require_finite


class _LinearModel(RegressorMixin, BaseEstimator):
    fit_intercept: bool
    coef_: np.ndarray
    intercept_: Any

    def predict(self, X: ArrayLike) -> np.ndarray:
        """ŷ = Xw + b for each row of X."""
        if not hasattr(self, "coef_"):
            check_is_fitted(self, "coef_")
        values = read_features(self, X, reset=False)
        with np.errstate(invalid="ignore"):
            predictions = values @ self.coef_.T
        # NaN and infinity show in the predictions, unless BLAS skipped a slope of zero.
        if not (np.isfinite(predictions).all() and self.coef_.all()):
            require_finite("X", values, list(getattr(X, "columns", range(values.shape[1]))))
        predictions += self.intercept_
        return predictions

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    @contextmanager
    def _draft(self) -> Iterator[Self]:
        """A copy to fit, adopted in one step at the end, so that a failed fit changes nothing."""
        check_scalar(self.fit_intercept, "fit_intercept", (bool, np.bool_))
        draft = object.__new__(type(self))
        draft.__dict__ = self.__dict__.copy()
        yield draft
        self.__dict__ = draft.__dict__

    def _keep(self, fit: Fit, flat: bool) -> None:
        if not (np.isfinite(fit.coef).all() and np.isfinite(fit.intercept).all()):
            raise ValueError("The coefficients are too large for float64: rescale X or y.")
        self.coef_ = fit.coef[0] if flat else fit.coef
        self.intercept_ = fit.intercept[0] if flat else fit.intercept


class LinearRegression(MultiOutputMixin, _LinearModel):
    """Least squares, solved directly, whatever the units and offsets of the columns.

    A fit estimates its own rounding error, and moves to slower arithmetic when that is too large.
    It aims at 14 digits of each coefficient on a small table (up to about 30,000 numbers), and at
    9 on a large one, or 7 for a coefficient smaller than its own standard error. On a large table,
    a coefficient whose effect is lost in the last digits of y is only right to those digits.

    Columns that differ only by the rounding of their stored values, or that agree to 13 digits,
    count as dependent. Dependent columns, and more columns than rows, get the least-norm slopes.
    Columns that agree to 9 digits or more, but are not dependent, leave fewer digits in the fit.

    A table with over 200 columns, and no more rows than columns, gets 9 digits of its largest
    slope. Beyond 1,000 columns, if its rows are dependent or its units differ by more than 1e12, it
    gets only the accuracy of a QR factorisation in float64.

    ```pycon
    >>> from linreg import LinearRegression
    >>> X = [[20e3, 0.01], [90e3, 0.07], [150e3, 0.02], [60e3, 0.04]]
    >>> model = LinearRegression().fit(X, [410, 370, 640, 400])
    >>> model.coef_.round(6).tolist(), model.rank_
    ([0.002, -3000.0], 2)

    ```

    Args:
        fit_intercept: If false, the fit goes through the origin.

    Attributes:
        coef_: The slopes: shape `(p,)`, or `(targets, p)` if y has two dimensions.
        intercept_: A number, or one for each target.
        rank_: The number of independent columns of X, not counting the intercept.
        n_features_in_: The number of columns of X.
        feature_names_in_: Their names, if X was a frame.
    """

    _stream: stream.Stream

    def __init__(self, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit these rows, and forget any earlier ones.

        Args:
            X: Shape `(n, p)`: a list, an array, a pandas or polars frame, or a sparse matrix.
            y: Shape `(n,)`, or `(n, targets)`.
            sample_weight: How many times each row counts. A row of weight zero has no say.

        Raises:
            ValueError: If the data hold NaN, infinity or text, or their shapes do not agree, or
                a few rows are so large or so heavy that the others are lost beside them.
            MemoryError: At once, if there are too many columns for the free memory.
        """
        with self._draft() as draft:
            y = read_target(draft, y)
            table = read_table(draft, X, y, sample_weight, reset=True)
            fit, seen = routes.fit(table, self.fit_intercept)
            draft._stream = stream.Stream(seen, uneven.extremes(table))
            draft._keep(fit, flat=y.ndim == 1)
            draft.rank_ = fit.rank
        return self

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Add a chunk of rows to those already fitted, keeping only a p × p summary of them.

        Chunks may have any size and come in any order. Each is summarised with as many digits as
        its own fit needs, so the result matches `fit` on all the rows to 9 digits of the largest
        standardised slope. Rows given to an earlier `fit` are included, to 8 digits. If that table
        had over 200 columns, or was large and nearly collinear, `fit` may have kept no summary:
        then this is refused. So are weights so uneven that a slope rests on rows which are lost in
        the rounding of the heaviest.
        """
        with self._draft() as draft:
            before, y = getattr(self, "_stream", None), read_target(draft, y)
            weights = np.asarray(sample_weight)
            silent = weights.shape in ((), y.shape[:1]) and (weights == 0).all()
            table = read_table(draft, X, y, None if silent else sample_weight, reset=not before)
            if silent:  # no row of this chunk has a say
                table.require_finite()
                return self
            if before and (earlier := np.size(self.intercept_)) != (now := table.Y.shape[1]):
                raise ValueError(f"y has {now} targets, but the earlier rows had {earlier}.")
            fit, draft._stream = stream.add(before, table, self.fit_intercept)
            draft._keep(fit, flat=y.ndim == 1)
            draft.rank_ = fit.rank
        return self


class GradientDescentRegressor(_LinearModel):
    """Least squares, by the descent loop that the book teaches.

    By default it standardises the columns, picks the best learning rate and momentum, and stops
    when every coefficient is certain to be close to its final value. It returns the least-squares
    answer to at least 6 digits, in your units, or raises a `ValueError` that says why it cannot.

    Given a `learning_rate`, it runs the plain textbook algorithm: raw columns, a start at
    w = b = 0, no momentum, and a stop when the cost barely changes.

    ```pycon
    >>> from linreg import GradientDescentRegressor
    >>> area, price = [[700], [1500], [3500]], [158e3, 270e3, 550e3]
    >>> model = GradientDescentRegressor().fit(area, price)
    >>> model.coef_.round(3).tolist(), model.stop_reason_
    ([140.0], 'small error')

    ```

    Args:
        learning_rate: `"auto"`, or α for the textbook algorithm. A rate too large for the data
            raises `linreg.DivergenceError`.
        max_iter: The most steps to take. Reaching it gives a `ConvergenceWarning` and the fit so
            far. By default the textbook algorithm takes 1,000, and `"auto"` as many as it needs.
        tol: With `"auto"`, the bound on each coefficient's relative error (by default 1e-8). With
            a rate, the change in cost, in the units of y², that ends the run (by default 1e-6).
        patience: If given, also stop when this many steps in a row fail to lower the cost. With
            `"auto"` that gives a `ConvergenceWarning`, since the error is not yet within `tol`.
        fit_intercept: If false, b stays at zero.
        verbose: Print progress once a second, and the reason for stopping.

    Attributes:
        coef_: The slopes, shape `(p,)`.
        intercept_: b.
        n_iter_: The number of steps taken.
        stop_reason_: `"small error"`, `"small change"`, `"no improvement"` or `"iteration limit"`.
        cost_history_: J at the start and after each step. `"auto"` starts from w = 0 and b = ȳ.
        n_features_in_: The number of columns of X.
        feature_names_in_: Their names, if X was a frame.
    """

    def __init__(
        self,
        learning_rate: float | Literal["auto"] = "auto",
        max_iter: int | None = None,
        tol: float | None = None,
        patience: int | None = None,
        fit_intercept: bool = True,
        verbose: bool = False,
    ) -> None:
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.tol = tol
        self.patience = patience
        self.fit_intercept = fit_intercept
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Descend to the fit of one target. The arguments are those of `LinearRegression.fit`."""
        self._check_settings()
        with self._draft() as draft:
            y = read_target(draft, y)
            y = y if y.ndim == 1 else column_or_1d(y, warn=True)
            fit, reason, costs = self._descend(read_table(draft, X, y, sample_weight, reset=True))
            draft._keep(fit, flat=True)
            draft.n_iter_, draft.stop_reason_, draft.cost_history_ = len(costs) - 1, reason, costs
            draft._report()
        return self

    def _check_settings(self) -> None:
        rate = self.learning_rate
        if rate != "auto" and not (isinstance(rate, Real) and 0 < float(rate) < np.inf):
            raise ValueError(f"learning_rate must be 'auto' or a number above zero, not {rate!r}.")
        for name in "max_iter", "patience":
            if getattr(self, name) is not None:
                check_scalar(getattr(self, name), name, Integral, min_val=1)
        if self.tol is not None and not check_scalar(self.tol, "tol", Real) >= 0:
            raise ValueError(f"tol must be zero or more, not {self.tol!r}.")

    def _descend(self, table: Table) -> Outcome:
        rules = [stopping.no_improvement(self.patience)] if self.patience else []
        watch: Watch = Progress() if self.verbose else iter
        if self.learning_rate == "auto":
            if wide.is_vast(table):
                narrow, widen = wide.narrowed(table, self.fit_intercept)
                outcome = self._descend(narrow)
                return outcome._replace(fit=widen(outcome.fit))
            summary = routes.summarise(table, self.fit_intercept)
            equations = uneven.equations(table, summary, self.fit_intercept)
            tol = 1e-8 if self.tol is None else self.tol
            return tuned_descent.fit(equations, tol, self.max_iter, rules, watch)
        params, _, reason, costs = stopping.run(
            watch(plain_descent.steps(table, self.learning_rate, self.fit_intercept)),
            stopping.small_change(1e-6 if self.tol is None else self.tol),
            *rules,
            stopping.iteration_limit(self.max_iter or 1000),
        )
        fit = Fit(params[None, :-1], params[-1:], rank=len(params) - 1)
        return Outcome(fit, reason, np.array(costs))

    def _report(self) -> None:
        ending = f"Stopped after {self.n_iter_:,} steps: {self.stop_reason_}."
        if self.verbose:
            print(ending)
        unsure = self.learning_rate == "auto" and self.stop_reason_ != tuned_descent.CONVERGED
        if unsure or self.stop_reason_ == "iteration limit":
            setting = "max_iter" if self.stop_reason_ == "iteration limit" else "patience"
            advice = f"The fit has not converged: raise {setting}, or use the default settings."
            warnings.warn(f"{ending} {advice}", ConvergenceWarning, stacklevel=3)
