"""Refuse at once what would otherwise swap for an hour, and then have the process killed."""

import psutil

from linreg.solver.summary import dense_rows
from linreg.solver.table import Table


def require(table: Table, cells: int) -> None:
    """Raise a `MemoryError` unless there is room for this many float64 numbers."""
    needed = 8 * cells
    if needed > 2**26 and needed > (available := psutil.virtual_memory().available):
        raise MemoryError(
            f"Fitting {len(table.Y):,} rows of {table.X.shape[1]:,} features needs about "
            f"{needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB is free. Use fewer "
            "features: was a column of identifiers one-hot encoded?"
        )


def careful_cells(table: Table) -> int:
    """How many numbers the careful route holds at once."""
    rows = 0 if table.is_sparse else min(len(table.Y), dense_rows(table))
    return (24 * table.width + 12 * rows) * table.width
