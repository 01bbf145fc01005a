"""Halve the cost of a table with hundreds of columns, by multiplying them in float32.

Such cross-products give only a first guess. Each further pass over the rows, in float64 and far
cheaper than the first, gains about four digits, until the fit is as good as the fast route's.
"""

from collections.abc import Sequence

import numpy as np
from numpy.linalg import norm

from linreg.solver import fast
from linreg.solver.equations import Fit
from linreg.solver.kernels import block_rows
from linreg.solver.products import Products, rough_mean
from linreg.solver.table import Table
from linreg.solver.threads import one_blas_thread, share

MANY_COLUMNS = 500  # with fewer, the further passes would cost all that float32 saves
HEAD = 2  # rows for each column, in the trial that spares a hard table the whole pass
HARDEST = 2e5  # of the inverse's size times the columns' reach: beyond it, the passes fall short
MOST_PASSES = 5


@np.errstate(all="ignore")
def fit(table: Table, fit_intercept: bool) -> Fit | None:
    """The fit, or None if this route is no quicker or might be less accurate."""
    (n, p), head = table.X.shape, HEAD * table.width
    if p < MANY_COLUMNS or n < 4 * head or table.Y.shape[1] > 1:
        return None
    if table.is_sparse or not fast.can_read(table):
        return None
    origin = rough_mean(table, fit_intercept)
    first = Products.about(origin, table.rows(slice(head)), np.float32)
    if not _factorise(first, fit_intercept):
        return None
    products = Products.about(origin, table.rows(slice(head, None)), np.float32)
    np.add(products.matrix, first.matrix, out=products.matrix)
    system = fast.in_range(table, products) and _factorise(products, fit_intercept)
    return _refined(table, system) if system else None


def _factorise(products: Products, fit_intercept: bool) -> fast.System | None:
    system = fast.factorise(products, fit_intercept)
    return system if system and norm(system.drift) * _reach(system) < HARDEST else None


def _reach(system: fast.System) -> float:
    """How many times its own spread a column can lie from zero. The passes lose that much."""
    sizes = system.products.extent()[1] * system.scale
    return float(sizes[:-1].max(where=system.free, initial=1))


def _refined(table: Table, system: fast.System) -> Fit | None:
    def gradients(*mixes: np.ndarray) -> np.ndarray:
        return system.scale * _times(table, system.products.origin, system.scale * np.array(mixes))

    def step(gradient: np.ndarray) -> np.ndarray:
        with one_blas_thread():
            return system.solve(gradient[:-1, None])[:, 0]

    # Rounding can make a dependent column look free, but the rows would not pull it back.
    weakest, mix = step(np.append(system.drift[:, 0], 0)), np.append(system.solution, -1)
    pull, gradient = gradients(np.append(weakest, 0), mix)
    gain = max(norm(weakest - step(pull)) / norm(weakest), norm(step(gradient)) / norm(mix[:-1]))
    for _ in range(MOST_PASSES if gain < 0.01 else 0):
        unexplained, change = np.abs([mix @ gradient]) ** 0.5, step(gradient)
        mix[:-1] -= change
        # The residuals' own rounding averages out over the rows.
        rounding = fast.ROUNDING * unexplained + 2.0**-53 * norm(mix) / len(table.Y) ** 0.5
        rounding, left = rounding * _reach(system), gain * norm(change)
        system = system._replace(
            solution=mix[:-1, None], unexplained=unexplained, disturbance=rounding + left
        )
        if (found := fast.as_it_is(table, system)) or left < rounding:
            return found
        [gradient] = gradients(mix)
    return None


def _times(table: Table, origin: np.ndarray, mixes: np.ndarray) -> np.ndarray:
    """The cross-products times each row of `mixes`, in a pass that copies no part of X."""

    def of_block(block: Table, mix: np.ndarray) -> np.ndarray:
        y = block.Y[:, 0] - origin[-1]
        miss = block.X @ mix[1:-1] + (mix[0] - origin[1:-1] @ mix[1:-1]) + y * mix[-1]
        if block.weights is not None:
            miss *= block.weights
        return np.hstack([miss.sum(), miss @ block.X - miss.sum() * origin[1:-1], miss @ y])

    @np.errstate(all="ignore")
    def of_blocks(blocks: Sequence[Table]) -> np.ndarray:
        return np.sum([[of_block(block, mix) for mix in mixes] for block in blocks], axis=0)

    return np.sum(share(of_blocks, table.blocks(block_rows(table))), axis=0)
