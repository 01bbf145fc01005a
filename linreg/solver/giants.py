"""Rows so far beyond the rest that, beside them, different columns look like one.

A row with 1e20 in every cell, meaning "missing", does that. It shows in the rank, which in exact
arithmetic cannot fall when rows are added.
"""

from typing import Any, NoReturn

import numpy as np

from linreg.solver.doubled import NO_SIZE
from linreg.solver.equations import Equations
from linreg.solver.summary import Summary
from linreg.solver.table import Table

GIANT = 16  # in powers of two, of the usual gap between neighbours in a sample of a column


@np.errstate(all="ignore")
def find(table: Table, found: Equations | None = None) -> np.ndarray:
    """Which rows are giants, by value or by weight. Equations narrow down where to look."""
    sample = table.sample().with_a_say()
    giant = np.zeros(len(table.Y), bool)
    if len(sample.Y) < 3:
        return giant
    usual, reach = _usual(sample)
    roots: Any = 1.0
    if table.weights is not None and sample.weights is not None:
        roots = np.sqrt(table.weights / np.median(sample.weights))
    suspect = np.isfinite(reach)
    if found is not None:  # a giant shows in its column's length, unless its weight hides it
        suspect &= np.log2(reach / np.max(roots) ** 2) < found.exponents[: found.p]
    for j in np.flatnonzero(suspect):
        column = table.X[:, [j]].toarray()[:, 0] if table.is_sparse else table.X[:, j]
        giant |= np.abs(column - usual[j]) * roots > reach[j]
    return giant


def rank_without(table: Table, giant: np.ndarray, fit_intercept: bool) -> int:
    """The rank of the ordinary rows, or zero if all the rows or none are ordinary."""
    if not giant.any() or not len((rest := table.rows(~giant).with_a_say()).Y):
        return 0
    return Equations.of(Summary.of(rest), fit_intercept).rank


def check_stream(chunk: Table, parts: list[Summary], found: Equations, fit_intercept: bool) -> None:
    """Refuse a chunk if all the rows so far have less rank than some ordinary ones had alone."""
    if found.rank == found.p:
        return
    giant, largest = find(chunk, found), np.max([part.exponents for part in parts], axis=0)
    ranks = [rank_without(chunk, giant, fit_intercept)]
    for part in parts:
        if (largest - part.exponents)[part.exponents > NO_SIZE // 2].max() > GIANT:
            ranks.append(Equations.of(part, fit_intercept).rank)
    if max(ranks) > found.rank:
        refuse(giant)


def refuse(giant: np.ndarray) -> NoReturn:
    """Raise a `ValueError` that names the first giant, if it is among these rows."""
    culprit = f"Row {giant.argmax()} is" if giant.any() else "Some rows are"
    raise ValueError(
        f"{culprit} so much larger than the rest, in several columns of X or in weight, that the "
        "columns can no longer be told apart. If that is a code for missing values, drop such rows."
    )


def _usual(sample: Table) -> tuple[np.ndarray, np.ndarray]:
    """An ordinary value of each column, and how far from it a giant lies: infinite if unknown."""
    X = np.sort(sample.columns()[:, 1 : 1 + sample.X.shape[1]], axis=0)
    gaps = np.diff(X, axis=0)
    middle = ((gaps > 0).sum(axis=0) - 1) // 2
    gaps[gaps == 0] = np.inf  # however many rows hold one code, they make only one gap
    columns = np.arange(X.shape[1])
    rows = gaps.argsort(axis=0)[middle, columns]
    return X[rows, columns], np.ldexp(gaps[rows, columns], GIANT)
