"""The inner loop of the fast route: shift a block into a buffer, and multiply it by itself.

The quickest way depends on the table's width, its order in memory and the processor. Every call
on a block must release the GIL, which `np.dot` does, and `@` only if its result is large.
"""

import math
import os
from collections.abc import Callable, Sequence
from functools import reduce
from operator import iadd

import numpy as np

from linreg.solver.table import Table
from linreg.solver.threads import multiplies_in_place

LEAST_CELLS, MOST_CELLS = 2**16, 2**18  # in a block: half a megabyte, and two
CORES = max(2, os.cpu_count() or 2)
BLOCKS_PER_THREAD = 13  # so that the buffers stay under a tenth of X
TALL_ROWS = 1024  # enough to keep BLAS busy on a block of any width
SPARSE_ROWS = 2**15  # SciPy adds term by term, so a longer sum would round too much
FEW = 9  # up to this width, BLAS's routine for ZᵀZ is slower than a product for each column
THIN = 14  # up to this one, a block is quicker to fill a column at a time
NARROW, SLICES = 40, 16  # and up to this one, slices of it are small enough to multiply in place
IN_PLACE = 10**6  # the most multiplications that OpenBLAS does without copying
VECTOR_BYTES = 32  # BLAS is quicker if a row fills a whole number of vector registers


def block_rows(table: Table) -> int:
    """Tall blocks spare the threads from waiting for the GIL, but each thread's is a copy."""
    if table.is_sparse:
        return SPARSE_ROWS
    affordable = table.X.nbytes // (8 * BLOCKS_PER_THREAD * CORES)
    rows = min(max(affordable, LEAST_CELLS), MOST_CELLS) // table.width
    if table.width <= THIN and multiplies_in_place():
        rows = min(rows, IN_PLACE // table.width**2)
    return max(rows, min(6 * table.width, TALL_ROWS)) // SLICES * SLICES


@np.errstate(all="ignore")
def accumulate(origin: np.ndarray, dtype: type, blocks: Sequence[Table]) -> np.ndarray:
    """The weighted cross-products of the blocks' columns, each less its origin."""
    np.setbufsize(256)  # or NumPy copies short columns twice. It ends with the errstate.
    if blocks[0].is_sparse:
        total = reduce(iadd, (_of_sparse(origin, block) for block in blocks))
    else:
        by_column = len(origin) <= THIN or np.less(*blocks[0].X.strides)
        total = (_by_column if by_column else _by_row)(origin, dtype, blocks)
    total[0, 0] = sum(len(b.Y) if b.weights is None else b.weights.sum() for b in blocks)
    return total


def _of_sparse(origin: np.ndarray, block: Table) -> np.ndarray:
    """The origin of X must be zero, since a shift would fill it in."""
    X, p = block.X.astype(float, copy=False), block.X.shape[1]
    others = np.column_stack([np.ones(len(block.Y)), block.Y - origin[p + 1 :]])
    if block.weights is not None:
        roots = np.sqrt(block.weights)[:, None]
        X, others = (X * roots).tocsr(), others * roots
    return _assembled((X.T @ X).toarray(), others.T @ X, others.T @ others)


def _assembled(within: np.ndarray, across: np.ndarray, among: np.ndarray) -> np.ndarray:
    """All the products, from those within X, across from it to the ones and Y, and among those."""
    p, width = len(within), len(within) + len(among)
    x, others = slice(1, p + 1), np.array([0, *range(p + 1, width)])
    total = np.empty((width, width), within.dtype)
    total[x, x], total[others, x], total[x, others] = within, across, across.T
    total[others[:, None], others] = among
    return total


def _by_row(origin: np.ndarray, dtype: type, blocks: Sequence[Table]) -> np.ndarray:
    """X has a buffer to itself, so that many rows can be shifted as one long one."""
    (rows, p), width = blocks[0].X.shape, len(origin)
    buffer, beside = np.empty((rows, p), dtype), np.ones((width - p, rows), dtype)
    within, across, among = (np.zeros(s, dtype) for s in [(p, p), (width - p, p), (width - p,) * 2])
    tiled = np.tile(origin[1 : p + 1], SLICES)
    for X, Y, weights, *_ in blocks:
        Z, U = buffer[: len(Y)], beside[:, : len(Y)]
        long = p * math.gcd(len(Y), SLICES) if X.flags.c_contiguous else p
        np.subtract(X.reshape(-1, long), tiled[:long], out=Z.reshape(-1, long))
        np.subtract(Y.T, origin[p + 1 :, None], out=U[1:])
        if weights is not None:
            np.sqrt(weights, out=U[0])
            U[1:] *= U[0]
            Z *= U[0, :, None]
        within += np.dot(Z.T, Z)
        across += np.dot(U, Z) if len(U) > 2 else [np.dot(u, Z) for u in U]
        among[1:] += np.dot(U[1:], U.T)
    among[0] = among[:, 0]
    return _assembled(within, across, among)


def _by_column(origin: np.ndarray, dtype: type, blocks: Sequence[Table]) -> np.ndarray:
    (rows, p), width = blocks[0].X.shape, len(origin)
    multiply, padded = _method(rows, width, dtype)
    buffer: np.ndarray = np.empty(rows * padded, dtype)
    Z = buffer[:0]
    total: np.ndarray = np.zeros((padded, padded), dtype)
    for X, Y, weights, *_ in blocks:
        if len(Z) != len(Y):  # a short last block must be contiguous too, or `np.dot` copies it
            Z = buffer[: len(Y) * padded].reshape(padded, -1).T
            Z[:, 0], Z[:, width:] = 1, 0
        np.subtract(X, origin[1 : p + 1], out=Z[:, 1 : p + 1], order="F")
        np.subtract(Y, origin[p + 1 :], out=Z[:, p + 1 : width], order="F")
        if weights is not None:
            np.sqrt(weights, out=Z[:, 0])
            Z[:, 1:] *= Z[:, :1]
        multiply(Z, total)
    for j in range(width if multiply is not _by_symmetry else 0):
        total[:j, j] = total[j, :j]
    return total[:width, :width]


def _method(rows: int, width: int, dtype: type) -> tuple[Callable[..., None], int]:
    """The quickest way to add ZᵀZ to a total's lower triangle, and how wide Z should be."""
    if width <= THIN and (rows <= TALL_ROWS or multiplies_in_place()):
        return _all_at_once, width
    if width <= FEW:
        return _column_by_column, width
    if width <= NARROW and multiplies_in_place():
        return _in_slices, width
    lanes = VECTOR_BYTES // np.dtype(dtype).itemsize
    return _by_symmetry, -(-width // lanes) * lanes


def _all_at_once(Z: np.ndarray, total: np.ndarray) -> None:
    total[1:] += np.dot(Z[:, 1:].T, Z)


def _column_by_column(Z: np.ndarray, total: np.ndarray) -> None:
    for j in range(1, Z.shape[1]):
        total[j, : j + 1] += np.dot(Z[:, j], Z[:, : j + 1])


def _in_slices(Z: np.ndarray, total: np.ndarray) -> None:
    slices = Z.reshape(math.gcd(len(Z), SLICES), -1, Z.shape[1])
    total[1:] += (slices[:, :, 1:].mT @ slices).sum(axis=0)


def _by_symmetry(Z: np.ndarray, total: np.ndarray) -> None:
    total += np.dot(Z.T, Z)
