"""The modules that Cython compiles. Each is plain Python, with its C types in a `.pxd` file beside it."""

import json
import os
import runpy
import sys
from pathlib import Path
from typing import NamedTuple

from Cython.Build import cythonize
from setuptools import Extension
from setuptools.command.build_ext import build_ext

SOURCE = Path(__file__).resolve().parent.parent / "src"
RUNTIME = runpy.run_path(str(SOURCE / "playhall" / "_compiled.py"))  # The package cannot be imported yet.

DIRECTIVES = {"language_level": 3, "annotation_typing": False}  # Annotations are for mypy.
UNCHECKED = {
    "auto_pickle": False,
    "boundscheck": False,
    "cdivision": True,
    "initializedcheck": False,
    "wraparound": False,
}


class Group(NamedTuple):
    modules: list[str]
    directives: dict[str, object]
    optimization: str


def _typed_modules(pattern: str) -> list[str]:
    return sorted(".".join(path.relative_to(SOURCE).with_suffix("").parts) for path in SOURCE.glob(pattern))


_SOLVER = _typed_modules("playhall/games/robots/solver/*.pxd")
GROUPS = [
    # The path of a command. It handles what clients send, so it keeps all of Python's checks.
    Group([name for name in _typed_modules("playhall/**/*.pxd") if name not in _SOLVER], DIRECTIVES, "-O1"),
    Group(_SOLVER, DIRECTIVES | UNCHECKED, "-O3"),
]
CHECKSUMS = [RUNTIME["checksum"](group.modules) for group in GROUPS]


def extensions() -> list[Extension]:
    modules = []
    for names, directives, optimization in GROUPS:
        flags = [] if sys.platform == "win32" else [optimization, "-g0"]
        sources = [
            Extension(name, [f"src/{name.replace('.', '/')}.py"], extra_compile_args=flags) for name in names
        ]
        modules += cythonize(
            sources,
            build_dir="build/cython",
            include_path=["src"],
            compiler_directives=directives,
            quiet=True,
        )
    for module in modules:
        # Without a C compiler the install goes on, and the source runs. `cythonize` drops this flag.
        module.optional = True
    return modules


class BuildAndRecord(build_ext):
    """Also writes down what each group was built from, for `playhall._compiled`."""

    def run(self) -> None:
        self.parallel = self.parallel or os.cpu_count()
        self._built: set[str] = set()
        super().run()
        record = [
            (group.modules, checksum if self._built.issuperset(group.modules) else None)
            for group, checksum in zip(GROUPS, CHECKSUMS, strict=True)
        ]
        package = (SOURCE if self.inplace else Path(self.build_lib)) / "playhall"
        package.mkdir(parents=True, exist_ok=True)
        (package / RUNTIME["RECORD_NAME"]).write_text(json.dumps(record))

    def build_extension(self, extension: Extension) -> None:
        super().build_extension(extension)
        self._built.add(extension.name)
