"""Remove the compiler's one-line notice from stored outputs, so they don't depend on the cache."""

from pathlib import Path

from fastcore.nbio import read_nb, write_nb

for path in (Path(__file__).parent.parent / "nbs").rglob("*.ipynb"):
    notebook = read_nb(path)
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if "".join(output.get("text", "")).startswith("cart_lit: compiling"):
                cell.outputs.remove(output)
                write_nb(notebook, path)
