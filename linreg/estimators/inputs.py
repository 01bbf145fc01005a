"""scikit-learn's validation, with errors that name the column at fault."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, validate_data

from linreg.solver.doubled import Doubled
from linreg.solver.table import Table, precision_of, unmasked


def read_features(model: BaseEstimator, X: Any, reset: bool) -> Any:
    """X as an array or a CSR array. NaN and infinity are left for the first pass to find."""
    values = _numbers(model, "X", X, accept_sparse="csr")
    if type(X) is np.ndarray and reset and not hasattr(model, "feature_names_in_"):
        model.n_features_in_ = values.shape[1]  # all there is to record, in a tenth of the time
    else:
        named = X if hasattr(X, "columns") else values
        validate_data(model, named, reset=reset, skip_check_array=True)
    return sparse.csr_array(values) if sparse.issparse(values) else values


def read_target(model: BaseEstimator, y: Any) -> np.ndarray:
    """y as an array of one or two dimensions."""
    if y is None:
        name = type(model).__name__
        raise ValueError(f"{name} requires y to be passed, but the target y is None.")
    values = _numbers(model, "y", y, ensure_2d=False)
    if values.dtype.kind == "f" and getattr(getattr(y, "dtype", None), "kind", "") in ("i", "u"):
        return np.asarray(y)  # pandas's nullable integers: as floats they could lose digits
    return values


def read_table(model: BaseEstimator, X: Any, y: np.ndarray, weights: Any, reset: bool) -> Table:
    """The table for a fit. A frame's columns keep their names and their own precision."""
    values = read_features(model, X, reset)
    if np.iterable(weights):
        weights = _numbers(model, "sample_weight", weights, ensure_2d=False)
    table = Table.of(values, y, weights)
    if not hasattr(X, "dtypes"):
        return table
    stored = np.array([precision_of(dtype) for dtype in X.dtypes])
    table = table._replace(precision=np.maximum(stored, table.precision), names=list(X.columns))
    return _with_whole_integers(table, X, np.flatnonzero(stored == 0))


def _with_whole_integers(table: Table, frame: Any, integers: np.ndarray) -> Table:
    """Recover the digits that integers, such as times in nanoseconds, lost beside floats."""
    if table.is_sparse or table.X.dtype.kind != "f":
        return table
    for j in integers:
        column = table.X[:, j]
        if max(column.max(), -column.min()) * table.precision[j] >= 1:
            lost = (Doubled.of(np.asarray(frame[table.names[j]])) - column.astype(float)).hi
            table.precision[j] = 0
            if lost.any():
                kept = (
                    np.zeros(table.X.shape, "f4") if table.remainders is None else table.remainders
                )
                kept[:, j] = lost
                table = table._replace(remainders=kept)
    return table


def _numbers(model: BaseEstimator, label: str, data: Any, **options: Any) -> Any:
    is_plain = type(data) is np.ndarray and data.dtype.kind in "biuf" and data.size
    if is_plain and data.ndim == (2 if label == "X" else 1):
        return data  # nothing to convert, and on a small table the call would outlast the fit
    data = unmasked(data)
    options |= {"ensure_all_finite": False, "estimator": model, "input_name": label}
    try:
        values = check_array(data, dtype="numeric", **options)
        if values.dtype.kind in "mM":
            raise ValueError(f"{label} holds dates or durations: convert them to numbers.")
        return values if values.dtype.kind in "biuf" else check_array(data, dtype=float, **options)
    except (TypeError, ValueError) as error:
        if culprit := _first_non_number(label, data):
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{culprit} ({error})") from None
        raise


def _first_non_number(label: str, data: Any) -> str | None:
    cells = np.asarray(data, dtype=object)
    if cells.ndim not in (1, 2) or not cells.size:
        return None
    for j, column in enumerate(cells.reshape(len(cells), -1).T):
        for row, cell in enumerate(column):
            if np.iterable(cell) and cells.ndim == 1 and not isinstance(cell, str):
                return None  # ragged rows, which NumPy's own message explains
            try:
                float(cell)
            except (TypeError, ValueError):
                name = list(data.columns)[j] if hasattr(data, "columns") else j
                place = f"Column {name!r} of {label}" if cells.ndim == 2 else label
                return f"{place} holds {cell!r} in row {row}, which is not a real number."
    return None
