"""Call a function in a process of its own, forked from one that has done the slow imports."""

import multiprocessing

FORKS = multiprocessing.get_context("forkserver")
# Not cart_lit: tests rely on its being imported afresh.
FORKS.set_forkserver_preload(
    ["pandas", "pyarrow.parquet", "sklearn.datasets", "sklearn.ensemble", "matplotlib.figure"]
)


def passes_alone(function, *arguments):
    """Whether the call returns. A failure's traceback goes to standard error."""
    process = FORKS.Process(target=function, args=arguments)
    process.start()
    process.join()
    return process.exitcode == 0
