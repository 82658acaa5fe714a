"""The code on the home page and in each how-to gives its results in a script too."""

import html
import json
import os
import re
import sys
from contextlib import redirect_stdout
from importlib import import_module
from io import StringIO

import matplotlib
import pytest
from forking import call_alone
from notebooks import SCRIPTS, name_of, names_bound_by, run
from samples import FIXTURES, ROOT

pytestmark = pytest.mark.compiled


def has(cell, directive):
    return f"#| {directive}" in map(str.strip, cell["source"])


def is_seen(cell):
    return not has(cell, "hide") and not has(cell, "echo: false")


def examples(page):
    """Each piece of code that a reader sees, with the outputs that the page shows below it."""
    found, below = [], []
    for cell in json.loads(page.read_bytes())["cells"]:
        if cell["cell_type"] != "code":
            below = []
        elif not has(cell, "hide"):
            if is_seen(cell):
                below = []
                found.append(("".join(cell["source"]), below))
            if not has(cell, "output: false"):
                below += cell["outputs"]
    return found


def run_as_script(page, folder):
    """What each piece printed. `screen` adds marks for windows and files.

    The cells that a reader doesn't see run too. They can use the script's names, but the
    script can't use theirs.
    """
    os.chdir(folder)
    sys.path.insert(0, str(FIXTURES / "terminal"))
    matplotlib.use("module://screen")
    screen = import_module("screen")
    names, printed = {"__name__": "__main__"}, []
    unseen_names = names | {"display": repr, "Markdown": str}
    for number, cell in enumerate(json.loads(page.read_bytes())["cells"]):
        if cell["cell_type"] != "code":
            continue
        source, label = "".join(cell["source"]), f"{page.name}, cell {number}"
        if is_seen(cell):
            with redirect_stdout(StringIO()) as output:
                exec(compile(source, label, "exec"), names)
                screen.end_cell()
            printed.append(output.getvalue())
            unseen_names |= {
                name: names[name] for name in names_bound_by(source) & names.keys()
            }
        else:
            run(re.sub(r"from IPython.*", "", source), unseen_names, label)
    return printed


def words(text):
    """Any number stands for any other, since the stored ones may come from another machine."""
    return set(re.findall(r"\w+", re.sub(r"\d+", "0", text)))


def text_of(output):
    data = output.get("data", {})
    if markup := "".join(data.get("text/html", "")):
        return html.unescape(re.sub(r"<style.*?</style>|<[^>]*>", " ", markup, flags=re.DOTALL))
    return "".join(data.get("text/plain") or output["text"])


@pytest.mark.parametrize("page", SCRIPTS, ids=name_of)
def test_a_script_gives_every_result_that_the_page_shows(page, tmp_path):
    sources, results = zip(*examples(page))
    assert any(results)
    folder = tmp_path / "reader"
    folder.mkdir()
    (tmp_path / "benchmarks").symlink_to(ROOT / "benchmarks")  # the home page quotes them
    for source, outputs, printed in zip(
        sources, results, call_alone(run_as_script, page, folder), strict=True
    ):
        pictures = re.findall(r"<window>|<saved .*\.(?:png|svg|pdf)>", printed)
        saved = re.findall(r"<saved (.*\.html)>", printed)
        pages = "".join((folder / name).read_text(encoding="utf-8") for name in saved)
        for output in outputs:
            data = output.get("data", {})
            if any(kind.startswith("image/") for kind in data):
                assert pictures, f"Save or show the figure of:\n{source}"
                pictures.pop()
            elif widget := re.search(
                r'<div [^>]*(data-widget="\w+")', "".join(data.get("text/html", ""))
            ):
                assert widget[1] in pages, f"Save the widget of:\n{source}"
            else:
                assert words(text_of(output)) <= words(printed), (
                    f"Print the result of:\n{source}"
                )
