"""Input checks for the book's functions, kept apart so that each reads like its equation."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_is_trusted = ContextVar("is_trusted", default=False)


def checked(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Turn the arguments `x`, `X`, `y`, `w` and `b` into floats, and refuse shapes that clash.

    NumPy would stretch `(n,)` against `(n, 1)` into `(n, n)` and return a wrong number.
    """
    names = function.__code__.co_varnames[: function.__code__.co_argcount]

    @wraps(function)
    def with_checks(*args: Any, **kwargs: Any) -> Result:
        if _is_trusted.get():
            return function(*args, **kwargs)
        if len(args) > len(names) or kwargs.keys() & names[: len(args)]:
            return function(*args, **kwargs)  # Python words this TypeError best
        given = dict(zip(names, args, strict=False)) | kwargs
        data = {name: floats(name, given[name]) for name in "xXywb" if name in given}
        _require_shapes(data)
        return function(**given | {name: array[()] for name, array in data.items()})  # type: ignore

    return with_checks


def trusted(function: Callable[[np.ndarray], Result]) -> Callable[[np.ndarray], Result]:
    """Skip the checks inside a descent's cost or gradient: its data were checked at the start."""

    def unchecked(params: np.ndarray) -> Result:
        token = _is_trusted.set(True)
        try:
            return function(params)
        finally:
            _is_trusted.reset(token)

    return unchecked


def floats(name: str, values: Any) -> np.ndarray:
    """The values as float64, or an error that names them if any is not a finite number."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":  # NumPy would drop the imaginary part, or pick a unit of time
            raise TypeError(f"convert its {array.dtype} values to real ones.")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}") from None
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values: drop those rows or fill them in.")
    if array.size == 0:
        raise ValueError(f"{name} is empty.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity.")
    return array


def _require_shapes(data: dict[str, np.ndarray]) -> None:
    features = "X" if "X" in data else "x"
    shape = data[features].shape
    if features == "X" and len(shape) != 2:
        raise ValueError(f"X must have shape (rows, features), not {shape}.")
    if features == "x" and len(shape) > 1:
        raise ValueError(f"x must be flat, with shape (n,), not {shape}. Try x.ravel().")
    for name, expected in {"y": shape[:1], "w": shape[1:], "b": ()}.items():
        if name in data and data[name].shape != expected:
            raise ValueError(
                f"{name} has shape {data[name].shape}, but {features} has shape {shape}, "
                f"so {name} must have shape {expected}."
            )
