"""Tables as people pass them, turned into checked arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.utils.validation import check_array


def features(X: Any) -> tuple[np.ndarray, list[Any] | None]:
    """X as a float matrix, and the labels of its columns if it has any."""
    labels = list(X.columns) if hasattr(X, "columns") else None
    if isinstance(X, Mapping):
        labels, X = list(X), np.column_stack(list(X.values()))
    elif np.ndim(X) == 1:
        X = np.asarray(X)[:, None]
    return check_array(X, dtype=float), labels


def training(X: Any, y: Any, sample_weight: Any) -> Any:
    X, labels = features(X)
    return X, np.asarray(y, float), weights(sample_weight, len(X)), labels


def weights(sample_weight: Any, n: int) -> Any:
    return None if sample_weight is None else np.broadcast_to(np.asarray(sample_weight, float), n)


def new_rows(X: Any, labels: list[Any] | None, p: int) -> np.ndarray:
    return features(X)[0]
