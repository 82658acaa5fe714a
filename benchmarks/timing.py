"""What the benchmarks share: the tables, the clock, and R."""

import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.datasets import make_classification, make_friedman1

HERE = Path(__file__).parent


def table(task: str, n_rows: int, n_columns: int = 20, **options: Any) -> tuple:
    if task == "regression":
        return make_friedman1(n_rows, n_columns, noise=1, random_state=0)
    return make_classification(
        n_rows, n_columns, n_informative=10, flip_y=0.05, random_state=0, **options
    )


def seconds(job: Callable[[], object], budget: float = 4.0, at_most: int = 7) -> float:
    """The median time of `job`, repeated until it has run `at_most` times or used `budget` seconds."""
    times: list[float] = []
    while len(times) < at_most and sum(times) < budget:
        start = perf_counter()
        job()
        times.append(perf_counter() - start)
    return float(np.median(times))


def run_r(
    script: str, *arguments: object, rscript: str = "Rscript", timeout: float | None = None
) -> Any:
    command = [rscript, str(HERE / script), *map(str, arguments)]
    return json.loads(subprocess.check_output(command, text=True, timeout=timeout))


def rpart_seconds(
    X: np.ndarray, y: np.ndarray, task: str, depth: int | None, folds: int = 0
) -> float | None:
    """rpart's time for the fit alone, or None past three minutes. It can't grow deeper than 30."""
    with tempfile.NamedTemporaryFile() as file:
        np.column_stack([X, y]).T.tofile(file.name)
        try:
            return run_r(
                "time_rpart.R", file.name, len(X), task, depth or 30, folds, timeout=180
            )
        except subprocess.TimeoutExpired:
            return None
