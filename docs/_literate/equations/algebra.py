"""Arithmetic that refuses clashing shapes, where NumPy would broadcast them.

A value is a float or a 2-D array. A vector is a column, and a 1 × 1 array stands for a multiple
of the identity, whose size comes from whatever it meets.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from .notation import EquationError

Value = Any
STEP = 1e-3


def from_python(thing: Any) -> Value:
    array = np.asarray(thing, dtype=float)
    return array.item() if array.size == 1 else array.reshape(len(array), -1)


def to_python(value: Value) -> Any:
    return value[:, 0] if np.shape(value)[1:] == (1,) else value


def aligned(a: Value, b: Value) -> tuple[Value, Value]:
    """The two values with one shape. Zero takes any shape."""
    a, b = _sized_like(a, b), _sized_like(b, a)
    if np.shape(a) != np.shape(b):
        raise EquationError(f"The shapes {np.shape(a)} and {np.shape(b)} clash")
    return a, b


def _sized_like(a: Value, b: Value) -> Value:
    if np.ndim(b) and np.shape(a) == (1, 1):
        return a * np.eye(len(b))
    return np.zeros_like(b) if np.ndim(b) and not np.ndim(a) and a == 0 else a


def multiply(a: Value, b: Value) -> Value:
    if np.size(a) == 1 or np.size(b) == 1:
        return a * b
    if a.shape[1] != b.shape[0]:
        raise EquationError(f"The shapes {a.shape} and {b.shape} cannot be multiplied")
    return from_python(a @ b)


def power(base: Value, exponent: Value) -> Value:
    if not np.ndim(base):
        return np.float64(base) ** float(exponent)
    if exponent != int(exponent):
        raise EquationError("A matrix can be raised only to a whole power")
    return np.linalg.matrix_power(base, int(exponent))


def entry(value: Value, positions: tuple[int, ...]) -> Value:
    """An entry, or a matrix's row as a column. Positions count from 1."""
    if min(positions) < 1:
        raise EquationError("Indices count from 1")
    return from_python(to_python(value)[tuple(position - 1 for position in positions)])


def limit(function: Callable[[float], Value]) -> Value:
    """The limit at zero, extrapolated from both sides with an error of order STEP⁴."""
    above, below = function(STEP), function(-STEP)
    if np.max(np.abs(above - below)) > 0.1 * (1 + np.max(np.abs(above))):
        raise EquationError("The limit does not exist")
    return (4 * (above + below) - function(2 * STEP) - function(-2 * STEP)) / 6


def derivative(function: Callable[[Value], Value], at: Value) -> Value:
    """By a number, a slope. By a vector, a gradient (or a Jacobian, for a vector function)."""

    def slope(direction: Value) -> Value:
        step = STEP * max(1.0, np.max(np.abs(at * direction)))

        def rise(h: float) -> Value:
            return function(at + h * direction) - function(at - h * direction)

        return (8 * rise(step) - rise(2 * step)) / (12 * step)

    if not np.ndim(at):
        return slope(1.0)
    slopes = [slope(direction[:, None]) for direction in np.eye(len(at))]
    return np.hstack(slopes) if np.ndim(slopes[0]) else from_python(slopes)
