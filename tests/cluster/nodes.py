"""Three real nodes on one database and one bus, and a round-robin balancer in front of them."""

import asyncio
import json
import sys
from itertools import count

import aiohttp

from playhall.client import Client
from playhall.client.link import WebSocketLink
from tests.support.server import Server
from tests.support.services import sql

PATIENCE_SECONDS = 60
INSPECTOR_TOKEN = "a-token-for-the-inspector"


async def until(check):
    """Wait for an async condition that nothing announces, and return its value."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (value := await check()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return value


class Cluster:
    def __init__(self, folder, database, redis):
        self.database = database
        self.redis = redis
        self.flags = ("--database", database, "--bus", redis.url)
        games = ("tests.support.ledger", "tictactoe", "robots", "--commands-per-second", "100000")
        env = {"PLAYHALL_INSPECTOR_TOKEN": INSPECTOR_TOKEN}
        self.nodes = [Server(folder / f"node{number}", *games, *self.flags, env=env) for number in range(3)]
        self.nodes[-1].python = sys.executable  # Nodes must agree although their hash seeds differ.

    async def start_missing(self):
        down = [node for node in self.nodes if node.process is None or node.process.poll() is not None]
        await asyncio.gather(*(asyncio.to_thread(node.start) for node in down))

    async def health(self, http):
        return [(await http.get(f"{node.url}/healthz")).status for node in self.nodes]

    def client(self, http: aiohttp.ClientSession, first, dialled=None):
        """Its first connection goes to that node, and each later one to the next."""
        turns = count(first)

        async def dial(path):
            node = self.nodes[next(turns) % len(self.nodes)]
            if dialled is not None:
                dialled.append(node)
            return await WebSocketLink.open(http, f"{node.url}/{path}")

        return Client(self.nodes[first].url, dial=dial)

    async def entries(self, room):
        query = "SELECT entry FROM log JOIN rooms ON id = room WHERE name = $1 ORDER BY seq"
        return [json.loads(entry) for (entry,) in await sql(self.database, query, room)]

    async def actions(self, room):
        return [action for entry in await self.entries(room) for action in entry["actions"]]

    async def has_logged(self, room, name):
        return any(action["name"] == name for action in await self.actions(room))

    async def host_of(self, room):
        rows = await sql(self.database, "SELECT node FROM leases WHERE name = $1", room)
        return rows[0][0] if rows else None
