"""The modules that Cython compiles. Each is plain Python, with its C types in a `.pxd` file beside it."""

import sys

from Cython.Build import cythonize
from setuptools import Extension

MODULES = [f"playhall.games.robots.solver.{name}" for name in ("batch", "bounds", "search")]

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # Annotations are for mypy.
    "auto_pickle": False,
    "boundscheck": False,
    "cdivision": True,
    "initializedcheck": False,
    "wraparound": False,
}


def extensions() -> list[Extension]:
    flags = [] if sys.platform == "win32" else ["-O3", "-g0"]
    sources = [
        Extension(name, [f"src/{name.replace('.', '/')}.py"], extra_compile_args=flags) for name in MODULES
    ]
    modules = cythonize(
        sources, build_dir="build/cython", include_path=["src"], compiler_directives=DIRECTIVES, quiet=True
    )
    for module in modules:
        # Without a C compiler the install goes on, and the source runs. `cythonize` drops this flag.
        module.optional = True
    return modules
