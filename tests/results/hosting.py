"""Real servers as players and the host use them. Play goes to the first, and questions to the last."""

import asyncio

from playhall.client import Client
from playhall.games.tictactoe.rules import Place, board
from tests.support.command import playhall


class Hosting:
    def __init__(self, servers, flags, http):
        self.servers, self.flags, self._http = servers, flags, http

    def client(self, name, node=0):
        return Client(self.servers[node % len(self.servers)].url, name=name)

    async def ask(self, path, client=None, method="GET", status=200):
        headers = {"Authorization": f"Bearer {client.token}"} if client else {}
        async with self._http.request(method, self.servers[-1].url + path, headers=headers) as response:
            assert response.status == status, await response.text()
            return await response.json()

    async def run(self, *arguments, status=0):
        where = self.flags or ("--data", self.servers[0].data)
        if self.flags and arguments[1] not in ("erase", "strike", "delete"):
            where = where[:2]
        done = await asyncio.to_thread(playhall, *arguments, *where)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    async def restart(self):
        for server in self.servers:
            await asyncio.to_thread(server.stop)
        await asyncio.gather(*(asyncio.to_thread(server.start) for server in self.servers))


async def matched(game, *clients):
    names = await asyncio.gather(*(client.queue(game) for client in clients))
    tabs = [await client.join(game, name) for client, name in zip(clients, names, strict=True)]
    for tab in tabs:
        await tab.until(lambda tab=tab: tab.state["members"]["phase"] == "playing")
    return names[0], tabs


async def win_tictactoe(winner, loser):
    """With the top row, whoever begins."""
    await winner.until(lambda: winner[board].turn)
    cells = {winner: [0, 1, 2], loser: [3, 4, 8]}
    mover = winner if winner[board].turn == winner.you else loser
    while cells[winner]:
        await mover.send(Place(cells[mover].pop(0)))
        mover = loser if mover is winner else winner
