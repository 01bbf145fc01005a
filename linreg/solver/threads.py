"""Share blocks of rows among threads, each with a BLAS of one thread.

BLAS cannot split the product of a thin block well, and NumPy's own loops never use a second core.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCKS_PER_THREAD = 8  # fewer would not repay the thread, or the memory of its buffer

# The limit belongs to the whole process: overlapping fits would restore each other's value.
_limit_lock = Lock()


def share(work: Callable[[Sequence[Item]], Result], blocks: Sequence[Item]) -> list[Result]:
    """Give each thread a run of the blocks. There are no more threads than BLAS was allowed."""
    if len(blocks) == 1:
        return [work(blocks)]
    with _limit_lock:
        allowed = min((library.num_threads for library in _blas().lib_controllers), default=1)
        count = max(1, min(allowed, len(blocks) // BLOCKS_PER_THREAD))
        ends = [len(blocks) * k // count for k in range(count + 1)]
        with _blas().limit(limits=1), ThreadPoolExecutor(count) as pool:
            others = [pool.submit(work, blocks[ends[k] : ends[k + 1]]) for k in range(1, count)]
            return [work(blocks[: ends[1]]), *(other.result() for other in others)]


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
