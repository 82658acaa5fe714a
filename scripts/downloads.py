"""Write the site's downloads: each chapter alone, and the whole book with its library."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from programs import ROOT
from reader_copy import CHAPTERS, reader_copy

BOOK = "cart_lit_book"
COMMANDS = """with Python 3.11 or newer:

```sh
pip install "./{wheel}[notebooks]"
jupyter lab
```"""
IN_THE_BOOK = (
    f"**To run this chapter**, install the library and Jupyter. In this folder, {COMMANDS}"
)
ALONE = (
    "**To run this chapter**, install the cart_lit library and Jupyter. The library comes with "
    f"the whole book, `{BOOK}.zip`, which is offered beside this chapter on the site. "
    f"In the unzipped folder, {COMMANDS}\n\n"
    'In a checkout of cart_lit, `pip install ".[notebooks]"` installs the same.'
)


def build_wheel(folder: Path) -> Path:
    """Without the compiled engine, so that the one wheel installs on any platform."""
    build = [sys.executable, "-m", "uv", "build", "--quiet", "--no-build-isolation"]
    command = [*build, "--python", sys.executable, "-o", folder]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"CART_LIT_NO_ENGINE": "1"}, check=True)
    return next(folder.glob("*.whl"))


def write_downloads(folder: Path) -> None:
    folder.mkdir()
    with (
        TemporaryDirectory() as scratch,
        ZipFile(folder / f"{BOOK}.zip", "w", ZIP_DEFLATED) as book,
    ):
        wheel = build_wheel(Path(scratch))
        book.write(wheel, f"{BOOK}/{wheel.name}")
        for chapter in CHAPTERS:
            linked = reader_copy(
                chapter, beside=CHAPTERS, note=IN_THE_BOOK.format(wheel=wheel.name)
            )
            book.writestr(f"{BOOK}/{chapter.name}", linked)
            alone = reader_copy(chapter, beside=[], note=ALONE.format(wheel=wheel.name))
            (folder / chapter.name).write_text(alone, encoding="utf-8")
