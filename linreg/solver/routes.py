"""Choose the way to solve a table: fast if that is accurate, and careful if it is not."""

import psutil

from linreg import exact
from linreg.solver import fast, wide
from linreg.solver.equations import Fit
from linreg.solver.products import Products
from linreg.solver.summary import Summary, block_rows
from linreg.solver.table import Table


def fit(table: Table, fit_intercept: bool) -> tuple[Fit, Products | Summary | None]:
    """The least-squares fit, and what would be needed to add more rows to it."""
    if wide.suits(table):
        _require_memory(table, cells=10 * len(table.Y) * table.width)
        return wide.fit(table, fit_intercept), None
    _require_memory(table, cells=6 * table.width**2)
    if quick := fast.fit(table, fit_intercept):
        return quick
    _require_careful_memory(table)
    summary = Summary.of(table)
    return exact.fit(summary, fit_intercept), summary


def summarise(table: Table, fit_intercept: bool) -> Summary:
    """A summary of the table, with as many digits as its fit needs."""
    _require_careful_memory(table)
    products = fast.products(table, fit_intercept)
    return products.summary() if products else Summary.of(table)


def _require_careful_memory(table: Table) -> None:
    rows = 0 if table.is_sparse else min(len(table.Y), block_rows(table))
    _require_memory(table, cells=(24 * table.width + 12 * rows) * table.width)


def _require_memory(table: Table, cells: int) -> None:
    """Refuse now, where the system would otherwise swap for an hour and then kill the process."""
    needed = 8 * cells
    if needed > 2**26 and needed > (available := psutil.virtual_memory().available):
        raise MemoryError(
            f"Fitting {len(table.Y):,} rows of {table.X.shape[1]:,} features needs about "
            f"{needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB is free. Use fewer "
            "features: was a column of identifiers one-hot encoded?"
        )
