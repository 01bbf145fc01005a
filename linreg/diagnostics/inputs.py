"""Tables as people pass them, read by the estimators' own validation."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator

from linreg.estimators.inputs import read_features, read_table, read_target
from linreg.solver import memory
from linreg.solver.table import Table, require_finite, unmasked

Labels = list[Any] | None

COPIES = 5  # of the table, that the checks hold at once


class Diagnosis(BaseEstimator):
    """Stands in for an estimator, because scikit-learn's errors name one."""


class Columns:
    """A dict of columns, with just enough of a frame's surface for errors to name a column."""

    def __init__(self, named: Mapping[Any, Any]) -> None:
        if not named:
            raise ValueError("X has no columns.")
        self.arrays = {label: _flat(column) for label, column in named.items()}
        self.columns = list(named)
        self.dtypes = [column.dtype for column in self.arrays.values()]
        self.shape = len(self.arrays[self.columns[0]]), len(named)
        shapes = {label: column.shape for label, column in self.arrays.items()}
        if set(shapes.values()) != {self.shape[:1]}:
            raise ValueError(f"The columns of X must be flat and of one length, not {shapes}.")
        if dates := [label for label, column in self.arrays.items() if column.dtype.kind in "mM"]:
            raise ValueError(f"Column {dates[0]!r} holds dates or durations: make them numbers.")

    def __getitem__(self, label: Any) -> np.ndarray:
        return self.arrays[label]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        numeric = all(stored.kind in "biuf" for stored in self.dtypes)
        return np.array(list(self.arrays.values()), dtype or (float if numeric else object)).T


def training(X: Any, y: Any, sample_weight: Any) -> tuple[Table, Labels]:
    """A dense, finite table with one target, and X's labels. A y of huge integers stays whole."""
    _require_one_order(*(X.values() if isinstance(X, Mapping) else [X]), y, sample_weight)
    X = _as_table(X)
    labels = _labels(X)
    y = read_target(Diagnosis(), y)
    if y.ndim == 2 and y.shape[1] > 1:
        raise ValueError(f"diagnose takes one target at a time, but y has shape {y.shape}.")
    table = read_table(Diagnosis(), _as_frame(X), y, sample_weight, reset=True)
    memory.require(table, cells=(COPIES * len(y) + 6 * table.width) * table.width)
    table.require_finite()
    if not table.has_huge_integers():
        return table._replace(X=_floats(table.X), Y=_floats(table.Y)), labels
    remainders = table.exact_columns().lo[:, 1:-1]
    Y = table.Y if table.Y.dtype.kind in "iu" else _floats(table.Y)
    return table._replace(X=_floats(table.X), Y=Y, remainders=remainders), labels


def new_rows(X: Any, labels: Labels, p: int) -> np.ndarray:
    """Rows to predict for, with their columns in the order of the fit."""
    if labels and _is_series(X) and set(labels) <= set(X.index) and X.index.dtype.kind == "O":
        X = dict(X)  # one row of a frame
    X = _as_table(X)
    given = _labels(X)
    if labels and given and given != labels:
        if missing := [label for label in labels if label not in given]:
            raise ValueError(f"The new rows lack columns that the fit used: {missing}.")
        X = {label: X[label] for label in labels}
    X = read_features(Diagnosis(), _as_frame(X), reset=True)
    if X.shape[1] != p:
        raise ValueError(
            f"The fit has {p} features, so the new rows need shape (rows, {p}), not {X.shape}."
        )
    require_finite("X", X, labels or range(p))
    return _floats(X)


def new_weights(X: np.ndarray, sample_weight: Any) -> np.ndarray:
    """One weight above zero for each new row."""
    weights = Table.of(X, X[:, 0], sample_weight).weights
    if weights is None:
        raise ValueError("The fit is weighted, so give the new rows' sample_weight too.")
    if not weights.all():
        raise ValueError("A new row's sample_weight must be above zero.")
    return weights


def _require_one_order(*parts: Any) -> None:
    """Rows are paired by position, which is not what is meant if one series was sorted alone."""
    indexes = [part.index for part in parts if hasattr(part, "iloc")]
    for first, other in pairwise(indexes):
        if len(first) == len(other) and not first.equals(other) and set(first) == set(other):
            raise ValueError(
                "The pandas indexes hold the same rows in different orders. Match them by label, "
                "as in y.loc[X.index], or by position, as in y.to_numpy()."
            )


def _is_series(X: Any) -> bool:
    return hasattr(X, "iloc") and X.ndim == 1


def _flat(column: Any) -> np.ndarray:
    return np.atleast_1d(unmasked(column))


def _as_table(X: Any) -> Any:
    """Make a column of a flat X or a single number, keeping a series' name."""
    if isinstance(X, Mapping) or len(np.shape(X)) > 1:
        return X
    name = getattr(X, "name", None)
    return {name: X} if name else _flat(X)[:, None]


def _as_frame(X: Any) -> Any:
    return Columns(X) if isinstance(X, Mapping) else X


def _labels(X: Any) -> Labels:
    labels = list(X if isinstance(X, Mapping) else getattr(X, "columns", []))
    if repeated := [label for label, count in Counter(labels).items() if count > 1]:
        raise ValueError(f"X has more than one column named {repeated[0]!r}.")
    return labels or None


def _floats(values: Any) -> np.ndarray:
    return np.asarray(values.toarray() if issparse(values) else values, dtype=float)
