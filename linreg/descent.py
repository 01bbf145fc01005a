"""The one descent loop. It only takes steps; `linreg.stopping` decides when they end."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from itertools import count, islice
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

Update = Callable[[np.ndarray, np.ndarray, float], np.ndarray]
Loop = TypeVar("Loop", bound=Callable[..., Iterator["Step"]])


class Step(NamedTuple):
    """Where a descent stands after `number` updates: its `params`, `cost` and `gradient`."""

    number: int
    params: np.ndarray
    cost: float
    gradient: np.ndarray
    learning_rate: float


class DivergenceError(ArithmeticError):
    """The cost is climbing, because the learning rate is too large for the data."""

    @classmethod
    def at(cls, step: Step) -> "DivergenceError":
        """The error for a descent that was found to be climbing at `step`."""
        return cls(
            f"Diverged at step {step.number}: learning rate {step.learning_rate:g} is too large. "
            "Lower it, or standardise the features."
        )


def _never_nan(loop: Loop) -> Loop:
    """Refuse a rate that cannot descend, and end a runaway with an error before it overflows."""

    @wraps(loop)
    def guarded(*args: Any, **kwargs: Any) -> Iterator[Step]:
        steps = loop(*args, **kwargs)
        step = next(steps)
        if not 0 < step.learning_rate < np.inf:
            raise ValueError(f"The learning rate must be above zero, not {step.learning_rate}.")
        if not np.isfinite(step.cost):
            raise ValueError("The cost at the start is not finite: rescale the data.")
        while np.isfinite(step.cost):
            yield step
            with np.errstate(over="raise", invalid="raise"):
                try:
                    step = next(steps)
                except FloatingPointError:
                    break
        raise DivergenceError.at(step)

    return cast(Loop, guarded)


def update(params: np.ndarray, gradient: np.ndarray, learning_rate: float) -> np.ndarray:
    """Move every parameter against its own slope, all at once."""
    return params - learning_rate * gradient


@_never_nan
def descend(
    cost: Callable[[np.ndarray], float],
    gradient: Callable[[np.ndarray], np.ndarray],
    params: np.ndarray,
    learning_rate: float,
    update: Update = update,
) -> Iterator[Step]:
    """Yield the start, then step after step, for as long as wanted.

    Raises:
        DivergenceError: If the cost overflows. Until then a climbing cost is yielded like any
            other, so that it can be drawn; `linreg.stopping.run` raises at the first rise.
    """
    for number in count():
        step = Step(number, params, cost(params), gradient(params), learning_rate)
        yield step
        params = update(params, step.gradient, learning_rate)


def momentum(beta: float) -> Update:
    """An update rule that keeps the share beta of its last move.

    It remembers, so make a new one for each run.
    """
    velocity: Any = 0.0

    def rolling_update(
        params: np.ndarray, gradient: np.ndarray, learning_rate: float
    ) -> np.ndarray:
        nonlocal velocity
        velocity = beta * velocity + gradient
        return update(params, velocity, learning_rate)

    return rolling_update


def trace(steps: Iterable[Step], updates: int) -> tuple[np.ndarray, np.ndarray]:
    """The parameters (a row for each step) and the costs, from the start to step `updates`."""
    taken = list(islice(steps, updates + 1))
    return np.array([step.params for step in taken]), np.array([step.cost for step in taken])
