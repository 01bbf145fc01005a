"""How well a model does on rows that it has not seen, and two ways to set its flexibility.

```pycon
>>> from linreg.datasets import wave
>>> from linreg.validation import cross_validate, powers
>>> x, y = wave(100, seed=0)
>>> [round(cross_validate(powers(x, degree), y), 1) for degree in (1, 3)]
[0.2, 0.1]

```
"""

from collections.abc import Callable, Iterator
from functools import wraps

import numpy as np
from numpy.typing import ArrayLike

from linreg.exact import least_squares
from linreg.model import predict
from linreg.preconditions import is_constant, require_whole, requires
from linreg.shapes import checked, floats


def _paired(
    score: Callable[[np.ndarray, np.ndarray], float],
) -> Callable[[ArrayLike, ArrayLike], float]:
    """Insist on one prediction for each y, or on a single number that stands for them all."""

    @wraps(score)
    def with_checks(y: ArrayLike, y_hat: ArrayLike) -> float:
        y, y_hat = floats("y", y), floats("y_hat", y_hat)
        if y.ndim != 1 or y_hat.shape not in (y.shape, ()):
            raise ValueError(
                f"y and y_hat must both have shape (n,), not {y.shape} and {y_hat.shape}."
            )
        return score(y, y_hat)

    return with_checks


def _require_spread(y: np.ndarray, y_hat: np.ndarray) -> None:
    if is_constant(y):
        raise ValueError("R² is undefined when every y is the same, to 13 digits.")


def _require_degree(x: np.ndarray, degree: int) -> None:
    require_whole("degree", degree, least=1)


def _require_folds(n: int, k: int, seed: int = 0) -> None:
    require_whole("k", k, least=2)
    require_whole(f"For {k} folds, the number of rows", n, least=k)


def _require_penalty(X: np.ndarray, y: np.ndarray, gamma: float) -> None:
    if not 0 <= gamma < np.inf:
        raise ValueError(f"gamma must be finite, and zero or more, not {gamma}.")


@_paired
def mse(y: np.ndarray, y_hat: np.ndarray) -> float:
    """The mean squared error of the predictions y_hat."""
    return float(np.mean((y - y_hat) ** 2))


@_paired
@requires(_require_spread)
def r_squared(y: np.ndarray, y_hat: np.ndarray) -> float:
    """R²: 1 is perfect, 0 is no better than the mean of y."""
    return 1 - mse(y, y_hat) / mse(y, np.mean(y))


@requires(_require_degree)
@checked
def powers(x: np.ndarray, degree: int) -> np.ndarray:
    """The columns x, x², x³ and so on, up to this degree."""
    return np.column_stack([x**k for k in range(1, degree + 1)])


@requires(_require_penalty)
@checked
def ridge(X: np.ndarray, y: np.ndarray, gamma: float) -> tuple[np.ndarray, float]:
    """The w and b that minimise J + (γ/2)‖w‖².

    The intercept is not penalised, and γ = 0 is plain least squares. The penalty depends on the
    columns' units, so standardise them first. This is scikit-learn's `Ridge(alpha=n * gamma)`.
    """
    if gamma == 0:  # with no penalty, rounding in the means could be fitted
        plain = least_squares(X, y)
        return plain.coef, float(plain.intercept)
    n, p = X.shape
    x_mean, y_mean = X.mean(axis=0), y.mean()
    rows = np.vstack([X - x_mean, np.sqrt(n * gamma) * np.eye(p)])
    targets = np.append(y - y_mean, np.zeros(p))
    w = least_squares(rows, targets, fit_intercept=False).coef
    return w, float(y_mean - x_mean @ w)


@requires(_require_folds)
def folds(n: int, k: int, seed: int = 0) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Deal n rows into k folds. Yield (other rows, fold) for each."""
    order = np.random.default_rng(seed).permutation(n)
    for fold in np.array_split(order, k):
        yield np.setdiff1d(order, fold), fold


@checked
def cross_validate(X: np.ndarray, y: np.ndarray, gamma: float = 0, k: int = 5) -> float:
    """The MSE when each row is predicted by a fit that left it out.

    The fit is `ridge`, so by default plain least squares. The `k` folds are the same on every
    call, which makes the scores of different models comparable.
    """
    y_hat = np.empty(len(y))
    for rest, fold in folds(len(y), k):
        w, b = ridge(X[rest], y[rest], gamma)
        y_hat[fold] = predict(X[fold], w, b)
    return mse(y, y_hat)
