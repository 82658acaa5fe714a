"""The package is what the notebooks export, and the source passes its checkers."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from samples import ROOT

pytestmark = pytest.mark.compiled


def run(command, folder=ROOT):
    program, *arguments = command.split()
    done = subprocess.run(
        [Path(sys.executable).with_name(program), *arguments],
        capture_output=True,
        text=True,
        cwd=folder,
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "command",
    [
        "ruff check",
        "ruff format --check",
        "ruff check --isolated --select F cart_lit",
        "mypy",
        "lint-imports --no-cache",
    ],
)
def test_checker_passes(command):
    run(command)


def modules(root):
    return {
        str(path.relative_to(root)): path.read_text(encoding="utf-8")
        for path in (root / "cart_lit").rglob("*.py")
    }


def test_package_is_in_sync_with_the_notebooks(tmp_path):
    shutil.copytree(ROOT / "nbs", tmp_path / "nbs")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    run("nbdev-export", tmp_path)
    assert modules(tmp_path) == modules(ROOT), "Run make export."
