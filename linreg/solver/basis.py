"""Which columns are independent, and how to solve the normal equations on those.

A column is dependent when what remains of it, once the others have explained all they can, is
no more than rounding could have left. That test does not involve the columns' units.
"""

from typing import NamedTuple

import numpy as np

from linreg.solver.doubled import Doubled, lengths

STAGE = 2.0**-24  # float64 is trusted until the pivots have fallen by this factor
WORST_CONDITION = 2.0**72
PANEL = 64


class Basis(NamedTuple):
    """The independent columns of a cross-product matrix S.

    Attributes:
        columns: Their indices.
        factor: F, with a row for every column of S, such that FᵀSF is nearly the identity.
        others: The indices of the dependent columns.
        recipes: For each dependent column, the multiples of the independent ones that make it.
    """

    columns: np.ndarray
    factor: np.ndarray
    others: np.ndarray
    recipes: Doubled


def find_basis(S: Doubled, noise: np.ndarray) -> Basis:
    """Factorise S, given the length that rounding alone could give each of its columns.

    Each stage takes the columns that float64 can clearly tell apart. What remains of the rest
    is then worked out to 30 digits, and the next stage starts afresh on that.
    """
    p = len(noise)
    basis = Basis(np.arange(0), np.zeros((p, 0)), np.arange(p), Doubled(np.zeros((p, p))))
    remains = S.hi
    while True:
        chosen, directions = _clearest(basis, remains, noise)
        if not len(chosen):
            return basis
        columns = np.concatenate([basis.columns, basis.others[chosen]])
        factor = np.hstack([basis.factor, directions])
        others = np.delete(basis.others, chosen)
        if not len(others):
            return Basis(columns, factor, others, Doubled(np.zeros((p, 0))))
        basis = Basis(columns, factor, others, refine(S, factor, S[:, others]))
        misses = (S[:, others] - S @ basis.recipes).hi
        # The second term cancels the recipes' own error, which could pass for another column.
        remains = misses[others] - basis.recipes.hi.T @ misses


def is_clear(basis: Basis, rank: int) -> bool:
    """Whether a basis has this rank, and is far enough from a lower one to leave 9 digits."""
    return len(basis.columns) == rank and np.vdot(basis.factor, basis.factor) < WORST_CONDITION


def refine(S: Doubled, factor: np.ndarray, right: Doubled) -> Doubled:
    """Solve Sw = right on the basis, correcting w by its own residual until that stops helping."""
    shrinkage = min(1, 2.0**-52 * np.vdot(factor, factor))
    step = factor.T @ right.hi
    w, first, previous = Doubled(factor @ step), lengths(step), np.inf
    first[first == 0] = 1
    while True:
        step = factor.T @ (right - S @ w).hi
        w = w + factor @ step
        error = (lengths(step) / first).max()
        if error * shrinkage < 2.0**-96 or not error < previous / 4:
            return w
        previous = error


def polished(S: Doubled, factor: np.ndarray) -> np.ndarray:
    """The factor, corrected so that FFᵀ is the inverse of S to the last digit."""
    nearly_identity = (Doubled(factor.T) @ (S @ Doubled(factor))).hi
    return factor @ _inverse(np.linalg.cholesky(nearly_identity)).T


def _clearest(basis: Basis, remains: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, ...]:
    """The dependent columns that stand furthest above their noise, and their part of F."""
    blur = noise[basis.others] + noise @ np.abs(basis.recipes.hi)
    chosen, lower = _pivoted_cholesky(remains / blur / blur[:, None])
    mix = _inverse(lower).T / blur[chosen, None]
    directions = np.zeros((len(noise), len(chosen)))
    if len(basis.columns):
        directions -= basis.recipes.hi[:, chosen] @ mix
    directions[basis.others[chosen]] = mix
    # A direction carries the noise of every column in it. Stop at the first that drowns.
    clear = noise @ np.abs(directions) < 1
    clear[:1] = True
    count = np.logical_and.accumulate(clear).sum()
    return chosen[:count], directions[:, :count]


def _pivoted_cholesky(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Take the largest pivot each time, while it is above 1. Return the order and the factor."""
    pivots = A.diagonal().copy()
    floor = max(1, STAGE * pivots.max())
    rows, done = np.zeros_like(A), 0
    order: list[int] = []
    while pivots[best := int(pivots.argmax())] > floor:
        k = len(order)
        if k == done + PANEL + len(A) // 16:  # catch up in one product, which BLAS does faster
            A -= rows[done:k].T @ rows[done:k]
            done = k
        rows[k] = (A[best] - rows[done:k, best] @ rows[done:k]) / np.sqrt(pivots[best])
        pivots -= rows[k] ** 2
        pivots[best] = 0
        order.append(best)
    return np.array(order, dtype=int), np.tril(rows[: len(order), order].T)


def _inverse(lower: np.ndarray) -> np.ndarray:
    """Invert a lower triangular matrix by halves, in a sixth of the work of a general one."""
    if len(lower) <= PANEL:
        return np.linalg.inv(lower.T).T  # an upper triangle needs no row swaps, so zeros stay zero
    half, inverse = len(lower) // 2, np.zeros_like(lower)
    inverse[:half, :half] = top = _inverse(lower[:half, :half])
    inverse[half:, half:] = bottom = _inverse(lower[half:, half:])
    inverse[half:, :half] = -bottom @ lower[half:, :half] @ top
    return inverse
