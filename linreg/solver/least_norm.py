"""Of all the slopes that fit equally well, the shortest, however the columns' units differ."""

import numpy as np


def least_norm(
    tableau: np.ndarray,
    basis: np.ndarray,
    others: np.ndarray,
    x_units: np.ndarray,
    y_units: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Share the slopes of the independent columns with the dependent ones.

    Args:
        tableau: Each dependent column, and then each target, as a mix of the independent
            columns (a row for each) and a constant (the last row), in standard units.
        basis: The indices of the independent columns.
        others: The indices of the dependent columns.
        x_units: The power of two that restores the units of each column of X.
        y_units: The same for each target.

    Returns:
        The slopes, with shape `(p, targets)`, and the intercepts, in the user's units.
    """
    tableau, basis, others = _prefer_large_units(tableau, basis, others, x_units)
    d = len(others)
    recipes = np.ldexp(tableau[:-1, :d], x_units[others] - x_units[basis, None])
    slopes = np.ldexp(tableau[:-1, d:], y_units - x_units[basis, None])
    kept, given = _share(recipes, slopes)
    more_kept, more_given = _share(recipes, slopes - kept - recipes @ given)
    coef = np.zeros((len(x_units), slopes.shape[1]))
    coef[basis], coef[others] = kept + more_kept, given + more_given
    offsets = np.ldexp(tableau[-1, :d], x_units[others])
    return coef, np.ldexp(tableau[-1, d:], y_units) - offsets @ coef[others]


def _share(recipes: np.ndarray, slopes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The shortest pair for which kept + recipes @ given = slopes."""
    kept, used = slopes.copy(), recipes.any(axis=1)
    mix = recipes[used]
    if len(mix) <= mix.shape[1]:
        kept[used] = np.linalg.solve(np.eye(len(mix)) + mix @ mix.T, slopes[used])
    else:  # the same answer from a smaller system
        kept[used] -= mix @ np.linalg.solve(np.eye(mix.shape[1]) + mix.T @ mix, mix.T @ kept[used])
    return kept, recipes.T @ kept


def _prefer_large_units(
    tableau: np.ndarray, basis: np.ndarray, others: np.ndarray, units: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Swap columns into the basis until no recipe needs a large multiple of any ingredient.

    That keeps `_share` well conditioned. Each swap multiplies the basis's volume, so they end.
    """
    basis, others = basis.copy(), others.copy()
    while True:
        fractions, sizes = np.frexp(tableau[:-1, : len(others)])
        sizes = np.where(fractions, sizes + units[others] - units[basis, None], 0)
        i, j = np.unravel_index(sizes.argmax(), sizes.shape)
        if sizes[i, j] <= 3:
            return tableau, basis, others
        tableau = _exchange(tableau, int(i), int(j))
        basis[i], others[j] = others[j], basis[i]


def _exchange(tableau: np.ndarray, i: int, j: int) -> np.ndarray:
    """Solve recipe j for ingredient i, and substitute it everywhere else."""
    row, column = tableau[i] / tableau[i, j], tableau[:, j]
    swapped = tableau - np.outer(column, row)
    swapped[np.abs(swapped) <= 2.0**-48 * np.abs(tableau)] = 0  # all that cancelling left
    swapped[i], swapped[:, j] = row, -column / tableau[i, j]
    swapped[i, j] = 1 / tableau[i, j]
    return swapped
