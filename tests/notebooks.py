"""Reading the notebooks' cells, and running them without Jupyter."""

import json
import re

from samples import ROOT

NOTEBOOKS = sorted(
    path for path in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts
)
CHAPTERS = [path for path in NOTEBOOKS if path.parent.name == "book"]


def name_of(path):
    return str(path.relative_to(ROOT / "nbs"))


def cells(path):
    """The kind and the source of each cell."""
    found = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return [(cell["cell_type"], "".join(cell["source"])) for cell in found]


def is_solution(source):
    return source.startswith("<details>\n<summary>Solution</summary>")


def code_in(markdown):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", markdown, re.MULTILINE | re.DOTALL))


def code_cells(path):
    """The code cells, and in their places the code of the solutions."""
    return [
        source if kind == "code" else code_in(source)
        for kind, source in cells(path)
        if kind == "code" or is_solution(source)
    ]


def run(source, names, label="cell"):
    without_magics = re.sub(r"^( *)%.*", r"\1pass", source, flags=re.MULTILINE)
    exec(compile(without_magics, label, "exec"), names)


def run_in_kernel(path):
    from nbdev.test import test_nb

    assert test_nb(path)[0]
