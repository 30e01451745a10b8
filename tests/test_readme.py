import re
from pathlib import Path

from playhall import Start
from playhall.loading import load_game
from playhall.testing import Screen, TestRoom

ROOT = Path(__file__).parent.parent


def test_the_readmes_game_can_be_won(tmp_path):
    (source,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
    (tmp_path / "readme_guess.py").write_text(source)
    game = load_game(str(tmp_path / "readme_guess.py"))
    room = TestRoom(game, seed=1)
    player, *others = [room.join(name) for name in ("ann", "bob", "cy", "di", "ed", "flo")]
    for each in (player, *others):
        each.send(Start())
    assert len(room.members.seats) == 6
    screen = Screen(player)
    for number in range(1, 11):
        if room.members.phase == "playing":
            assert screen.lit == [str(left) for left in range(number, 11)]
            screen.press(str(number))
    assert "ann won" in Screen(others[0]).text
    assert room.members.winners == ("ann",)
    assert "secret" not in player.state
