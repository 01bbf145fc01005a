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
    fit = fast.fit(table, products, fit_intercept) if products else None
    if products is None or fit is None or fit.rank < p:
        memory.require(table, memory.careful_cells(table))
        return exact.solve_table(table, fit_intercept, flat=True)
    x = slice(1, p + 1)
    sums = products.matrix[0, x]
    shift = sums / products.matrix[0, 0] if fit_intercept else np.zeros(p)
    scatter = products.matrix[x, x] - np.outer(shift, sums)
    lengths = np.sqrt(scatter.diagonal())
    lower = np.linalg.cholesky(scatter / lengths / lengths[:, None])
    return Solution(
        coef=fit.coef[0],
        intercept=fit.intercept[0],
        rank=p,
        identifiable=np.ones(p, bool),
        intercept_identifiable=True,
        mean=products.origin[x] + shift,
        factor=np.linalg.inv(lower).T / lengths[:, None],
        rss=np.nan,
        tss=np.nan,
    )
