import re
import runpy
from pathlib import Path

from playhall.testing import Checks
from playhall.testing.checker.budget import check

PAGE = Path(__file__).parents[2] / "docs/authors/teams.md"


def test_the_game_on_the_teams_page_ends_and_keeps_both_secrets(tmp_path):
    blocks = re.findall(r"^```python.*?\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.M | re.S)
    (tmp_path / "raid.py").write_text("\n\n".join(blocks))
    report = check(
        runpy.run_path(str(tmp_path / "raid.py"), {"Checks": Checks})["checks"], games=12, moves=60
    )
    assert (report.problems, report.notes()) == ([], []), report
    assert report.finished
