"""Every notebook runs twice: with its own cells, and with the exported module in their place."""

import importlib
import json
import re

import pytest
from forking import passes_alone
from notebooks import CHAPTERS, NOTEBOOKS, code_cells, name_of, run, run_in_kernel

EXPORTED = re.compile(r"^#\| *exports?\b", re.MULTILINE)


def module_of(path):
    found = re.search(r"#\| default_exp (\S+)", "\n".join(code_cells(path)))
    return found and f"cart_lit.{found[1]}".removesuffix(".__init__")


@pytest.mark.compiled
@pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)
def test_as_written(path):
    assert passes_alone(run_in_kernel, path)


@pytest.mark.parametrize(
    "path", [path for path in NOTEBOOKS if module_of(path) or path in CHAPTERS], ids=name_of
)
def test_against_the_package(path, monkeypatch):
    """This also runs the chapters' solutions, which Jupyter sees only as text."""
    monkeypatch.chdir(path.parent)
    added_to = re.findall(r"#\| exports (\S+)", "\n".join(code_cells(path)))
    names = {}
    for module in filter(None, [module_of(path), *(f"cart_lit.{name}" for name in added_to)]):
        names |= vars(importlib.import_module(module))
    names["__name__"] = "__main__"
    for number, cell in enumerate(code_cells(path)):
        if not EXPORTED.search(cell):
            run(cell, names, f"{path.name}, code cell {number}")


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
