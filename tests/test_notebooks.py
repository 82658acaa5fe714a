"""Every notebook runs twice: with its own cells, and with the exported module in their place."""

import importlib
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from samples import ROOT

NOTEBOOKS = sorted(
    path for path in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts
)
EXPORTED = re.compile(r"^#\| *exports?\b", re.MULTILINE)


def name_of(path):
    return str(path.relative_to(ROOT / "nbs"))


def code_cells(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def module_of(path):
    found = re.search(r"#\| default_exp (\S+)", "\n".join(code_cells(path)))
    return found and f"cart_lit.{found[1]}".removesuffix(".__init__")


@pytest.mark.compiled
@pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)
def test_as_written(path):
    run = subprocess.run(
        [Path(sys.executable).with_name("nbdev-test"), path],
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    assert run.returncode == 0 and "Success" in run.stdout, run.stdout + run.stderr


@pytest.mark.parametrize("path", list(filter(module_of, NOTEBOOKS)), ids=name_of)
def test_against_the_package(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    names = dict(vars(importlib.import_module(module_of(path)))) | {"__name__": "__main__"}
    for number, cell in enumerate(code_cells(path)):
        if not EXPORTED.search(cell):
            without_magics = re.sub(r"^( *)%.*", r"\1pass", cell, flags=re.MULTILINE)
            exec(compile(without_magics, f"{path.name}, code cell {number}", "exec"), names)


def test_no_two_notebooks_export_one_module():
    modules = list(filter(None, map(module_of, NOTEBOOKS)))
    assert len(modules) == len(set(modules))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)
def test_stored_outputs_have_no_errors_or_local_paths(path):
    for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
        for output in cell.get("outputs", []):
            assert output["output_type"] != "error"
            assert not re.search(
                r"site-packages|/tmp/|cart_lit: compiling|\.py:\d+:",
                "".join(output.get("text", "")),
            )
