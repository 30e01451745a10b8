"""What is refused at import, judged by the MicroPython that browsers load."""

import json
import subprocess
from pathlib import Path

import pytest

from playhall import DeclarationError
from playhall.core.declare import portable

REFUSED = [
    "import random",
    "from typing import Any",
    "from __future__ import annotations",
    "import math as m\nm.hypot(1, 2)",
    "from math import dist",
    "match 1:\n    case 1: pass",
    "a = [*(1, 2)]",
    "a = {**{}}",
    "def f(a, /): pass",
    "zip([], [], strict=True)",
    "(1.0).is_integer()",
    "format(1)",
    "(1, 2)[::-1]",
]
ACCEPTED = [
    "from math import sqrt\ndef f(a: Body, *, b: format = 1) -> None:\n    return sqrt(a)\nf(4)",
    "a, *b = 1, 2\nc = [x for x in b if (y := x)]\nmax(c, default=0)",
    "def format(input): return input\nformat(1)",
]


def run_in_micropython(programs):
    """For each, whether it ran."""
    script = """
        import { loadMicroPython } from "@micropython/micropython-webassembly-pyscript";
        const python = await loadMicroPython({ stdout() {} });
        const runs = (source) => { try { python.runPython(source); return true; } catch { return false; } };
        console.log(JSON.stringify(JSON.parse(process.env.PROGRAMS).map(runs)));
    """
    command = ["env", f"PROGRAMS={json.dumps(programs)}", "node", "--input-type=module", "-e", script]
    root = Path(__file__).parents[2]
    return json.loads(subprocess.run(command, cwd=root, capture_output=True, check=True).stdout)


def test_the_refusals_and_the_tables_agree_with_micropython():
    tables = [
        f"import math\nassert sorted(n for n in dir(math) if n[0] != '_') == {sorted(portable.MATH)}",
        ", ".join(portable.BUILTINS),
        f"assert not [n for n in {list(portable.MISSING_METHODS)} for t in (1, 1.0, '') if hasattr(t, n)]",
    ]
    unrunnable = REFUSED[1:]  # It has a `random`, but that would not draw what the server does.
    expected = [True] * 3 + [False] * len(unrunnable) + [True] * len(ACCEPTED)
    assert run_in_micropython([*tables, *unrunnable, *ACCEPTED]) == expected
    assert [source for source in REFUSED if not any(portable.objections(source))] == []
    assert [source for source in ACCEPTED if any(portable.objections(source))] == []


def test_a_refusal_gives_the_line_and_the_remedy(tmp_path, monkeypatch):
    (tmp_path / "slanting.py").write_text("import math\n\ndef step(a, b, dt):\n    a.x = math.hypot(1, 2)\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(DeclarationError, match=r"slanting.py, line 4: .*math.sqrt.*\n +a.x = math.hypot"):
        portable.portable_source(__import__("slanting").step)
