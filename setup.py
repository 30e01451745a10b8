"""The build steps that pyproject.toml cannot declare."""

import sys
from pathlib import Path

from setuptools import setup

sys.path.insert(0, str(Path(__file__).parent / "packaging"))

from compiled import BuildAndRecord, extensions
from web_assets import BuildWithWebAssets

setup(ext_modules=extensions(), cmdclass={"build_ext": BuildAndRecord, "build_py": BuildWithWebAssets})
