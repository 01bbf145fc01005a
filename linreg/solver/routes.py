"""Choose the way to solve a table: fast if that is accurate, and careful if it is not."""

from linreg import exact
from linreg.solver import dependence, dual, fast, memory, single, uneven, wide
from linreg.solver.equations import Fit
from linreg.solver.products import Products
from linreg.solver.summary import Summary
from linreg.solver.table import Table
from linreg.solver.threads import share

Seen = Products | Summary | None

ROUGHEST = 1e-7  # once the rows are gone, no correction can make up for rougher products
FEW_COLUMNS = 200  # the careful route is quick enough for these, even on a wide table


def fit(table: Table, fit_intercept: bool) -> tuple[Fit, Seen]:
    """The least-squares fit, and whichever is at hand of the things that `recall` can use."""
    n, p = table.X.shape
    if p >= n and p > FEW_COLUMNS and (found := dual.fit(table, fit_intercept)):
        return found, None
    if wide.is_vast(table):
        narrow, widen = wide.narrowed(table, fit_intercept)
        return widen(fit(narrow, fit_intercept)[0]), None
    memory.require(table, cells=6 * table.width**2)
    if found := single.fit(table, fit_intercept):
        return found, None
    products = fast.read(table, fit_intercept)
    if products and (solved := fast.fit(table, products, fit_intercept)):
        found, system = solved
        return found, products if system.roughness() < ROUGHEST else None
    memory.require(table, memory.careful_cells(table))
    summary = _careful_summary(table, products, fit_intercept)
    return exact.fit(uneven.equations(table, summary, fit_intercept)), summary


def recall(seen: Seen) -> Summary:
    """The summary of the rows of an earlier fit, so that more can be added."""
    if seen is None:
        raise ValueError(
            "fit kept no summary of its rows, because their columns were very many or nearly "
            "collinear. Use partial_fit from the first chunk."
        )
    return seen.summary() if isinstance(seen, Products) else seen


def summarise(table: Table, fit_intercept: bool) -> Summary:
    """A summary of the table, with as many digits as its fit needs."""
    memory.require(table, memory.careful_cells(table))
    products = None if fast.is_small(table) else fast.read(table, fit_intercept)
    if products and fast.suffices(table, products, fit_intercept):
        return products.summary()
    return _careful_summary(table, products, fit_intercept)


def _careful_summary(table: Table, products: Products | None, fit_intercept: bool) -> Summary:
    shortcut = products and dependence.summary(table, products, fit_intercept)
    return shortcut or Summary.of(table, share)
