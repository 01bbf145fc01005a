"""One quick pass over a table, for its cross-products in plain float64."""

from functools import partial
from typing import NamedTuple

import numpy as np

from linreg.solver.doubled import Doubled, exponents_of
from linreg.solver.kernels import accumulate, block_rows
from linreg.solver.summary import Summary
from linreg.solver.table import Table
from linreg.solver.threads import share


class Products(NamedTuple):
    """The weighted cross-products of a table's columns, each measured from its `origin`."""

    matrix: np.ndarray
    origin: np.ndarray
    precision: np.ndarray

    @classmethod
    def of(cls, table: Table, fit_intercept: bool) -> "Products":
        """Read the table once. NaN, infinity and overflow all show in the result."""
        return cls.about(rough_mean(table, fit_intercept), table, np.float64)

    @classmethod
    def about(cls, origin: np.ndarray, table: Table, dtype: type) -> "Products":
        """The same, from a given origin and in a given type."""
        work = partial(accumulate, origin, dtype)
        matrix, *others = share(work, table.blocks(block_rows(table)))
        for other in others:
            matrix += other
        return cls(matrix, origin, table.precision)

    def extent(self) -> tuple[np.ndarray, np.ndarray]:
        """The length of each column, measured from its origin and then from zero."""
        length = np.sqrt(self.matrix.diagonal(), dtype=float)
        return length, length + np.abs(self.origin) * length[0]

    def summary(self) -> Summary:
        """The same information, in the form that can be merged."""
        lengths = np.sqrt(self.matrix.diagonal())
        exponents = exponents_of(np.hypot(lengths, self.origin * lengths[0]))
        matrix = Doubled(np.ldexp(self.matrix, -exponents - exponents[:, None]))
        origin = Doubled(np.ldexp(self.origin, exponents[0] - exponents))
        return Summary.of_products(matrix, origin, exponents, self.precision)


def rough_mean(table: Table, fit_intercept: bool) -> np.ndarray:
    """A point near the mean, from rows spread over the table. Exact for a constant column.

    The columns of a sparse X are left where they are.
    """
    if not fit_intercept:
        return np.zeros(table.width)
    sample = table.sample()
    rows = sample.columns()
    if table.weights is None or sample.weights is None:
        anchor, shares = rows[0], np.full(len(rows), 1 / len(rows))
    else:
        heaviest = table.weights.argmax()
        anchor = table.rows([heaviest]).columns()[0]
        shares = sample.weights / (sample.weights.sum() + table.weights[heaviest])
    origin = anchor + shares @ (rows - anchor)
    origin[: 1 + table.X.shape[1] * table.is_sparse] = 0
    return origin
