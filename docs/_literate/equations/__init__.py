"""Check the LaTeX that the reader sees, by evaluating it at seeded random points.

`notation` reads it, `world` gives it a value, `relations` compares two values, and `checker`
decides what an equation claims.
"""

from .checker import Checker, Verdict
from .notation import EquationError

__all__ = ["Checker", "EquationError", "Verdict"]
