import json

from tests.support.command import playhall

done = playhall("arena", "tictactoe", "mine.py:centre", "random", "--games", "2", "--workers", "1", "--json")
assert done.returncode == 0, done.stderr
assert json.loads(done.stdout)["games"] == 2
