"""Moments to 30 digits and at any scale: all that the careful route reads from the rows."""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from linreg.moments import Moments
from linreg.solver.doubled import Doubled, cross_products, slices, square_root, two_sum
from linreg.solver.table import Table

NO_SIZE = -4000  # the exponent of a column of zeros, below that of any other


class Summary(NamedTuple):
    """`Moments` of `Doubled` numbers, in units that keep every square clear of overflow.

    Attributes:
        moments: Of X and then Y, in those units.
        exponents: The unit of each column times √weight is 2 to this power. The first entry
            belongs to the column of ones, so it gives the unit of √weight alone.
        precision: For each column of X, the relative rounding of its stored values.
    """

    moments: Moments
    exponents: np.ndarray
    precision: np.ndarray

    @classmethod
    def of(cls, table: Table) -> "Summary":
        """Summarise a table, a block at a time."""
        summarise, rows = _of_dense, dense_rows(table)
        if table.is_sparse and not table.has_huge_integers():
            summarise, rows = _of_sparse, _sparse_rows(table)
        blocks = map(_checked, table.blocks(rows))
        return reduce(cls.merge, (summarise(block) for block in blocks if len(block.Y)))

    @classmethod
    def of_products(
        cls, products: Doubled, origin: Doubled, exponents: np.ndarray, precision: np.ndarray
    ) -> "Summary":
        """Centre the cross-products of a table's columns, which were measured from `origin`."""
        n, sums = products[0, 0], products[0, 1:]
        offset = sums / n
        scatter = products[1:, 1:] - offset[:, None] * sums
        return cls(Moments(n, origin[1:] + offset, scatter), exponents, precision)

    def merge(self, other: "Summary") -> "Summary":
        """The summary of both sets of rows together."""
        exponents = np.maximum(self.exponents, other.exponents)
        # The gap between the means is scaled by the lighter side's share, and its rounding too.
        light, heavy = sorted(
            [self.in_units(exponents), other.in_units(exponents)], key=lambda side: side.n.hi
        )
        return Summary(heavy.merge(light), exponents, np.maximum(self.precision, other.precision))

    def in_units(self, exponents: np.ndarray) -> Moments:
        """The moments in other units."""
        change = self.exponents - exponents
        if not change.any():
            return self.moments
        n, mean, scatter = self.moments
        weight, columns = change[0], change[1:]
        scatter = scatter.ldexp(columns[:, None] + columns)
        return Moments(n.ldexp(2 * weight), mean.ldexp(columns - weight), scatter)


def dense_rows(table: Table) -> int:
    """Few enough rows to stay in the cache, and enough to outweigh the cost of a merge."""
    return max(2**16 // table.width, min(16 * table.width, 8192))


def _sparse_rows(table: Table) -> int:
    return 1 + max(2**20, table.width**2) * len(table.Y) // (table.X.nnz + len(table.Y))


def exponents_of(sizes: np.ndarray) -> np.ndarray:
    """The least power of two above each size."""
    return np.where(sizes > 0, np.frexp(sizes)[1], NO_SIZE).astype(np.int32)


def _checked(block: Table) -> Table:
    block.require_finite()
    return block.with_a_say()


def _roots(block: Table) -> tuple[Doubled, int]:
    """The square roots of the weights, in a unit near the largest, and that unit's exponent."""
    if block.weights is None:
        return Doubled(np.ones(len(block.Y))), 0
    halves = np.frexp(block.weights)[1] // 2
    roots = square_root(np.ldexp(block.weights, -2 * halves))
    unit = halves.max() + 1
    return roots.ldexp(halves - unit), unit


def _of_dense(block: Table) -> Summary:
    values, (roots, unit) = block.exact_columns(), _roots(block)
    exponents = exponents_of(np.abs(values.hi * roots.hi[:, None]).max(axis=0))
    exponents[0] = 0
    values = values.ldexp(-exponents)
    # The heaviest row is never far from the mean, and makes a constant column exactly zero.
    origin = values[roots.hi.argmax()] * (np.arange(block.width) > 0)
    values = values - origin
    if block.weights is not None:
        values = values * roots[:, None]
    products = cross_products(slices(values))
    return Summary.of_products(products, origin, exponents + unit, block.precision)


def _of_sparse(block: Table) -> Summary:
    """The same steps as for a dense block, taken on the stored entries alone."""
    from scipy import sparse  # whoever has a sparse matrix has SciPy

    n, (roots, unit) = len(block.Y), _roots(block)
    table = sparse.hstack([np.ones((n, 1)), block.X, block.Y], format="csr", dtype=float)
    table.sum_duplicates()
    row, column = np.repeat(np.arange(n), np.diff(table.indptr)), table.indices
    sizes = np.zeros(block.width)
    np.maximum.at(sizes, column, np.abs(table.data * roots.hi[row]))
    exponents = exponents_of(sizes)
    exponents[0] = 0
    # Only a column with no zeros can lie far from zero, and shifting it fills nothing in.
    full = (np.bincount(column, minlength=block.width) == n) & (np.arange(block.width) > 0)
    origin = np.ldexp(table[[roots.hi.argmax()]].toarray()[0] * full, -exponents)
    values = two_sum(np.ldexp(table.data, -exponents[column]), -origin[column])
    if block.weights is not None:
        values = values * roots[row]

    def matrix(entries: np.ndarray) -> Any:
        stored = sparse.csr_array((entries, column, table.indptr), table.shape, copy=True)
        stored.eliminate_zeros()  # the later slices of a dummy are all zero
        return stored

    def multiply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return (matrix(a).T @ matrix(b)).toarray()

    parts = slices(values, lambda v: np.sqrt(np.bincount(column, v * v))[column])
    products = cross_products(parts, multiply)
    return Summary.of_products(products, Doubled(origin), exponents + unit, block.precision)
