"""What is kept of the rows fitted so far, and how a further chunk joins them."""

from functools import reduce
from typing import NamedTuple

from linreg import exact
from linreg.solver import giants, routes, uneven
from linreg.solver.equations import Equations, Fit
from linreg.solver.summary import Summary
from linreg.solver.table import Table


class Stream(NamedTuple):
    """The rows so far.

    Attributes:
        seen: What `routes.recall` turns into their summary.
        weights: Their least and greatest weight.
        even: If those are far apart, the summary under milder weights, which shows the true rank.
    """

    seen: routes.Seen
    weights: list[float]
    even: Summary | None = None


def add(before: Stream | None, chunk: Table, fit_intercept: bool) -> tuple[Fit, Stream]:
    """The fit of the earlier rows and the chunk together, and what to keep of them."""
    sides = [before._replace(seen=routes.recall(before.seen))] if before else []
    sides.append(_of_chunk(chunk, fit_intercept))
    parts = [routes.recall(side.seen) for side in sides]
    weights = [min(side.weights[0] for side in sides), max(side.weights[1] for side in sides)]
    whole, even = reduce(Summary.merge, parts), _even(sides) if _is_uneven(weights) else None
    found = Equations.of(whole, fit_intercept)
    if uneven.may_have_lost_rows(found, weights):
        if not (even and uneven.is_sound(found, Equations.of(even, fit_intercept))):
            raise ValueError(uneven.TOO_UNEVEN)
    elif even and found.rank < found.p and found.rank < Equations.of(even, fit_intercept).rank:
        raise ValueError(uneven.TOO_UNEVEN)
    giants.check_stream(chunk, parts, found, fit_intercept)
    return exact.fit(found), Stream(whole, weights, even)


def _is_uneven(weights: list[float]) -> bool:
    """Whether the rounding of heavy rows stored as float32 could begin to hide light ones."""
    return weights[0] < weights[1] * 2.0**-30


def _of_chunk(chunk: Table, fit_intercept: bool) -> Stream:
    side = Stream(routes.summarise(chunk, fit_intercept), uneven.extremes(chunk))
    if not _is_uneven(side.weights):
        return side
    unweighted = chunk.with_a_say()._replace(weights=None)
    return side._replace(even=routes.summarise(unweighted, fit_intercept))


def _even(sides: list[Stream]) -> Summary | None:
    """Merge the sides as if each one's unit of weight were 1. `fit` may have kept too little."""
    parts = []
    for seen, weights, even in sides:
        if not (part := even if _is_uneven(weights) else routes.recall(seen)):
            return None
        parts.append(part._replace(exponents=part.exponents - part.exponents[0]))
    return reduce(Summary.merge, parts)
