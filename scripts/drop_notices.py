"""Remove stored outputs that depend on the clock."""

from pathlib import Path

from fastcore.nbio import read_nb, write_nb

PROGRESS_BAR = "\r"  # which redraws its line

for path in (Path(__file__).parent.parent / "nbs").rglob("*.ipynb"):
    notebook = read_nb(path)
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if "".join(output.get("text", "")).startswith(PROGRESS_BAR):
                cell.outputs.remove(output)
                write_nb(notebook, path)
