"""The book's data."""

from linreg.datasets.real import heights, penguins, wages
from linreg.datasets.simulated import salaries, wave

__all__ = ["heights", "penguins", "salaries", "wages", "wave"]
