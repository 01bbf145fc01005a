"""Share blocks of rows among threads, each with a BLAS of one thread.

BLAS cannot split the product of a thin block well, and NumPy's own loops never use a second core.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import LibController, ThreadpoolController

from linreg.solver.table import Table

Result = TypeVar("Result")

CELLS_PER_THREAD = 2**21  # less work would not repay the thread, or the memory of its buffer

# The limit belongs to the whole process: overlapping fits would restore each other's value.
_limit_lock = Lock()


def share(work: Callable[[Sequence[Table]], Result], blocks: Sequence[Table]) -> list[Result]:
    """Give each thread a run of the blocks. There are no more threads than BLAS was allowed."""
    if len(blocks) == 1:
        return [work(blocks)]
    width = blocks[0].width
    effort = len(blocks) * len(blocks[0].Y) * width * (1 + width / 16)  # wide rows cost more
    with one_blas_thread() as allowed:
        count = max(1, min(allowed, len(blocks), int(effort // CELLS_PER_THREAD)))
        if count == 1:
            return [work(blocks)]
        ends = [len(blocks) * k // count for k in range(count + 1)]
        with ThreadPoolExecutor(count - 1) as pool:
            others = [pool.submit(work, blocks[ends[k] : ends[k + 1]]) for k in range(1, count)]
            return [work(blocks[: ends[1]]), *(other.result() for other in others)]


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Hold BLAS to one thread, and give the number that it was allowed before."""
    with _limit_lock:
        allowed = {library: library.num_threads for library in _blas()}
        try:  # not threadpoolctl's own `limit`, which takes a tenth of a million-row fit
            for library in allowed:
                library.set_num_threads(1)
            yield min(allowed.values(), default=1)
        finally:
            for library, count in allowed.items():
                library.set_num_threads(count)


@cache
def multiplies_in_place() -> bool:
    """Whether BLAS can multiply small matrices without first copying them: OpenBLAS on AVX-512."""
    kernels = {getattr(library, "architecture", None) for library in _blas()}
    return bool(kernels & {"SkylakeX", "Cooperlake", "SapphireRapids"})


@cache
def _blas() -> list[LibController]:
    return ThreadpoolController().select(user_api="blas").lib_controllers
