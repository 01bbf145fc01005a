"""Descent that sets itself up: standard units, the best rate and momentum, and a sure stop.

The gradient comes from the cross-products, so a step costs the same for any number of rows.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from linreg.descent import Step, descend, momentum
from linreg.solver.doubled import Doubled
from linreg.solver.equations import Equations, Fit
from linreg.stopping import Rule, iteration_limit, run

Watch = Callable[[Iterator[Step]], Iterator[Step]]

CONVERGED = "small error"
WORST_CONDITION = 1e9  # beyond this, a descent would take about a million steps
MOST_LEGS = 6  # three are enough for 27 digits


class Outcome(NamedTuple):
    """The fit that a descent reached, why it stopped, and J before each step and after the last."""

    fit: Fit
    reason: str
    costs: np.ndarray


class Bowl:
    """The cost over the independent columns of X, each scaled to length 1."""

    def __init__(self, equations: Equations) -> None:
        self.equations, self.columns = equations, equations.basis.columns
        S = equations.S.hi[np.ix_(self.columns, self.columns)]
        self.length = np.sqrt(S.diagonal())
        self.curvature = S / self.length / self.length[:, None]
        self.flattest, self.steepest = np.linalg.eigvalsh(self.curvature)[[0, -1]]
        self.condition = self.steepest / max(self.flattest, 1e-16)
        # Row j says how the user's coefficient j changes with each parameter of the descent.
        unit_moves = self.slopes(np.eye(len(S)))
        self.effect = _coefficients(equations.fit(unit_moves, y_mean=Doubled(np.zeros(1))))

    def slopes(self, params: np.ndarray) -> Doubled:
        """Columns of parameters, as slopes in the equations' units."""
        slopes = np.zeros((self.equations.p, params.shape[1]))
        slopes[self.columns] = params / self.length[:, None]
        return Doubled(slopes)

    def at(self, slopes: Doubled) -> tuple[float, np.ndarray]:
        """The cost and the gradient at these slopes, worked out to 30 digits."""
        equations, p = self.equations, self.equations.p
        gradient = equations.S @ slopes - equations.right
        cost = equations.scatter[p:, p:] + slopes.T @ (gradient - equations.right)
        return cost.hi.item() / 2, gradient.hi[self.columns, 0] / self.length

    def steps(self, start: np.ndarray) -> Iterator[Step]:
        """Descend from where the gradient is `start`, measuring moves and costs from there."""
        low, high = np.sqrt([self.flattest, self.steepest])
        rate, beta = 4 / (high + low) ** 2, ((high - low) / (high + low)) ** 2  # Polyak's optimum
        update = momentum(beta)
        update(start, -start / (1 + beta), 0)  # a shorter first step, so that none overshoots
        return descend(
            lambda move: float(move @ (start + self.curvature @ move / 2)),
            lambda move: start + self.curvature @ move,
            np.zeros_like(start),
            rate,
            update,
        )

    def small_error(self, slopes: Doubled, tolerance: float) -> Rule:
        """Stop when every coefficient is certain to be within this share of its final value.

        The bottom is no further away than the gradient's length over the least curvature.
        """
        start = _coefficients(self.equations.fit(slopes))[:, 0]
        reach = np.abs(self.effect).sum(axis=1) / self.flattest
        # A coefficient of zero has no digits to get right: 27 digits of the others must do.
        last_digit = 2.0**-90 * self.steepest * np.linalg.norm(slopes.hi)
        stride = 1 + int(self.condition**0.5 / 32)  # the test costs as much as a step

        def applies(step: Step, costs: list[float]) -> bool:
            if step.number % stride:
                return False
            steepness = (step.gradient @ step.gradient) ** 0.5
            steepness += 2.0**-50 * self.steepest * (step.params @ step.params) ** 0.5
            allowed = tolerance * np.abs(start + self.effect @ step.params)
            return bool(steepness <= last_digit or (reach * steepness <= allowed).all())

        return Rule(CONVERGED, applies)

    def out_of_reach(self) -> ValueError:
        return ValueError(
            "Gradient descent cannot converge: some features are nearly collinear, which makes "
            f"the cost a flat valley (condition number {self.condition:.0e} after standardising). "
            "Use LinearRegression, which solves directly."
        )


def fit(
    equations: Equations, tolerance: float, limit: int | None, rules: list[Rule], watch: Watch
) -> Outcome:
    """Descend from slopes of zero until the error is small, or `limit` or a rule ends the run.

    Rounding stalls a descent after about 12 digits, so then it restarts from a fresh gradient.

    Raises:
        ValueError: If there is no `limit`, and the bottom is out of reach.
    """
    slopes, p = Doubled(np.zeros((equations.p, 1))), equations.p
    costs, reason = [equations.scatter.hi[p, p] / 2], CONVERGED
    if equations.rank:
        bowl, reason = Bowl(equations), "restart"
        leg = int(16 * bowl.condition**0.5)
        if limit is None and bowl.condition > WORST_CONDITION:
            raise bowl.out_of_reach()
    while reason == "restart":
        cost, gradient = bowl.at(slopes)
        ended = run(
            watch(bowl.steps(gradient)),
            bowl.small_error(slopes, tolerance),
            iteration_limit((limit or MOST_LEGS * leg) - len(costs) + 1),
            *rules,
            Rule("restart", iteration_limit(leg).applies),
            bumpy=True,
        )
        slopes, reason = slopes + bowl.slopes(ended.params[:, None]), ended.reason
        costs += [cost + change for change in ended.costs[1:]]
        if limit is None and reason == "iteration limit":
            raise bowl.out_of_reach()
    with np.errstate(over="ignore"):
        in_units = np.ldexp(np.clip(costs, 0, None) / equations.n, 2 * equations.exponents[p])
    return Outcome(equations.fit(slopes), reason, in_units)


def _coefficients(fit: Fit) -> np.ndarray:
    return np.vstack([fit.intercept, fit.coef.T])
