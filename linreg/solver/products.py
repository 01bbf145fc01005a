"""One quick pass over a dense table, for its cross-products in plain float64."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from linreg.solver.doubled import Doubled
from linreg.solver.summary import Summary, exponents_of
from linreg.solver.table import Table
from linreg.solver.threads import share

BLOCK_CELLS = 2**16  # half a megabyte, which stays in a core's own cache
THIN = 8  # up to this width, BLAS is quicker a column at a time
SAMPLE_ROWS = 64


class Products(NamedTuple):
    """The weighted cross-products of a table's columns, each measured from its `origin`."""

    matrix: np.ndarray
    origin: np.ndarray
    precision: np.ndarray

    @classmethod
    def of(cls, table: Table, fit_intercept: bool) -> "Products":
        """Read the table once. NaN, infinity and overflow all show in the result."""
        origin = _rough_mean(table) if fit_intercept else np.zeros(table.width)
        matrix, *others = share(partial(_accumulate, origin), table.blocks(block_rows(table)))
        for other in others:
            matrix += other
        return cls(matrix, origin, table.precision)

    def summary(self) -> Summary:
        """The same information, in the form that can be merged."""
        lengths = np.sqrt(self.matrix.diagonal())
        exponents = exponents_of(np.hypot(lengths, self.origin * lengths[0]))
        matrix = Doubled(np.ldexp(self.matrix, -exponents - exponents[:, None]))
        origin = Doubled(np.ldexp(self.origin, exponents[0] - exponents))
        return Summary.of_products(matrix, origin, exponents, self.precision)


def block_rows(table: Table) -> int:
    """A block fits the cache, unless it must be taller to keep BLAS busy."""
    return max(BLOCK_CELLS // table.width * (2 if table.width <= THIN else 1), 1024)


def _rough_mean(table: Table) -> np.ndarray:
    """A point near the mean, from rows spread over the table. Exact for a constant column."""
    sample = table.rows(slice(None, None, 1 + len(table.Y) // SAMPLE_ROWS))
    rows = sample.columns()
    if table.weights is None or sample.weights is None:
        anchor, shares = rows[0], np.full(len(rows), 1 / len(rows))
    else:
        heaviest = table.weights.argmax()
        anchor = table.rows([heaviest]).columns()[0]
        shares = sample.weights / (sample.weights.sum() + table.weights[heaviest])
    origin = anchor + shares @ (rows - anchor)
    origin[0] = 0
    return origin


@np.errstate(all="ignore")
def _accumulate(origin: np.ndarray, blocks: Sequence[Table]) -> np.ndarray:
    (rows, p), width = blocks[0].X.shape, len(origin)
    by_column = width <= THIN or blocks[0].X.strides[0] < blocks[0].X.strides[1]
    buffer = np.ones((rows, width), order="F" if by_column else "C")
    total = np.zeros((width, width))
    for X, Y, weights, *_ in blocks:
        Z = buffer[: len(Y)]
        _subtract(X, origin[1 : p + 1], Z[:, 1 : p + 1], by_column)
        _subtract(Y, origin[p + 1 :], Z[:, p + 1 :], True)
        if weights is not None:
            Z[:, 0] = 1
            Z *= np.sqrt(weights)[:, None]
        if width <= THIN and len(Z) > 1024:
            for j in range(width):
                total[j, j:] += np.dot(Z[:, j], Z[:, j:])
                total[j:, j] = total[j, j:]
        else:
            total += np.dot(Z.T, Z)
    return total


def _subtract(values: np.ndarray, origin: np.ndarray, out: np.ndarray, by_column: bool) -> None:
    np.subtract(values, origin, out=out, order="F" if by_column else "C")
