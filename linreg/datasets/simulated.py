"""Made-up data. `RandomState` draws it, as its stream is the same in every NumPy release."""

import numpy as np


def salaries() -> tuple[np.ndarray, np.ndarray]:
    """Twelve simulated people: years of experience, and pay in thousands of dollars a year.

    Pay is 45 plus 5 for each year, plus normal noise with standard deviation 6, rounded.
    """
    years = np.array([0.5, 1, 2, 2.5, 3.5, 4, 5, 6, 7, 8, 9, 10])
    noise = np.random.RandomState(21).normal(0, 6, len(years))
    return years, np.round(45 + 5 * years + noise)


def wave(rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """A simulated curve: x uniform on [−1, 1], and y = sin(πx) plus normal noise of size 0.25."""
    random = np.random.RandomState(seed)
    x = np.sort(random.uniform(-1, 1, rows))
    return x, np.sin(np.pi * x) + random.normal(0, 0.25, rows)
