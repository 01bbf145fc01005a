"""The data of one fit, left where the caller put it and read a block of rows at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linreg.solver.doubled import Doubled

SAMPLE_ROWS = 64


class Table(NamedTuple):
    """Features, targets and weights. Its columns are a column of ones, then X, then Y.

    Attributes:
        X: Shape `(n, p)`, of any real dtype: an array, or a SciPy CSR array.
        Y: Shape `(n, targets)`.
        weights: One for each row, or None.
        precision: For each column of X, the relative rounding of the type it was stored in.
        names: What to call the columns of X in an error.
        remainders: What X lost when a frame's 64-bit integers became floats. Nearly always None.
    """

    X: Any
    Y: np.ndarray
    weights: np.ndarray | None
    precision: np.ndarray
    names: Sequence[Any]
    remainders: np.ndarray | None = None

    @classmethod
    def of(cls, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> "Table":
        """Check the shapes and the weights. Values are checked later, as they are read."""
        X, y = X if hasattr(X, "indptr") else _real(X), _real(y)
        if X.ndim != 2 or 0 in X.shape:
            raise ValueError(f"X must have shape (rows, features), not {X.shape}.")
        n, p = X.shape
        if y.ndim not in (1, 2) or len(y) != n:
            raise ValueError(
                f"X and y have inconsistent numbers of samples: X has {n} rows, "
                f"but y has shape {y.shape}."
            )
        weights = None if sample_weight is None else _weights(sample_weight, n)
        return cls(X, y.reshape(n, -1), weights, np.full(p, precision_of(X.dtype)), range(p))

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.X, np.ndarray)

    @property
    def width(self) -> int:
        return 1 + self.X.shape[1] + self.Y.shape[1]

    def rows(self, index: Any) -> "Table":
        """The table of some of the rows."""
        weights = None if self.weights is None else self.weights[index]
        remainders = None if self.remainders is None else self.remainders[index]
        return Table(self.X[index], self.Y[index], weights, self.precision, self.names, remainders)

    def sample(self) -> "Table":
        """A few rows, spread over the table."""
        return self.rows(slice(None, None, 1 + len(self.Y) // SAMPLE_ROWS))

    def blocks(self, size: int) -> list["Table"]:
        """Views of at most `size` rows each."""
        if len(self.Y) <= size:
            return [self]
        return [self.rows(slice(start, start + size)) for start in range(0, len(self.Y), size)]

    def with_a_say(self) -> "Table":
        """The table without its rows of weight zero."""
        return self if self.weights is None or self.weights.all() else self.rows(self.weights > 0)

    def columns(self) -> np.ndarray:
        """A dense float64 copy of the columns."""
        columns = np.empty((len(self.Y), self.width), order="F")
        X, p = self.X.toarray() if self.is_sparse else self.X, self.X.shape[1]
        columns[:, 0], columns[:, 1 : p + 1], columns[:, p + 1 :] = 1, X, self.Y
        return columns

    def exact_columns(self) -> Doubled:
        """A dense copy of the columns that rounds nothing, not even a 64-bit integer."""
        if self.is_sparse:
            return self._replace(X=self.X.toarray()).exact_columns()
        columns, p = Doubled(self.columns()), self.X.shape[1]
        for values, place in (self.X, slice(1, p + 1)), (self.Y, slice(p + 1, None)):
            if values.dtype.kind in "iu":
                columns[:, place] = Doubled.of(values)
        if self.remainders is not None:
            columns.lo[:, 1 : p + 1] += self.remainders
        return columns

    def has_huge_integers(self) -> bool:
        """Whether X or Y is stored as integers, some of them beyond 2⁵³."""
        return any(
            values.dtype.kind in "iu" and max(int(values.max()), -int(values.min())) > 2**53
            for values in (self.X, self.Y)
        )

    def require_finite(self) -> None:
        """Raise a `ValueError` that names the first column with NaN or infinity."""
        require_finite("X", self.X, self.names)
        require_finite("y", self.Y, range(self.Y.shape[1]) if self.Y.shape[1] > 1 else None)


def precision_of(dtype: Any) -> float:
    """The relative rounding that a NumPy, pandas or polars type may have done to its values."""
    name = (dtype.type.__name__ if isinstance(dtype, np.dtype) else str(dtype)).lower()
    if "int" in name or "bool" in name or "long" in name.removesuffix("longdouble"):
        return 0.0
    return 2.0**-23 if "32" in name or "16" in name else 2.0**-52


def require_finite(label: str, values: Any, names: Sequence[Any] | None) -> None:
    """Raise a `ValueError` if a dense or CSR matrix holds NaN or infinity."""
    dense = isinstance(values, np.ndarray)
    stored = values if dense else values.data
    finite = np.isfinite(stored)
    if finite.all():
        return
    first = np.unravel_index(finite.argmin(), finite.shape)
    column = first[1] if dense else values.indices[first]
    cause = "NaN (a missing value)" if np.isnan(stored[first]) else "infinity"
    place = "" if names is None else f" in column {names[column]!r}"
    raise ValueError(f"Input {label} contains {cause}{place}. Drop those rows or fill them in.")


def unmasked(data: Any) -> Any:
    """The data with NaN for each masked value, which NumPy would otherwise uncover."""
    if np.ma.isMaskedArray(data) and np.ma.is_masked(data):
        return np.ma.filled(data.astype(float), np.nan)
    return data


def _real(values: ArrayLike) -> np.ndarray:
    array = np.asarray(values)
    if array.dtype.kind in "cmM":
        raise ValueError(f"Expected real numbers, not {array.dtype}: convert them first.")
    return array if array.dtype.kind in "biuf" else array.astype(float)


def _weights(sample_weight: ArrayLike, n: int) -> np.ndarray:
    weights = _real(sample_weight).astype(float, copy=False)
    if weights.shape not in ((), (n,)):
        raise ValueError(f"sample_weight has shape {weights.shape}, but X has {n} rows.")
    least, most = weights.min(), weights.max()
    if not np.isfinite(most):
        raise ValueError("sample_weight contains NaN or infinity.")
    if least < 0:
        raise ValueError(f"Negative values in sample_weight: the least is {least:g}.")
    if most == 0:
        raise ValueError("Every sample_weight is zero: at least one must be above zero.")
    return weights if weights.ndim else np.full(n, weights)
