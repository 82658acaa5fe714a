"""Reading the notebooks' cells, and running them without Jupyter."""

import ast
import json
import re
from symtable import symtable

from samples import ROOT

NOTEBOOKS = sorted(
    path for path in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts
)
CHAPTERS = [path for path in NOTEBOOKS if path.parent.name == "book"]
SCRIPTS = [
    ROOT / "nbs/index.ipynb",
    *(path for path in NOTEBOOKS if path.parent.name == "howto"),
]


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


def without_magics(source):
    return re.sub(r"^( *)%[a-z].*", r"\1pass", source, flags=re.MULTILINE)


def names_bound_by(source):
    symbols = symtable(without_magics(source), "cell", "exec").get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def render(value):
    """Make each form of `value` that Jupyter would ask for."""
    for form in ("__repr__", "_repr_html_", "_repr_markdown_"):
        if method := getattr(type(value), form, None):
            method(value)


def run(source, names, label="cell"):
    cell = ast.parse(without_magics(source), label)
    last = cell.body.pop() if cell.body and isinstance(cell.body[-1], ast.Expr) else None
    exec(compile(cell, label, "exec"), names)
    if last:
        render(eval(compile(ast.Expression(last.value), label, "eval"), names))
