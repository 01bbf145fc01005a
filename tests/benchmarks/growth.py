"""Milliseconds and peak extra memory of `LinearRegression.fit`, as the rows grow tenfold."""

import tracemalloc
from functools import partial

from linreg import LinearRegression
from tests.benchmarks.problems import correlated
from tests.benchmarks.timing import best

SHAPES = [(n * k, p) for n, p in [(2 * 10**6, 2), (500_000, 20), (100_000, 100)] for k in (1, 10)]


def measure():
    for shape in SHAPES:
        X, y = correlated(*shape)
        fit = partial(LinearRegression().fit, X, y)
        timing = best({"linreg": fit}, 5)
        tracemalloc.start()
        fit()
        share = tracemalloc.get_traced_memory()[1] / X.nbytes
        tracemalloc.stop()
        yield {"shape": shape, "extra memory over X": round(share, 4)} | timing
