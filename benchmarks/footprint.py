"""What a fit costs besides its warm time: memory, starting up, and stopping."""

import os
import signal
import subprocess
import sys
import tempfile
import time
import tracemalloc
from itertools import product

import numpy as np
from speed import MODELS
from timing import table

FIRST_FIT = """
import sys, time
from sklearn.datasets import load_iris
from cart_lit import CARTClassifier
X, y = load_iris(return_X_y=True)
start = time.perf_counter()
CARTClassifier(engine=sys.argv[1]).fit(X, y).predict(X)
print(time.perf_counter() - start, int("numba" in sys.modules))
"""
LONG_FIT = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts out ignoring it
from sklearn.datasets import make_friedman1
from cart_lit import CARTRegressor
X, y = make_friedman1(2_000_000, 20, noise=1, random_state=0)
model = CARTRegressor(engine="numba", n_jobs=2)
model.fit(X[:50_000], y[:50_000])
try:
    print(flush=True)
    model.fit(X, y)
except KeyboardInterrupt:
    print("stopped", flush=True)
"""


def peak_over_input(task: str, depth: int | None) -> float:
    """The most memory allocated during a fit, less what the model keeps, over the size of X."""
    X, y = table(task, 1_000_000)
    tracemalloc.start()
    model = MODELS[task][0](max_depth=depth).fit(X, y)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del model
    return (peak - kept) / X.nbytes


def first_fit(engine: str, cache: str) -> list[float]:
    command = [sys.executable, "-c", FIRST_FIT, engine]
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    return [float(word) for word in subprocess.check_output(command, env=environment).split()]


def seconds_to_stop(after: float) -> float:
    with subprocess.Popen(
        [sys.executable, "-c", LONG_FIT], stdout=subprocess.PIPE, text=True
    ) as fit:
        fit.stdout.readline()
        time.sleep(after)
        start = time.perf_counter()
        fit.send_signal(signal.SIGINT)
        if fit.stdout.readline() != "stopped\n":
            raise RuntimeError("The fit ended before it was interrupted.")
        return time.perf_counter() - start


def footprint() -> dict:
    with tempfile.TemporaryDirectory() as cache:
        (iris, imported), (compiling, _) = first_fit("auto", cache), first_fit("numba", cache)
        loading = np.median([first_fit("numba", cache)[0] for _ in range(3)])
    return {
        "memory": max(peak_over_input(*case) for case in product(MODELS, (8, None))),
        "first iris fit": iris,
        "numba imported": bool(imported),
        "first compilation": compiling,
        "load from cache": loading,
        "Ctrl-C": max(seconds_to_stop(after) for after in (0.3, 1, 2, 3)),
    }
