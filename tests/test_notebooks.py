"""Every notebook runs against the package. test_copying.py runs those that are also scripts."""

import json
import re
from importlib import import_module

import pytest
from notebooks import NOTEBOOKS, SCRIPTS, cells, code_cells, name_of, names_bound_by, run
from samples import ROOT

EXPORTED = re.compile(r"^#\| *export[si]?\b *(\S*)", re.MULTILINE)


def module_of(path):
    found = re.search(r"#\| default_exp (\S+)", "\n".join(code_cells(path)))
    return found and f"cart_lit.{found[1]}".removesuffix(".__init__")


def run_against_the_package(sources, module, label="notebook"):
    """An exported cell isn't run. It brings in its own names, and no others, from its module."""
    names = {"__name__": "__main__"}
    for number, source in enumerate(sources):
        if exported := EXPORTED.search(source):
            home = vars(import_module(f"cart_lit.{exported[1]}" if exported[1] else module))
            names |= {name: home[name] for name in names_bound_by(source) & home.keys()}
        elif "#| eval: false" not in source:
            run(source, names, f"{label}, code cell {number}")


@pytest.mark.parametrize("path", [p for p in NOTEBOOKS if p not in SCRIPTS], ids=name_of)
def test_it_runs(path, monkeypatch):
    """This also runs the chapters' solutions, which Jupyter sees only as text."""
    monkeypatch.chdir(path.parent)
    monkeypatch.syspath_prepend(path.parent)
    run_against_the_package(code_cells(path), module_of(path), path.name)


@pytest.mark.parametrize("example", ["gini([1, 1])", "np.ones(2)"])
def test_a_name_is_unknown_until_its_cell(example):
    exported = "#| exports\nimport numpy as np\ndef gini(counts): raise NotImplementedError"
    run_against_the_package([exported, example], "cart_lit.impurity")
    with pytest.raises(NameError):
        run_against_the_package([example, exported], "cart_lit.impurity")


def test_no_two_notebooks_export_one_module():
    modules = list(filter(None, map(module_of, NOTEBOOKS)))
    assert len(modules) == len(set(modules))


def test_the_sidebar_has_the_essays_in_the_maps_order():
    the_map = "\n".join(source for _, source in cells(ROOT / "nbs/internals/00_map.ipynb"))
    numbered = re.findall(r"^\d+\. \[.*?\]\((.*?)\)", the_map, re.MULTILINE)
    sidebar = (ROOT / "nbs/_quarto.yml").read_text(encoding="utf-8")
    essays = sidebar.split("section: Essays")[1].split("section:")[0]
    assert re.findall(r"internals/(\S+)", essays) == numbered != []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)
def test_stored_outputs_have_no_errors_or_local_paths(path):
    for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
        for output in cell.get("outputs", []):
            assert output["output_type"] != "error"
            assert not re.search(
                r"site-packages|/tmp/|\.py:\d+:",
                "".join(output.get("text", "")),
            )
