"""Prints each requirement of pyproject.toml at the lowest version that it allows."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
for requirements in (project["dependencies"], *project["optional-dependencies"].values()):
    for requirement in requirements:
        if ">=" not in requirement:
            raise SystemExit(f"Give {requirement} a lowest version in pyproject.toml.")
        print(requirement.replace(">=", "==", 1))
