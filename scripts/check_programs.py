"""Name the system programs that the tests need and this machine lacks, and how to install them."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.support.programs import PROGRAMS, find_program

missing = [name for name in PROGRAMS if find_program(name) is None]
if missing:
    packages = " ".join(PROGRAMS[name].debian for name in missing)
    formulae = " ".join(PROGRAMS[name].homebrew for name in missing)
    sys.exit(
        f"The tests need {', '.join(missing)}. Install with one of:\n"
        f"  sudo apt-get install {packages}\n"
        f"  brew install {formulae}"
    )
