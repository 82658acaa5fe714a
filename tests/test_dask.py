"""The how-to's Dask script runs its folds on a cluster, and grows the tree that threads grow."""

import subprocess
import sys

import pytest
from notebooks import SCRIPTS, cells, code_in

# The script runs as written, but its cluster listens on this machine alone, with no dashboard.
LAUNCHER = """
import runpy
import dask.distributed
import numpy as np
from sklearn.base import clone

from cart_lit import export_text

n_tasks = []


class LocalClient(dask.distributed.Client):
    def __init__(self, **options):
        super().__init__(host="127.0.0.1", dashboard_address=None, **options)
        self.get_task_stream()  # which starts the record

    def __exit__(self, *error):
        n_tasks.append(len(self.get_task_stream()))
        super().__exit__(*error)


dask.distributed.Client = LocalClient
names = runpy.run_path("example.py", run_name="__main__")
assert n_tasks[0] > 1, "The folds did not run on the cluster."
model = names["model"]
local = clone(model).fit(names["X"], names["y"])
assert export_text(model) == export_text(local)
np.testing.assert_equal(model.cv_results_, local.cv_results_)
"""


@pytest.mark.compiled
def test_the_dask_example_runs(tmp_path):
    scripts = (code_in(source) for path in SCRIPTS for _, source in cells(path))
    (script,) = [script for script in scripts if "dask" in script]
    (tmp_path / "example.py").write_text(script, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-c", LAUNCHER], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(done.stdout.split()[-1]) > 1
