"""Call a function in a process of its own, forked from one that has done the slow imports."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

FORKS = multiprocessing.get_context("forkserver")
# Neither cart_lit nor IPython: tests rely on their not having been imported.
FORKS.set_forkserver_preload(
    ["pandas", "pyarrow.parquet", "sklearn.datasets", "sklearn.ensemble", "matplotlib.figure"]
)


def call_alone(function, *arguments):
    with ProcessPoolExecutor(1, FORKS) as pool:
        return pool.submit(function, *arguments).result()
