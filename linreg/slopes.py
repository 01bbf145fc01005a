"""Slopes measured by nudging, with no calculus: the way to check a derivative."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from linreg.preconditions import requires
from linreg.shapes import floats


def _require_room(f: object, x: float | np.ndarray, h: float | None = None) -> None:
    """Refuse the default h where rounding would swallow it. Any other h is the caller's choice."""
    if h is None and np.max(np.spacing(np.abs(x))) > 1e-9:
        raise ValueError(f"Rounding at {x!r} would spoil a nudge of 1e-5: give a larger h.")
    if h == 0:
        raise ValueError("h must not be zero.")


def _require_flat(f: object, params: ArrayLike, h: float | None = None) -> None:
    point = floats("params", params)
    if point.ndim != 1:
        raise ValueError(f"params must be flat, with shape (p,), not {point.shape}.")
    _require_room(f, point, h)


@requires(_require_room)
def slope(f: Callable[[float], float], x: float, h: float = 1e-5) -> float:
    """The slope of f at x: rise over run, from x - h to x + h."""
    return (f(x + h) - f(x - h)) / (2 * h)


@requires(_require_flat)
def numerical_gradient(
    f: Callable[[np.ndarray], float], params: ArrayLike, h: float = 1e-5
) -> np.ndarray:
    """The slope of f along each parameter, with the others held still."""
    point = np.array(params, dtype=float)

    def slope_along(axis: np.ndarray) -> float:
        return slope(lambda nudge: f(point + nudge * axis), 0, h)

    return np.array([slope_along(axis) for axis in np.eye(len(point))])
