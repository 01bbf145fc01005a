"""Weights so uneven that, even in 30 digits, the light rows vanish beside the heavy ones.

That matters only if the heavy rows leave some slope open. It shows in the rank, which in exact
arithmetic does not depend on the weights, or in a column that varies among the light rows alone.
"""

from typing import Any

import numpy as np

from linreg.solver import giants
from linreg.solver.basis import is_clear, refine
from linreg.solver.doubled import lengths
from linreg.solver.equations import Equations
from linreg.solver.summary import Summary
from linreg.solver.table import Table

WIDEST_GAP = 60  # in powers of two: a wider gap between weights would change no digit of a fit
FAINT = 40  # in powers of two: a slope this far below the others could pass for rounding
BLUR = 128  # rows this close to the rounding of the heaviest may be mistaken for it
TOO_UNEVEN = (
    "sample_weight is too uneven: some slopes depend on rows whose weight is lost in the "
    "rounding of the heaviest. Bring the weights closer together, or set the lightest to zero."
)


def extremes(table: Table) -> list[float]:
    """The least and the greatest weight among the rows that have a say."""
    if (weights := table.weights) is None:
        return [1.0, 1.0]
    return [weights.min() or weights.min(where=weights > 0, initial=np.inf), weights.max()]


def is_extreme(weights: list[float]) -> bool:
    """Whether one weight is lighter than another by more than the widest gap."""
    return bool(min(weights) < np.ldexp(max(weights), -WIDEST_GAP))


def may_have_lost_rows(found: Equations, weights: list[float]) -> bool:
    """Whether light rows could have settled something that these equations leave open."""
    return is_extreme(weights) and not (is_clear(found.basis, found.p) and not _faint(found).any())


def equations(table: Table, summary: Summary, fit_intercept: bool) -> Equations:
    """The summary's equations or, if those lost some rows, others with the same solution."""
    found = _with_light_rows(table, Equations.of(summary, fit_intercept), fit_intercept)
    if found.rank == min(found.p, len(table.Y) - fit_intercept):
        return found
    giant = giants.find(table, found)
    rank = giants.rank_without(table, giant, fit_intercept)
    if rank <= found.rank:
        return found
    # It may be only the rounding of the giants' stored values, float32 say, that hid the rest.
    as_exact = Summary.of(table._replace(precision=np.zeros(found.p)))
    found = Equations.of(as_exact, fit_intercept)
    return found if is_clear(found.basis, rank) else giants.refuse(giant)


def _with_light_rows(table: Table, found: Equations, fit_intercept: bool) -> Equations:
    lightest, heaviest = span = extremes(table)
    # The rounding of the heavy rows' stored values, float32 say, can also hide the light ones.
    blurred = found.rank < found.p and lightest / heaviest < min(1, BLUR * found.noise.max()) ** 2
    if not (may_have_lost_rows(found, span) or blurred):
        return found
    table = table.with_a_say()

    def weighted(weights: np.ndarray | None) -> Equations:
        return Equations.of(Summary.of(table._replace(weights=weights)), fit_intercept)

    even = weighted(None)
    if even.rank + fit_intercept == len(table.Y):
        return even  # the fit passes through every row, whatever the weights
    if is_sound(found, even) or (found.rank >= even.rank and not is_extreme(span)):
        return found
    unrounded = table._replace(precision=np.zeros(even.p))
    if Equations.of(Summary.of(unrounded._replace(weights=None)), fit_intercept).rank == even.rank:
        table = unrounded  # any dependence is exact, so rounding needs no allowance
    if is_sound(closer := weighted(_narrow_gaps(table.weights)), even):
        return closer
    raise ValueError(TOO_UNEVEN)


def is_sound(found: Equations, even: Equations) -> bool:
    """Whether the weighted equations still see everything that the unweighted ones do."""
    shrinkage = even.exponents - found.exponents
    light = shrinkage[: found.p] - shrinkage[found.p :].min() > FAINT
    return is_clear(found.basis, even.rank) and not (light & _faint(found)).any()


def _faint(found: Equations) -> np.ndarray:
    """Which independent columns have next to no slope, in standard units."""
    slopes = refine(found.S, found.basis.factor, found.right).hi
    faint = (np.abs(slopes) < 2.0**-FAINT * lengths(slopes)).any(axis=1)
    faint[found.basis.others] = False
    return faint


def _narrow_gaps(weights: Any) -> np.ndarray:
    """Raise the light weights, so that no gap between one size and the next is too wide."""
    sizes, place = np.unique(-np.frexp(weights)[1], return_inverse=True)
    excess = (np.diff(sizes, prepend=sizes[0]) - WIDEST_GAP).clip(0)
    return np.ldexp(weights, excess.cumsum(dtype=np.int32)[place])
