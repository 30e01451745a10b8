"""`playhall dev` on a copy of the game in pile/, and the edits that the tests make to it."""

import re
import shutil
from pathlib import Path

from tests.support.server import Server

PILE = Path(__file__).parent / "pile"
TOKEN = "the-inspectors-own-token"


class Workshop(Server):
    def __init__(self, folder):
        self.game = shutil.copytree(PILE, folder / "pile", ignore=shutil.ignore_patterns("__pycache__"))
        super().__init__(folder, self.game, command="dev")

    @property
    def key(self):
        return re.search(r"/inspect#key=(\w+)", self.output)[1]

    def edit(self, name, old, new):
        text = (self.game / name).read_text()
        assert old in text
        (self.game / name).write_text(text.replace(old, new))


async def inspect(http, server, path, token=TOKEN, method="GET", **query):
    headers = {"Authorization": f"Bearer {token}"}
    async with http.request(
        method, f"{server.url}/v1/inspect{path}", params=query, headers=headers
    ) as response:
        assert response.status == 200, await response.text()
        return await response.json()
