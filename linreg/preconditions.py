"""What the book's functions need of their arguments, kept apart from their equations."""

from collections.abc import Callable
from functools import wraps
from numbers import Integral
from typing import Any, TypeVar, cast

import numpy as np

from linreg.shapes import checked

Function = TypeVar("Function", bound=Callable[..., Any])

# The normal equations square this number, and float64 holds 16 digits: about 6 are left.
WORST_CONDITION = 1e5


def requires(precondition: Callable[..., None]) -> Callable[[Function], Function]:
    """Before each call, pass the same arguments to a function that raises if they will not do."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            precondition(*args, **kwargs)
            return function(*args, **kwargs)

        return cast(Function, guarded)

    return decorate


def require_whole(name: str, value: object, least: int) -> None:
    """Refuse a count that is fractional, or too small."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def is_constant(values: np.ndarray) -> np.ndarray:
    """Whether each column varies by so little, for its size, that rounding would show."""
    return np.ptp(values, axis=0) <= 1e-13 * np.abs(values).max(axis=0)


@checked
def squarable(X: np.ndarray) -> None:
    """Refuse a column whose squares would overflow, or vanish."""
    size = np.abs(X).max(axis=0)
    extreme = np.flatnonzero((size > 1e140) | ((size > 0) & (size < 1e-140)))
    if extreme.size:
        raise ValueError(f"Column {extreme[0]} is too large or small to square: change its units.")


@checked
def varying_columns(X: np.ndarray) -> None:
    """Refuse a constant column."""
    squarable(X)
    constant = np.flatnonzero(is_constant(X))
    if constant.size:
        raise ValueError(
            f"Column {constant[0]} is constant to 13 digits. Drop it, as the intercept covers it, "
            "or subtract its first value if the later digits matter."
        )


@checked
def varying_feature(x: np.ndarray, y: np.ndarray) -> None:
    """Refuse points that stand one above another."""
    if is_constant(x.ravel()):
        raise ValueError(
            "x is constant to 13 digits, so no slope fits better than any other. "
            "If the later digits matter, subtract its first value."
        )
    squarable(x[:, None])


@checked
def independent_columns(X: np.ndarray, y: np.ndarray) -> None:
    """Refuse a table whose normal equations have no single solution that rounding would spare."""
    n, p = X.shape
    if n <= p:
        raise ValueError(f"{n} rows cannot fix {p + 1} parameters. Use linreg.LinearRegression.")
    varying_columns(X)
    A = np.column_stack([X, np.ones(n)])
    if np.linalg.cond(A / np.linalg.norm(A, axis=0)) > WORST_CONDITION:
        raise ValueError(
            "The columns of X and the column of ones are dependent, or too nearly so for the "
            "normal equations. Use linreg.LinearRegression."
        )


def one_scale_per_weight(params: np.ndarray, mean: np.ndarray, sd: np.ndarray) -> None:
    """Refuse shapes that NumPy would stretch into a wrong answer, and scales that are no scales."""
    shapes = np.shape(params), np.shape(mean), np.shape(sd)
    p = np.size(params) - 1
    if shapes != ((p + 1,), (p,), (p,)):
        raise ValueError(f"params, mean and sd need shapes (p + 1,), (p,), (p,), not {shapes}.")
    if not (np.isfinite([*params, *mean, *sd]).all() and np.greater(sd, 0).all()):
        raise ValueError("params, mean and sd must be finite, and sd above zero.")
