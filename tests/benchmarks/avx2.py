"""The large shapes of `speed` again, with OpenBLAS held to the kernels of an AVX2 processor."""

import json
import os
import subprocess
import sys

from tests.benchmarks import speed


def measure():
    """OpenBLAS picks its kernels as it loads, so this needs a process of its own."""
    settings = os.environ | {"OPENBLAS_CORETYPE": "Haswell"}
    printed = subprocess.check_output([sys.executable, "-m", __name__], env=settings)
    return json.loads(printed.splitlines()[-1])


if __name__ == "__main__":
    print(json.dumps(list(speed.measure(speed.LARGE))))
