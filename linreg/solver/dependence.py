"""A short cut for a tall table whose only trouble is redundant columns, like a full one-hot group.

Float64 cross-products can suggest a recipe for each such column, but cannot tell an exact recipe
from one that holds to 8 digits. A second pass over the rows can.
"""

from collections.abc import Sequence

import numpy as np

from linreg.moments import Moments
from linreg.solver import fast, uneven
from linreg.solver.doubled import Doubled, lengths
from linreg.solver.equations import RESOLUTION, Equations
from linreg.solver.kernels import block_rows
from linreg.solver.products import Products
from linreg.solver.summary import Summary
from linreg.solver.table import Table
from linreg.solver.threads import share

SUSPECT = 2.0**-20  # columns that agree this well may be dependent
TALL = 8  # with fewer rows for each column, the careful pass costs no more than the short cut


def summary(table: Table, products: Products, fit_intercept: bool) -> Summary | None:
    """A summary in which the redundant columns are exactly so, or None if it would be wrong."""
    is_tall = not fast.is_small(table) and len(table.Y) >= TALL * table.width
    if not is_tall or table.is_sparse or uneven.is_extreme(uneven.extremes(table)):
        return None
    rough = products.summary()
    equations = Equations.of(rough, fit_intercept, resolution=SUSPECT)
    others, recipes = equations.basis.others, equations.recipes().hi
    if not len(others):
        return None
    matrix = products.matrix.copy()
    matrix[1 + others] = matrix[:, 1 + others] = 0
    if not fast.suffices(table, products._replace(matrix=matrix), fit_intercept):
        return None
    mix = recipes.copy()
    mix[others] = -np.eye(len(others))
    blur = (equations.noise - SUSPECT + RESOLUTION) @ np.abs(mix)
    mix[products.matrix.diagonal()[1 : 1 + equations.p] == 0] = 0  # a column of zeros has no unit
    mix = np.ldexp(mix, -(equations.exponents[: equations.p, None] + equations.weight_exponent))
    if not (_misses(table, products, mix, fit_intercept) <= blur / 2).all():
        return None
    return _rebuilt(rough, equations, Doubled(recipes), fit_intercept)


@np.errstate(all="ignore")
def _misses(table: Table, products: Products, mix: np.ndarray, fit_intercept: bool) -> np.ndarray:
    """The weighted length of each column of X @ mix, centred if there is an intercept."""
    used = np.flatnonzero(mix.any(axis=1))
    origin, mix = products.origin[1 + used], mix[used]
    mean = products.matrix[0, 1 + used] / products.matrix[0, 0] @ mix * fit_intercept

    def squares(block: Table) -> np.ndarray:
        miss = (block.X[:, used] - origin) @ mix - mean
        if block.weights is not None:
            miss *= np.sqrt(block.weights)[:, None]
        return lengths(miss) ** 2

    def of_blocks(blocks: Sequence[Table]) -> np.ndarray:
        return np.sum([squares(block.with_a_say()) for block in blocks], axis=0)

    return np.sqrt(np.sum(share(of_blocks, table.blocks(block_rows(table))), axis=0))


def _rebuilt(rough: Summary, equations: Equations, recipes: Doubled, centred: bool) -> Summary:
    """Replace the moments of each redundant column by those of its recipe, to 30 digits."""
    p, others = equations.p, equations.basis.others
    shift = equations.exponents - (rough.exponents[1:] - rough.exponents[0])
    n, mean, scatter = rough.moments
    mean, scatter = mean.ldexp(-shift), scatter.ldexp(-shift - shift[:, None])
    scatter[:, others] = scatter[:, :p] @ recipes
    scatter[others] = recipes.T @ scatter[:p]
    if not centred:  # a recipe has no constant to absorb a difference between the means
        mean[others] = (mean[None, :p] @ recipes)[0]
    moments = Moments(n, mean.ldexp(shift), scatter.ldexp(shift + shift[:, None]))
    return rough._replace(moments=moments)
