"""Coordinates in which the columns have no units and are independent of one another."""

from dataclasses import dataclass

import numpy as np

from linreg.solver.doubled import Doubled


@dataclass(frozen=True)
class Basis:
    """Turns rows of X into rows of a matrix A that makes the same fits, but has AᵀA ≈ I.

    The textbook formulas in `linreg.uncertainty` lose no digits on such a matrix, however badly
    the original columns are scaled or tangled.

    Attributes:
        mean: The centre of each column, or zeros without an intercept.
        scale: A power of two near each centred column's size, so dividing by it is exact.
        factor: From centred, scaled columns to those of A. Shape `(p, rank)`.
        constant: The value in A's last column, or None without an intercept.
    """

    mean: np.ndarray
    scale: np.ndarray
    factor: np.ndarray
    constant: float | None

    def standardise(self, X: np.ndarray) -> np.ndarray:
        """Centred and scaled features, one to a row."""
        return centre(X, self.mean) / self.scale[:, None]

    def design(self, features: np.ndarray) -> np.ndarray:
        """The matrix A for standardised features. Each of its columns is contiguous."""
        rank = self.factor.shape[1]
        columns = np.empty((rank + (self.constant is not None), features.shape[1]))
        np.matmul(self.factor.T, features, out=columns[:rank])
        columns[rank:] = self.constant or 0
        return columns.T

    def slopes(self) -> np.ndarray:
        """From the coefficients of A to the slopes of the standardised features."""
        padding = np.zeros((len(self.factor), int(self.constant is not None)))
        return np.hstack([self.factor, padding])


def centre(X: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """(X − mean)ᵀ, with each feature contiguous so that passes over the rows are quick."""
    centred = np.empty(X.shape[::-1])
    for start in range(0, len(X), 2048):  # a transpose is several times faster within the cache
        rows = slice(start, start + 2048)
        np.subtract(X[rows].T, mean[:, None], out=centred[:, rows])
    return centred


def less(y: np.ndarray, level: float) -> np.ndarray:
    """y − level, without first rounding a 64-bit integer such as a time in nanoseconds."""
    return y - level if y.dtype.kind == "f" else (Doubled.of(y) - level).hi


def magnitude(values: np.ndarray) -> np.ndarray:
    """A power of two near the largest size along the last axis, or 0 if all are 0."""
    largest = np.maximum(values.max(axis=-1), -values.min(axis=-1))
    return np.ldexp(np.sign(largest), np.frexp(largest)[1] - 1)
