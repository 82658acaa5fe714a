"""Hand settings.ini to setuptools, and compile the engine if there is a C compiler."""

import ast
import os
from configparser import ConfigParser
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Each uses only those before it.
KERNEL_MODULES = [
    *("memory", "sorting", "table", "criteria", "quantiles", "sweeps", "categorical"),
    *(
        "splitter",
        "partition",
        "growing",
        "prediction",
        "shapley",
        "c50_splitting",
        "c50_growing",
    ),
]
IS_CHECKED = bool(os.environ.get("CART_LIT_CHECKED"))  # for `make test-memory`


def join_kernels() -> Path:
    """One source file from all the modules, so that the C compiler can inline across them."""
    inner, lines = {f"cart_lit.engine.{name}" for name in KERNEL_MODULES}, []
    for name in KERNEL_MODULES:
        for node in ast.parse(Path(f"cart_lit/engine/{name}.py").read_bytes()).body:
            if not (isinstance(node, ast.ImportFrom) and node.module in inner):
                lines.append(ast.unparse(node))
    path, source = (
        Path("build/checked" if IS_CHECKED else "build", "_compiled.py"),
        "\n".join(lines),
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text(encoding="utf-8") != source:
        path.write_text(source, encoding="utf-8")
    return path


class BuildEngine(build_ext):
    def build_extension(self, extension: Extension) -> None:
        if self.compiler.compiler_type != "msvc":
            # A fused multiply-add would round differently from NumPy.
            extension.extra_compile_args = ["-O1" if IS_CHECKED else "-O3", "-ffp-contract=off"]
            extension.extra_compile_args += ["-fsanitize=address"] if IS_CHECKED else ["-g0"]
            extension.extra_link_args = ["-fsanitize=address"] if IS_CHECKED else []
        super().build_extension(extension)


(engine,) = cythonize(
    Extension("cart_lit.engine._compiled", [str(join_kernels())]),
    compiler_directives={
        "language_level": 3,
        "infer_types": True,
        "cdivision": True,
        "cpow": True,
        "legacy_implicit_noexcept": True,  # a kernel says so if it can raise
        "auto_pickle": False,
        "boundscheck": IS_CHECKED,
    },
    quiet=True,
)
engine.optional = not os.environ.get("CART_LIT_REQUIRE_ENGINE")

parser = ConfigParser()
parser.read("settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]

setup(
    ext_modules=[engine],
    cmdclass={"build_ext": BuildEngine},
    license_expression=settings["license"],
    keywords=settings["keywords"].split(", "),
    install_requires=settings["requirements"].split(),
    extras_require={
        key.removesuffix("_requirements"): value.split()
        for key, value in settings.items()
        if key.endswith("_requirements")
    },
)
