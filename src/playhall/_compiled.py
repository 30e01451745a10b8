"""Runs compiled modules only while they match their source, so that an edit in a checkout is never hidden.

The build lists groups of modules in compiled.json. Those of a group call each other's C functions, so
they are used all together or not at all. PLAYHALL_UNCOMPILED=1 runs the source of all, for a debugger.
"""

import json
import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from zlib import crc32

RECORD_NAME = "compiled.json"
_PACKAGE = Path(__file__).parent


def _file_of(module: str, suffix: str) -> Path:
    return _PACKAGE.parent / (module.replace(".", "/") + suffix)


def checksum(modules: list[str]) -> int:
    return crc32(b"".join(_file_of(module, ".py").read_bytes() for module in modules))


def _is_current(modules: list[str], built_from: int | None) -> bool:
    try:
        matches = checksum(modules) == built_from
    except FileNotFoundError:
        return False
    return matches and all(_file_of(module, EXTENSION_SUFFIXES[0]).exists() for module in modules)


class _SourceFinder:
    def __init__(self, modules: set[str]) -> None:
        self._modules = modules

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return spec_from_file_location(name, _file_of(name, ".py")) if name in self._modules else None


def _pass_over_stale_modules() -> None:
    record, forced = _PACKAGE / RECORD_NAME, os.environ.get("PLAYHALL_UNCOMPILED") == "1"
    groups = json.loads(record.read_bytes()) if record.exists() else []
    stale = [modules for modules, built_from in groups if forced or not _is_current(modules, built_from)]
    if stale:
        sys.meta_path.insert(0, _SourceFinder({module for modules in stale for module in modules}))


_pass_over_stale_modules()
