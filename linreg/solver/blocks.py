"""The weighted cross-products of one block of rows, dense or sparse, to 30 digits."""

from functools import reduce
from operator import add
from typing import Any, NamedTuple

import numpy as np

from linreg.solver.doubled import (
    Doubled,
    Slices,
    cross_products,
    exponents_of,
    sliced_product,
    slices,
    square_root,
    two_sum,
)
from linreg.solver.table import Table

# Rows sliced together. In a longer run, rounding could pass for an independent column.
RUN, SPARSE_RUN = 2**12, 2**16


class Crossed(NamedTuple):
    """The products of the columns less their origin, in units of 2 to the `exponents`."""

    products: Doubled
    origin: Doubled
    exponents: np.ndarray


def of_dense(block: Table) -> Crossed:
    """The products of any block, through a dense copy of it."""
    roots, unit = _roots(block)
    values, origin, exponents = _shifted(block, roots)
    return Crossed(_dense_products(values), origin, exponents + unit)


def of_sparse(block: Table) -> Crossed:
    """Only a column with few zeros can lie far from zero, so only those are shifted, as dense."""
    (n, p), (roots, unit) = block.X.shape, _roots(block)
    X = block.X.astype(float)
    X.sum_duplicates()
    counts = np.bincount(X.indices, minlength=p)
    full = np.flatnonzero(is_full := counts > n / 2)
    dense_block = block._replace(X=X[:, full].toarray() if len(full) else np.empty((n, 0)))
    values, dense_origin, dense_exponents = _shifted(dense_block, roots)
    if len(full):
        X.data[is_full[X.indices]] = 0
        X.eliminate_zeros()
    within, across, thin_exponents = _sparse_products(X, roots, values)

    thin, dense = slice(1, p + 1), np.r_[0, 1 + full, p + 1 : block.width]
    products, origin = Doubled(np.zeros((block.width,) * 2)), Doubled(np.zeros(block.width))
    products[thin, thin] = within
    products[thin, dense], products[dense, thin] = across, across.T
    products[np.ix_(dense, dense)] = _dense_products(values)
    exponents = np.zeros(block.width, np.int32)
    exponents[thin] = np.where(counts, thin_exponents, exponents_of(0))
    exponents[dense], origin[dense] = dense_exponents, dense_origin
    return Crossed(products, origin, exponents + unit)


def _roots(block: Table) -> tuple[Doubled | None, int]:
    """The square roots of the weights, in a unit near the largest, and that unit's exponent."""
    if block.weights is None:
        return None, 0
    halves = np.frexp(block.weights)[1] // 2
    roots = square_root(np.ldexp(block.weights, -2 * halves))
    unit = halves.max() + 1
    return roots.ldexp(halves - unit), unit


def _dense_products(values: Doubled) -> Doubled:
    runs = (values[start : start + RUN] for start in range(0, len(values.hi), RUN))
    return reduce(add, (cross_products(slices(run)) for run in runs))


def _shifted(block: Table, roots: Doubled | None) -> tuple[Doubled, Doubled, np.ndarray]:
    """The columns less their origin, times the roots. Then that origin, and the exponents."""
    values = block.columns()
    sizes = values if roots is None else values * roots.hi[:, None]
    exponents = exponents_of(np.maximum(sizes.max(axis=0), -sizes.min(axis=0)))
    exponents[0] = 0
    # The heaviest row is never far from the mean, and makes a constant column exactly zero.
    row, is_shifted = 0 if roots is None else roots.hi.argmax(), np.arange(block.width) > 0
    if block.remainders is None and not block.has_huge_integers():
        np.ldexp(values, -exponents, out=values)
        origin = Doubled(values[row] * is_shifted)
        shifted = two_sum(values, -origin.hi)
    else:
        exact = block.exact_columns().ldexp(-exponents)
        origin = exact[row] * is_shifted
        shifted = exact - origin
    return shifted if roots is None else shifted * roots[:, None], origin, exponents


def _sparse_products(
    X: Any, roots: Doubled | None, dense: Doubled
) -> tuple[Doubled, Doubled, np.ndarray]:
    """XᵀX, Xᵀ @ dense and the exponents of X's columns, for a CSR array, which is overwritten."""
    (n, p), largest = X.shape, np.abs(X.data).max(initial=0)
    runs = [slice(start, start + SPARSE_RUN) for start in range(0, n, SPARSE_RUN)]
    if roots is None and largest < 2**26 / n**0.5 and (np.rint(X.data) == X.data).all():
        exponents = exponents_of(largest)  # counts and dummies multiply exactly as they are
        np.ldexp(X.data, -exponents, out=X.data)
        within = Doubled((X.T @ X).toarray())
        pieces = [(part := X[run], *[type(X)(part.shape)] * 2) for run in runs]
    else:
        row, sizes = np.repeat(np.arange(n), np.diff(X.indptr)), np.zeros(p)
        np.maximum.at(sizes, X.indices, np.abs(X.data if roots is None else X.data * roots.hi[row]))
        exponents = exponents_of(sizes)
        np.ldexp(X.data, -exponents[X.indices], out=X.data)
        pieces = [_sparse_slices(X[run], roots and roots[run]) for run in runs]
        within = reduce(add, map(cross_products, pieces))
        within = Doubled(within.hi.toarray(), within.lo.toarray())
    across = map(sliced_product, pieces, (slices(dense[run]) for run in runs))
    return within, reduce(add, across), exponents


def _sparse_slices(X: Any, roots: Doubled | None) -> Slices:
    values, column = Doubled(X.data), X.indices
    if roots is not None:
        values = values * roots[np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))]
    first, second, rest = (
        type(X)((part, column, X.indptr), X.shape)
        for part in slices(values, lambda v: np.sqrt(np.bincount(column, v * v))[column])
    )
    return first, second, rest
