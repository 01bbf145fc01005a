"""Decide whether a relation between two sides holds, and impose one as a condition."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import numpy as np
from lark import Tree

from . import algebra
from .algebra import Value
from .notation import EquationError, Side, symbols_in
from .world import PARAMETERS, World

TOLERANCE = 1e-7
ORDERS = {"<": operator.lt, ">": operator.gt, r"\le": operator.le, r"\ge": operator.ge}


@contextmanager
def blaming(side: Side) -> Iterator[None]:
    """Report whatever goes wrong as a fault in this side."""
    try:
        with np.errstate(all="raise", under="ignore"):
            yield
    except RecursionError:
        raise EquationError(f"`{side.text}` rests on a circular definition", side.row) from None
    except (EquationError, ArithmeticError, IndexError, TypeError, ValueError) as error:
        raise EquationError(f"Cannot evaluate `{side.text}`: {error}", side.row) from None


def evaluate(world: World, side: Side) -> Value:
    with blaming(side):
        return world.value(side.tree)


def magnitude(*values: Value) -> float:
    return float(np.max([np.max(np.abs(value)) for value in values]))


def close(a: Value, b: Value, slack: float = 0.0) -> bool:
    """Equal to seven digits. Only an exact zero is compared on an absolute scale."""
    scale = magnitude(a, b) if np.any(a) and np.any(b) else 1.0
    return bool(np.isfinite(scale) and magnitude(a - b) <= TOLERANCE * scale + slack)


def holds(world: World, left: Side, right: Side) -> tuple[bool, Value, Value]:
    """Whether the relation holds, and the two values that it was judged by."""
    slack = 0.0
    if right.relation == r"\approx":
        world, slack = _allowance(world, left, right)
    a, b = evaluate(world, left), evaluate(world, right)
    with blaming(right):
        a, b = algebra.aligned(a, b)
        order = ORDERS.get(right.relation.removesuffix("q"))
        if order is None:
            return close(a, b, slack), a, b
        return order(0, 0) if close(a, b) else order(float(a), float(b)), a, b


def require(world: World, left: Side, right: Side, unconditioned: World) -> None:
    """Raise unless the relation holds."""
    true, a, b = holds(world, left, right)
    is_written_zero = any(side.text.strip("\\mathbf{} ") == "0" for side in (left, right))
    if world is not unconditioned and magnitude(a, b) < TOLERANCE and not is_written_zero:
        true, a, b = holds(unconditioned, left, right)  # 0 = 0 would let any factor through
    if not true:
        raise mismatch(left.text, a, right, b)


def mismatch(left: str, a: Value, right: Side, b: Value) -> EquationError:
    a, b = (np.array2string(np.squeeze(value), precision=9) for value in (a, b))
    claim = f"{left} {right.relation} {right.text}"
    return EquationError(f"False: {claim}\n  {left}  is  {a}\n  {right.text}  is  {b}", right.row)


def _allowance(world: World, left: Side, right: Side) -> tuple[World, float]:
    """How far apart the sides of ≈ may be: by their rounding, or by what vanishes with h."""
    uses_h = ["h" in {symbol.name for symbol in symbols_in(side.tree)} for side in (left, right)]
    if not any(uses_h) or "h" in world.fixed:
        return world, _rounding(world, left, False) + _rounding(world, right, True)
    near, nearer = world.having({"h": 2e-6}), world.having({"h": 1e-6})
    if all(uses_h):
        return nearer, 0.01 * magnitude(evaluate(near, left) - evaluate(nearer, left))
    return nearer, 1e-4 * (1 + magnitude(evaluate(nearer, left)))


def _rounding(world: World, side: Side, is_result: bool) -> float:
    """How much the side could move if its rounded numbers were out by half their last digit.

    An operand counts as rounded from three significant digits, so that 0.01 and 0.5 stay exact.
    """
    tree, slack = deepcopy(side.tree), 0.0
    numbers: list[Any] = list(Tree("", [tree]).find_data("number"))
    is_result = is_result and not symbols_in(tree)
    decimals = [number for number in numbers if "." in number.children[0]]
    for number in decimals or (numbers if is_result and len(numbers) == 1 else []):
        digits = number.children[0]
        if (is_result and len(decimals) <= 1) or len(digits.replace(".", "").lstrip("0")) >= 3:
            number.children[0] = float(digits) + 0.5 * 10 ** -len(digits.partition(".")[2])
            slack += magnitude(evaluate(world, side._replace(tree=tree)) - evaluate(world, side))
            number.children[0] = digits
    return slack


def satisfying(world: World, conditions: list[tuple[Side, Side]]) -> World:
    """Move the parameters, as little as will do, until the equations hold (Newton's method)."""

    def gaps(world: World) -> Value:
        pairs = [algebra.aligned(*(evaluate(world, side) for side in pair)) for pair in conditions]
        return np.vstack([np.reshape(a - b, (-1, 1)) for a, b in pairs])

    def having(point: Value) -> World:
        parts = np.split(point, np.cumsum([np.size(world.lookup(name)) for name in names])[:-1])
        return world.having(dict(zip(names, map(algebra.from_python, parts), strict=True)))

    small = TOLERANCE / 1000 * (1 + magnitude(gaps(world)))
    needed = set().union(*(world.needs(side.tree) for pair in conditions for side in pair))
    movable = needed - world.fixed.keys() - {name for name, _ in world.definitions}
    names = [name for name in PARAMETERS if name in movable]
    if names:
        point = np.vstack([world.lookup(name) for name in names])
        for _ in range(20):
            slopes = algebra.derivative(lambda point: gaps(having(point)), point)
            point = point - np.linalg.lstsq(slopes, gaps(having(point)), rcond=1e-8)[0]
            if magnitude(gaps(having(point))) < small:
                return having(point)
    raise EquationError("No values of w and b satisfy the condition after `given`")
