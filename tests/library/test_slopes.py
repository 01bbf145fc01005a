import numpy as np
import pytest

from linreg import line
from linreg.datasets import salaries
from linreg.slopes import numerical_gradient, slope


@pytest.mark.parametrize("x", [-2, 0, 0.7, 3])
def test_slope_agrees_with_known_derivatives(x):
    assert slope(np.sin, x) == pytest.approx(np.cos(x), abs=1e-9)
    assert slope(np.exp, x) == pytest.approx(np.exp(x), rel=1e-9)


@pytest.mark.parametrize("h", [1, 0.1, 0.01])
def test_a_central_difference_is_exact_for_a_square_and_off_by_h_squared_for_a_cube(h):
    assert slope(lambda x: x**2, 3, h) == pytest.approx(6)
    assert slope(lambda x: x**3, 2, h) == pytest.approx(12 + h**2)


def test_each_parameter_is_nudged_alone_by_h():
    def f(params):
        a, b, c = params
        return a**3 * b + c

    assert numerical_gradient(f, [2, 5, 7], h=0.5) == pytest.approx([5 * 12.25, 8, 1])


@pytest.mark.parametrize("params", [(0, 0), [6, 40], np.array([-3.5, 80], dtype=np.float32)])
def test_it_finds_the_gradient_of_the_cost(params):
    years, pay = salaries()
    measured = numerical_gradient(lambda params: line.cost(years, pay, *params), params)
    assert measured == pytest.approx(line.gradient(years, pay, *params), rel=1e-7)


@pytest.mark.parametrize("x", [1e12, np.float32(300)])
def test_a_default_nudge_that_rounding_would_swallow_is_refused(x):
    with pytest.raises(ValueError, match="larger h"):
        slope(np.square, x)
    assert slope(np.square, x, h=x / 100) == pytest.approx(2 * x, rel=1e-5)


@pytest.mark.parametrize(("params", "complaint"), [([[1], [3]], "flat"), ([1, 1e12], "larger h")])
def test_parameters_that_cannot_be_nudged_are_refused(params, complaint):
    with pytest.raises(ValueError, match=complaint):
        numerical_gradient(np.sum, params)


def test_the_parameters_are_left_as_they_were():
    params = np.array([0.1, 0.2])
    numerical_gradient(np.sum, params)
    assert params.tolist() == [0.1, 0.2]
