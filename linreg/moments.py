"""All that least squares needs to know about a table, in a summary that can be merged."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Moments(NamedTuple):
    """The count, means and centred cross-products of the columns of X, followed by y.

    Its size does not depend on the number of rows. `linreg.exact.solve` turns it into a fit.

    Attributes:
        n: The number of rows, or their total weight.
        mean: The mean of each column, with y last.
        scatter: The sum over the rows z of (z − mean)(z − mean)ᵀ.
    """

    n: Any
    mean: Any
    scatter: Any

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> "Moments":
        """Summarise the rows of X, with shape `(n, p)`, and y, with shape `(n,)`."""
        rows = np.column_stack([X, y]).astype(float)
        w = np.ones(len(rows)) if sample_weight is None else np.asarray(sample_weight, float)
        mean = w @ rows / w.sum()
        return cls(w.sum(), mean, (rows - mean).T * w @ (rows - mean))

    def merge(self, other: "Moments") -> "Moments":
        """The summary of both sets of rows together."""
        n = self.n + other.n
        gap = other.mean - self.mean
        mean = self.mean + gap * (other.n / n)
        between = gap[:, None] * gap * (self.n * (other.n / n))
        return Moments(n, mean, self.scatter + other.scatter + between)
