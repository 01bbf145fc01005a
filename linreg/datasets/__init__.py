"""The book's data."""

from linreg.datasets.simulated import salaries, wave

__all__ = ["salaries", "wave"]
