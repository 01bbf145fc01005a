"""The estimators' least-squares fit, with the factor that standard errors are built from."""

import numpy as np

from linreg import exact
from linreg.exact import Solution
from linreg.solver import fast, memory
from linreg.solver.table import Table


def solve(table: Table, fit_intercept: bool) -> Solution:
    """Take the fast route if it is accurate and keeps every column. Its sums of squares are NaN."""
    p = table.X.shape[1]
    products = fast.read(table, fit_intercept)
    solved = products and fast.fit(table, products, fit_intercept)
    if not solved or solved[0].rank < p:
        memory.require(table, memory.careful_cells(table))
        return exact.solve_table(table, fit_intercept, flat=True)
    (fit, system), x = solved, slice(1, p + 1)
    matrix, origin, _ = system.products
    return Solution(
        coef=fit.coef[0],
        intercept=fit.intercept[0],
        rank=p,
        identifiable=np.ones(p, bool),
        intercept_identifiable=True,
        mean=origin[x] + fit_intercept * matrix[0, x] / matrix[0, 0],
        # Eliminating the column of ones, which comes first, has centred the others.
        factor=np.linalg.inv(np.tril(system.lower[x, x])).T * system.scale[x, None],
        rss=np.nan,
        tss=np.nan,
    )
