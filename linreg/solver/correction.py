"""The gradient at a nearly right answer, with about six more digits than float64 would give."""

from collections.abc import Sequence
from functools import reduce
from operator import add

import numpy as np

from linreg.solver.doubled import HALF, Doubled, leading, lengths, two_sum
from linreg.solver.kernels import block_rows
from linreg.solver.table import Table
from linreg.solver.threads import share


def misfit(table: Table, origin: np.ndarray, scale: np.ndarray, mix: np.ndarray) -> np.ndarray:
    """Zᵀ(Z @ mix), where Z = (columns − origin) × scale, for a table without weights.

    Z is split into whole numbers, whose products are exact, and the small fractions left over.
    Its columns must be no longer than 1, and `mix` must have been rounded by `leading`.
    """
    grid = scale * 2.0**HALF
    whole_origin = np.rint(origin * grid)
    fraction_origin = origin * grid - whole_origin

    def of_block(block: Table) -> Doubled:
        fraction = block.columns()
        fraction *= grid
        whole = np.rint(fraction)
        fraction -= whole
        whole -= whole_origin
        fraction -= fraction_origin
        exact, rest = np.dot(whole, mix), np.dot(fraction, mix)
        miss = exact + rest
        head = leading(miss, lengths(miss))
        tail = (exact - head) + rest
        return two_sum(np.dot(whole.T, head), np.dot(whole.T, tail) + np.dot(fraction.T, miss))

    def of_blocks(blocks: Sequence[Table]) -> Doubled:
        return reduce(add, map(of_block, blocks))

    return reduce(add, share(of_blocks, table.blocks(block_rows(table)))).hi * 4.0**-HALF
