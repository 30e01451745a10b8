"""A compiled module never hides a later edit. The extension files here are empty, and cannot be loaded."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES

import pytest

from playhall import _compiled

MODULES = ["kit.first", "kit.second"]


@pytest.fixture
def kit(tmp_path):
    folder = tmp_path / "kit"
    folder.mkdir()
    (folder / "__init__.py").write_text("from kit import _compiled")
    for name in ("first", "second"):
        (folder / f"{name}.py").write_text("")
        (folder / f"{name}{EXTENSION_SUFFIXES[0]}").write_text("")
    checksum = runpy.run_path(shutil.copy(_compiled.__file__, folder))["checksum"]
    (folder / "compiled.json").write_text(json.dumps([[MODULES, checksum(MODULES)]]))
    return folder


def runs_source(kit, uncompiled=""):
    script = "from importlib.util import find_spec; print(find_spec('kit.first').origin)"
    environment = os.environ | {"PLAYHALL_UNCOMPILED": uncompiled}
    found = subprocess.check_output(
        [sys.executable, "-c", script], cwd=kit.parent, env=environment, text=True
    )
    return found.strip().endswith(".py")


def test_a_current_build_is_used_unless_the_source_is_asked_for(kit):
    assert not runs_source(kit)
    assert runs_source(kit, uncompiled="1")


def test_an_edit_sends_its_whole_group_back_to_source(kit):
    (kit / "second.py").write_text("edited = True")
    assert runs_source(kit)


def test_so_does_a_module_that_was_not_built(kit):
    (kit / f"second{EXTENSION_SUFFIXES[0]}").unlink()
    assert runs_source(kit)
