"""All that least squares needs to know about a table, in a summary that can be merged."""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linreg.solver.table import Table

BLOCK_ROWS = 8192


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
        table = Table.of(X, y, sample_weight)
        table.require_finite()
        if table.Y.shape[1] != 1:
            raise ValueError(f"y must have one column, not {table.Y.shape[1]}.")
        blocks = (block.with_a_say() for block in table.blocks(BLOCK_ROWS))
        return reduce(cls.merge, (_of_block(block) for block in blocks if len(block.Y)))

    def merge(self, other: "Moments") -> "Moments":
        """The summary of both sets of rows together."""
        n = self.n + other.n
        gap = other.mean - self.mean
        mean = self.mean + gap * (other.n / n)
        between = gap[:, None] * gap * (self.n * (other.n / n))
        return Moments(n, mean, self.scatter + other.scatter + between)


def _of_block(block: Table) -> Moments:
    rows = block.columns()[:, 1:]
    weights = np.ones(len(rows)) if block.weights is None else block.weights
    # Measured from one of its own values, a constant column is exactly zero.
    origin = rows[weights.argmax()].copy()
    rows -= origin
    offset = weights @ rows / weights.sum()
    rows -= offset
    rows *= np.sqrt(weights)[:, None]
    return Moments(float(weights.sum()), origin + offset, rows.T @ rows)
