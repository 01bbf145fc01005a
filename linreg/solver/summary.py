"""Moments to 30 digits and at any scale: all that the careful route reads from the rows."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from linreg.moments import Moments
from linreg.solver import blocks
from linreg.solver.doubled import Doubled
from linreg.solver.table import Table

Share = Callable[[Callable[..., Any], Sequence[Table]], list[Any]]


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
    def of(cls, table: Table, share: Share = lambda work, whole: [work(whole)]) -> "Summary":
        """Summarise a table, a block at a time. `share` may spread the blocks over threads."""
        is_sparse = table.is_sparse and not table.has_huge_integers()
        cross = blocks.of_sparse if is_sparse else blocks.of_dense

        def summarise(run: Sequence[Table]) -> Summary | None:
            kept = (block for block in map(_checked, run) if len(block.Y))
            parts = (cls.of_products(*cross(block), block.precision) for block in kept)
            first = next(parts, None)  # None if no row of this run has a say
            return first and reduce(cls.merge, parts, first)

        rows = _sparse_rows(table) if is_sparse else dense_rows(table)
        return reduce(cls.merge, filter(None, share(summarise, table.blocks(rows))))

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
    return max(2**18 // table.width, min(16 * table.width, 8192))


def _sparse_rows(table: Table) -> int:
    return 1 + max(2**20, 4 * table.width**2) * len(table.Y) // (table.X.nnz + len(table.Y))


def _checked(block: Table) -> Table:
    block.require_finite()
    return block.with_a_say()
