"""The package is what the notebooks export, and the source passes its checkers."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from samples import ROOT

pytestmark = pytest.mark.compiled
NOT_GENERATED = [
    "cart_lit/__init__.py",
    "cart_lit/c50_classifier.py",
    "cart_lit/cross_validated.py",
    "cart_lit/estimators/__init__.py",
    "cart_lit/state.py",
]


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


@pytest.fixture
def sources(tmp_path):
    """A copy of the project, without the generated modules."""
    shutil.copytree(ROOT / "nbs", tmp_path / "nbs")
    for name in ["pyproject.toml", *NOT_GENERATED]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    return tmp_path


def test_package_is_in_sync_with_the_notebooks(sources):
    run("nbdev-export", sources)
    assert modules(sources) == modules(ROOT), "Run make export."


def test_bumping_changes_the_version_and_nothing_else(sources):
    expected = modules(ROOT)
    init = expected["cart_lit/__init__.py"]
    line, major = re.search(r'(__version__ = "(\d+)\..*")', init).groups()
    bumped = f'__version__ = "{int(major) + 1}.0.0"'
    expected["cart_lit/__init__.py"] = init.replace(line, bumped)
    run("nbdev-bump-version --part 0", sources)  # which also exports
    assert modules(sources) == expected
