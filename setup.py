"""Hand settings.ini to setuptools, and compile the engine if there is a C compiler."""

import ast
import os
import re
from configparser import ConfigParser
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Each uses only those before it.
KERNEL_MODULES = """
    memory sorting table criteria quantiles sweeps categorical splitter partition growing
    prediction shapley c50_splitting c50_growing
""".split()  # noqa: SIM905
IS_CHECKED = bool(os.environ.get("CART_LIT_CHECKED"))  # for `make test-memory`


def imports_kernel(node: ast.stmt) -> bool:
    if not isinstance(node, ast.ImportFrom) or node.level > 1:
        return False
    return (node.module or "").removeprefix("cart_lit.engine.") in KERNEL_MODULES


def join_kernels() -> Path:
    """One source file from all the modules, so that the C compiler can inline across them."""
    paths = [Path(f"cart_lit/engine/{name}.py") for name in KERNEL_MODULES]
    nodes = [node for path in paths for node in ast.parse(path.read_bytes()).body]
    source = "\n".join(ast.unparse(node) for node in nodes if not imports_kernel(node))
    # A kernel never raises, so its callers need not take the GIL to look for an exception.
    source = re.sub(r"(?m)^( *)@nogil$", r"\g<0>\n\1@exceptval(check=False)", source)
    path = Path("build/checked" if IS_CHECKED else "build", "_compiled.py")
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
