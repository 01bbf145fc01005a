"""The whole algorithm in one function, for the book's one-file version."""

import numpy as np

from linreg.line import steps


def fit(
    x: np.ndarray,
    y: np.ndarray,
    learning_rate: float = 0.01,
    tolerance: float = 1e-9,
    max_steps: int = 100_000,
) -> tuple[float, float, str]:
    """Descend from w = b = 0. Return w, b, and why the descent stopped."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if x.ndim != 1 or x.shape != y.shape or not (len(x) and np.isfinite([x, y]).all()):
        raise ValueError("x and y must be flat, finite, not empty, and of one length.")
    descent = steps(x, y, learning_rate)
    step = first = next(descent)
    while np.linalg.norm(step.gradient) > tolerance * np.linalg.norm(first.gradient):
        if step.number == max_steps:
            return *step.params.tolist(), "iteration limit"
        step = next(descent)
        if not step.cost <= first.cost:
            raise ArithmeticError(f"Diverged: learning rate {learning_rate} is too large.")
    return *step.params.tolist(), "small gradient"
