"""Show that a long descent is getting somewhere."""

from collections.abc import Iterator
from time import monotonic

import numpy as np

from linreg.descent import Step


class Progress:
    """Passes steps on, and prints the first and then one a second. It counts across restarts."""

    def __init__(self) -> None:
        self.count, self.due, self.first = 0, 0.0, 0.0

    def __call__(self, steps: Iterator[Step]) -> Iterator[Step]:
        for step in steps:
            self.count += step.number > 0
            if monotonic() >= self.due:
                steepness = float(np.linalg.norm(step.gradient))
                self.first, self.due = self.first or steepness or 1, monotonic() + 1
                share = steepness / self.first
                print(f"step {self.count:,}: gradient at {share:.1e} of its start", flush=True)
            yield step
