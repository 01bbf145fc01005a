"""The one descent loop. It only takes steps; `linreg.stopping` decides when they end."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from itertools import count, islice
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from linreg.preconditions import requires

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


def update(params: np.ndarray, gradient: np.ndarray, learning_rate: float) -> np.ndarray:
    """Move every parameter against its own slope, all at once."""
    return params - learning_rate * gradient


def _same_shape(name: str, function: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    """Insist on one result for each parameter, as NumPy would stretch any other shape to fit."""

    def with_check(params: np.ndarray, *others: Any) -> np.ndarray:
        result = np.asarray(function(params, *others))
        if result.shape != params.shape:
            raise ValueError(
                f"The {name} returned shape {result.shape}, "
                f"but the parameters have shape {params.shape}."
            )
        return result

    return with_check


def _guarded(loop: Loop) -> Loop:
    """Refuse what cannot descend, and end a runaway with an error before it overflows."""

    @wraps(loop)
    def guarded(
        cost: Any, gradient: Any, params: Any, learning_rate: float, update: Update = update
    ) -> Iterator[Step]:
        if np.ndim(learning_rate) or not 0 < learning_rate < np.inf:
            raise ValueError(f"The learning rate must be a number above zero, not {learning_rate}.")
        gradient, update = _same_shape("gradient", gradient), _same_shape("update rule", update)
        steps = loop(cost, gradient, np.array(params, dtype=float), learning_rate, update)
        step = next(steps)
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


@_guarded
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


def _require_share(beta: float) -> None:
    if not 0 <= beta <= 1:
        raise ValueError(f"beta must be between 0 and 1, not {beta}.")


@requires(_require_share)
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
