import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import make_regression

from linreg import DivergenceError, line, model, scratch
from linreg.datasets import salaries
from linreg.descent import momentum, trace
from linreg.stopping import iteration_limit, no_improvement, run, small_change, small_gradient

X, Y = salaries()
BEST = np.polyfit(X, Y, 1)
LIMIT = 2 / np.linalg.eigvalsh([[np.mean(X**2), X.mean()], [X.mean(), 1]])[-1]
RULES = [iteration_limit(50), small_change(1e-6), no_improvement(3), small_gradient(1e-9)]


@pytest.mark.parametrize("rule", [small_change(1e-13), no_improvement(10), small_gradient(1e-10)])
def test_each_rule_reaches_the_best_line_and_gives_its_name(rule):
    result = run(line.steps(X, Y, 0.02), rule, iteration_limit(10_000))
    assert result.reason == rule.reason
    assert result.params == pytest.approx(BEST, rel=1e-5)
    assert len(result.costs) == result.steps + 1


def test_the_classic_run_needs_more_than_a_thousand_steps():
    features, y = make_regression(n_samples=100, n_features=1, noise=10, random_state=42)
    x = features.ravel()
    cut_short = run(line.steps(x, y, 0.01), small_change(1e-6), iteration_limit(1000))
    assert (cut_short.reason, round(cut_short.params[0], 3)) == ("iteration limit", 44.422)
    assert run(line.steps(x, y, 0.01), small_change(1e-6)).steps > 1000


def test_the_gradient_rule_ignores_the_units_of_y_and_can_be_reused():
    rule = small_gradient(1e-6)
    assert len({run(line.steps(X, Y * unit, 0.02), rule).steps for unit in (1e-9, 1, 1e9)}) == 1


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.reason)
@pytest.mark.parametrize("rate", [LIMIT * 1.01, 1, 1e300])
@pytest.mark.parametrize("unit", [1e-9, 1])
def test_no_rule_hides_a_divergence(rule, rate, unit):
    with pytest.raises(DivergenceError) as error:
        run(line.steps(X, Y * unit, rate), rule)
    assert f"learning rate {rate:g}" in str(error.value)


@pytest.mark.parametrize("y", [Y, 3 * X + 1, Y + 1e9])
def test_rounding_at_the_bottom_is_not_divergence(y):
    steps = line.steps(X, y, 0.05, start=np.polyfit(X, y, 1))
    assert run(steps, iteration_limit(300)).reason == "iteration limit"


def test_the_bare_loop_ends_in_an_error_not_in_nan():
    with pytest.raises(DivergenceError, match="learning rate 1 "):
        trace(line.steps(X, Y, 1), 1000)


@pytest.mark.parametrize("rate", [0, -0.1, np.nan, np.inf])
def test_a_rate_that_cannot_descend_is_refused(rate):
    with pytest.raises(ValueError, match="learning rate"):
        next(line.steps(X, Y, rate))


def test_momentum_arrives_sooner_and_its_divergence_is_caught_too():
    def roll(rate, *rules):
        return run(model.steps(X[:, None], Y, rate, momentum(0.85)), *rules, bumpy=True)

    rolled = roll(0.02, small_gradient(1e-9))
    assert rolled.params == pytest.approx(BEST, rel=1e-6)
    assert rolled.steps < run(line.steps(X, Y, 0.02), small_gradient(1e-9)).steps / 5
    with pytest.raises(DivergenceError):
        roll(0.2, no_improvement(5))


def test_a_run_needs_a_rule():
    with pytest.raises(ValueError, match="at least one"):
        run(line.steps(X, Y, 0.02))


def test_the_one_function_fit_says_why_it_stopped():
    *params, _, reason = scratch.fit(X.tolist(), Y.tolist())
    assert (params, reason) == (pytest.approx(BEST, rel=1e-6), "small gradient")
    assert scratch.fit(X, Y, limit=5)[2:] == (5, "iteration limit")
    with pytest.raises(ArithmeticError, match=r"learning rate 0\.1"):
        scratch.fit(X, Y, rate=0.1)


def test_the_mathematics_imports_numpy_alone():
    code = (
        "import sys, linreg.line, linreg.model, linreg.stopping, linreg.exact, linreg.datasets\n"
        "print(*{'scipy', 'sklearn', 'matplotlib', 'pandas'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
