"""The whole algorithm as one plain loop, for the book's one-file version.

It takes the same steps as `linreg.line.steps`, spelled out so that the file it is copied into
needs no generator, no classes and nothing but NumPy.
"""

import numpy as np

from linreg.descent import update
from linreg.line import cost, gradient


def fit(
    x: np.ndarray,
    y: np.ndarray,
    rate: float = 0.01,
    tolerance: float = 1e-9,
    limit: int = 100_000,
) -> tuple[float, float, int, str]:
    """Return w, b, the steps taken, and why they stopped.

    Args:
        x: The feature, a flat sequence of numbers.
        y: The target, one number for each x.
        rate: The learning rate.
        tolerance: Stop when the gradient is this fraction of its length at the start.
        limit: Stop after this many steps, wherever they have led.

    Raises:
        ValueError: If the data or the rate cannot be used.
        ArithmeticError: If the cost climbs, because the rate is too large for the data.
    """
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if x.ndim != 1 or x.shape != y.shape or x.size == 0:
        raise ValueError("x and y must be flat, of one length, not empty.")
    if not (np.isfinite(np.append(x, y)).all() and 0 < rate < np.inf):
        raise ValueError("x, y and rate must be finite, and rate above 0.")

    w, b, steps = 0.0, 0.0, 0
    too_high = 2 * cost(x, y, w, b)
    flat_enough = tolerance * np.hypot(*gradient(x, y, w, b))
    while cost(x, y, w, b) <= too_high:
        slopes = gradient(x, y, w, b)
        if np.hypot(*slopes) <= flat_enough:
            return w, b, steps, "small gradient"
        if steps >= limit:
            return w, b, steps, "iteration limit"
        w, b = update(np.array([w, b]), slopes, rate).tolist()
        steps += 1
    raise ArithmeticError(f"Diverged: learning rate {rate} is too large.")
