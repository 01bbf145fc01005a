"""Tables as people pass them, turned into checked arrays and the labels of their columns."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils.validation import _check_sample_weight, check_array, check_X_y

Labels = list[Any] | None


def training(
    X: Any, y: Any, sample_weight: Any
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None, Labels]:
    """X, y and the weights as floats, then X's labels."""
    X = _as_table(X)
    labels = _labels(X)
    y = np.asarray(y)
    if y.ndim == 2 and y.shape[1] != 1:
        raise ValueError(f"diagnose takes one target at a time, but y has shape {y.shape}.")
    X, y = check_X_y(_matrix(X), y[:, 0] if y.ndim == 2 else y, dtype=float, y_numeric=True)
    return X, y.astype(float), weights(sample_weight, len(X)), labels


def new_rows(X: Any, labels: Labels, p: int) -> np.ndarray:
    """Rows to predict for, with their columns in the order of the fit."""
    X = _as_table(X)
    given = _labels(X)
    if labels and given and given != labels:
        if missing := [label for label in labels if label not in given]:
            raise ValueError(f"The new rows lack columns that the fit used: {missing}.")
        X = {label: X[label] for label in labels}
    X = check_array(_matrix(X), dtype=float)
    if X.shape[1] != p:
        raise ValueError(
            f"The fit has {p} features, so the new rows need shape (rows, {p}), not {X.shape}."
        )
    return X


def weights(sample_weight: Any, n: int) -> np.ndarray | None:
    """One weight for each of n rows, or None."""
    if sample_weight is None:
        return None
    return _check_sample_weight(sample_weight, np.empty((n, 0)), ensure_non_negative=True)


def _as_table(X: Any) -> Any:
    """Make a column of a flat X, keeping a series' name."""
    if issparse(X):
        return X.toarray()
    if isinstance(X, Mapping) or np.ndim(X) != 1:
        return X
    name = getattr(X, "name", None)
    return {name: X} if name else np.asarray(X)[:, None]


def _labels(X: Any) -> Labels:
    labels = list(X if isinstance(X, Mapping) else getattr(X, "columns", []))
    if repeated := [label for label, count in Counter(labels).items() if count > 1]:
        raise ValueError(f"X has more than one column named {repeated[0]!r}.")
    return labels or None


def _matrix(X: Any) -> Any:
    if not isinstance(X, Mapping):
        return X
    if not X:
        raise ValueError("X has no columns.")
    columns = [np.atleast_1d(column) for column in X.values()]
    shapes = {label: column.shape for label, column in zip(X, columns, strict=True)}
    if set(shapes.values()) != {(len(columns[0]),)}:
        raise ValueError(f"The columns of X must be flat and of one length, not {shapes}.")
    numeric = all(column.dtype.kind in "biuf" for column in columns)
    return np.array(columns, dtype=float if numeric else object).T
