"""Time rivals side by side."""

import time


def best(calls, rounds):
    """Milliseconds for each named call: the best of several interleaved rounds."""
    times = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            time.sleep(0.15 * (rounds < 10))  # let the last rival's threads stop spinning
            start = time.perf_counter()
            call()
            times[name].append(time.perf_counter() - start)
    return {name: round(1000 * min(found), 3) for name, found in times.items()}
