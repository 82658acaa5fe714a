"""A wheel and a git URL each work in a fresh environment, outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from samples import ROOT

PROGRAM = """
import sys
from importlib.util import find_spec
import cart_lit
from cart_lit.datasets import load_penguins
X, y = load_penguins(return_X_y=True)
model = cart_lit.CARTClassifier(max_depth=3).fit(X, y)
assert "numba" not in sys.modules and not find_spec("nbdev") and not find_spec("pandas")
assert "site-packages" in cart_lit.__file__
cart_lit.plot_tree(model, X, y).figure.savefig("tree.png")
cart_lit.widgets.follow_row(model, X[:2]).save("row.html")
cart_lit.save(model, "model.json")
assert cart_lit.load("model.json").score(X, y) > 0.95
"""


def run(*command, folder):
    environment = os.environ | {"PYTHONPATH": ""}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_wheel_and_git_url_install(tmp_path):
    source, python = tmp_path / "source", tmp_path / "env/bin/python"
    shutil.copytree(
        ROOT / "cart_lit", source / "cart_lit", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in (
        "pyproject.toml",
        "setup.py",
        "settings.ini",
        "MANIFEST.in",
        "README.md",
        "LICENSE",
    ):
        shutil.copy(ROOT / name, source)
    for command in (
        "init -q",
        "add .",
        "-c user.name=test -c user.email=test@example.invalid commit -qm test",
    ):
        run("git", *command.split(), folder=source)

    uv = Path(sys.executable).with_name("uv")
    run(uv, "build", "-q", "--python", sys.executable, "-o", tmp_path, folder=source)
    run(uv, "venv", "-q", "--python", sys.executable, "env", folder=tmp_path)
    for requirement in (next(tmp_path.glob("*.whl")), f"git+{source.as_uri()}"):
        install = (
            uv,
            "pip",
            "install",
            "-q",
            "--python",
            python,
            "--reinstall-package",
            "cart_lit",
        )
        run(*install, "-c", ROOT / "requirements.lock", requirement, folder=tmp_path)
        run(python, "-c", PROGRAM, folder=tmp_path)
