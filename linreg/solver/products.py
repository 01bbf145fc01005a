"""One quick pass over a dense table, for its cross-products in plain float64."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from linreg.solver.doubled import Doubled, exponents_of
from linreg.solver.summary import Summary
from linreg.solver.table import Table
from linreg.solver.threads import multiplies_in_place, share

BLOCK_CELLS = 2**16  # half a megabyte, which stays in a core's own cache
LARGE_BLOCK_CELLS = 100_000  # for a table large enough not to notice the memory
THIN = 11  # up to this width, a block is quicker to fill a column at a time
NARROW, SLICES = 40, 4  # and up to this one, in slices small enough to multiply in place
TALL_ROWS = 1024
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
        np.copyto(matrix, matrix.T, where=~np.tri(len(matrix), dtype=bool))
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
    cells = LARGE_BLOCK_CELLS if len(table.Y) * table.width > 2**23 else BLOCK_CELLS
    rows = max(cells // table.width, min(6 * table.width, TALL_ROWS))
    if table.width > NARROW and _by_column(table):  # NumPy copies shorter columns twice
        rows = max(rows, min(len(table.Y) // 32, 5 * TALL_ROWS))
    return rows // SLICES * SLICES


def _by_column(table: Table) -> bool:
    return table.width <= THIN or table.X.strides[0] < table.X.strides[1]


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
    """The blocks' cross-products. Only the lower triangle is sure to be filled."""
    (rows, p), width = blocks[0].X.shape, len(origin)
    order: Literal["F", "C"] = "F" if _by_column(blocks[0]) else "C"
    buffer = np.empty((rows, width), order=order)
    buffer[:, 0] = 1
    total = np.zeros((width, width))
    for X, Y, weights, *_ in blocks:
        Z = buffer[: len(Y)]
        np.subtract(X, origin[1 : p + 1], out=Z[:, 1 : p + 1], order=order)
        np.subtract(Y, origin[p + 1 :], out=Z[:, p + 1 :], order="F")
        if weights is not None:
            np.sqrt(weights, out=Z[:, 0])
            Z[:, 1:] *= Z[:, :1]
        total[0, 0] += len(Z) if weights is None else weights.sum()
        total[1:] += _products(Z)
    return total


def _products(Z: np.ndarray) -> np.ndarray:
    """ZᵀZ without its first row, at least on and below the diagonal.

    BLAS's routine for the whole is slow unless Z is wide. Each call here must release the GIL,
    which `@` does only if its result is large.
    """
    rows, width = Z.shape
    if width <= THIN and (rows <= TALL_ROWS or multiplies_in_place()):
        return np.dot(Z[:, 1:].T, Z)
    if width <= THIN:
        lower = np.zeros((width - 1, width))
        for j in range(1, width):
            lower[j - 1, : j + 1] = np.dot(Z[:, j], Z[:, : j + 1])
        return lower
    if width <= NARROW and rows % SLICES == 0 and multiplies_in_place():
        slices = Z.reshape(SLICES, -1, width)
        return (slices[:, :, 1:].mT @ slices).sum(axis=0)
    return np.dot(Z.T, Z)[1:]
