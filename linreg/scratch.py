"""The whole algorithm as one plain loop, for the book's one-file version.

It takes the same steps as `linreg.line.steps`, spelled out so that the file it is copied into
needs no generator, no classes and nothing but NumPy.
"""

import numpy as np

from linreg.descent import update
from linreg.line import cost, gradient, predict


def fit(
    x: np.ndarray,
    y: np.ndarray,
    rate: float = 0.01,
    tolerance: float = 1e-10,
    limit: int = 100_000,
) -> tuple[float, float, int, str]:
    """Return w, b, the steps taken, and why they stopped.

    Args:
        x: The feature, a flat sequence of numbers.
        y: The target, one number for each x.
        rate: The learning rate.
        tolerance: Stop when the gradient is this fraction of the range of y. It is measured with x
            centred and divided by its range, so that no unit or origin of x can hide a wrong slope.
        limit: Stop after this many steps, wherever they have led.

    Returns:
        The reason is `"small gradient"` for the best line, and `"iteration limit"` for an
            unfinished one. If it is unfinished, standardise x and fit again.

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
    flat_enough = tolerance * (np.ptp(y) or abs(y[0]))
    z = (x - x.mean()) / (np.ptp(x) or 1)  # x with no unit or origin
    while cost(x, y, w, b) <= too_high:
        u = predict(x, w, b) - y
        if np.hypot(np.mean(u * z), np.mean(u)) <= flat_enough:
            return w, b, steps, "small gradient"
        if steps >= limit:
            return w, b, steps, "iteration limit"  # unfinished
        slopes = gradient(x, y, w, b)
        w, b = update(np.array([w, b]), slopes, rate).tolist()
        steps += 1
    raise ArithmeticError(f"Diverged: learning rate {rate} is too large.")
