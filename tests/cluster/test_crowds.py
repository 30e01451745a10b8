"""Many large messages between two nodes, within what Redis buffers for a subscriber."""

import asyncio
from random import Random
from types import SimpleNamespace

import msgspec

from playhall.cluster import inbound
from playhall.cluster.envelopes import pack, unpack
from playhall.cluster.inbound import InboundTunnel
from playhall.cluster.outbound import Outbound
from playhall.cluster.tunnel import ENVELOPE_BYTES, WINDOW_BYTES
from tests.support import ledger
from tests.support.server import Server
from tests.support.services import Redis
from tests.support.wire import Wire


class Bus:
    node = 1

    def __init__(self):
        self._seals = []

    def post(self, node, seal):
        self._seals.append(seal)

    def flush(self):
        sent = []
        while self._seals:
            sent.append(pack(self._seals.pop(0)()))
        return sent


async def test_a_tunnel_sends_a_window_at_a_time_and_loses_nothing():
    down, up, heard = Bus(), Bus(), []
    relaying = Outbound(up, Random(0))
    near = relaying.tunnel_to(2)
    far = InboundTunnel(down, 1, near.number)
    welcomes = [b"%d" % client + b"x" * 100_000 for client in range(100)]
    for client, welcome in enumerate(welcomes):
        near.relays[client] = SimpleNamespace(hear=heard.extend)
        far.put(client, (welcome,))
    while envelopes := down.flush():
        assert sum(map(len, envelopes)) < WINDOW_BYTES + 2 * ENVELOPE_BYTES
        for envelope in envelopes:
            relaying.receive(unpack(envelope))
        for answer in map(unpack, up.flush()):
            assert far.accept(answer.seq, answer.heard, answer.size)
    assert heard == welcomes and far.waiting_bytes == 0


async def test_a_large_update_for_a_whole_room_travels_once():
    far, update = InboundTunnel(bus := Bus(), 1, 1), b"x" * 300_000
    for client in range(200):
        far.put(client, (update,))
    assert sum(map(len, bus.flush())) < 310_000


async def test_a_node_of_the_first_release_reads_these_envelopes_and_need_not_confirm_them():
    class OldDown(msgspec.Struct, tag=2, array_like=True):
        tunnel: int
        seq: int
        texts: list[bytes]
        items: list[tuple[int, list[int]]]
        ticks: list[int]

    far, old_up = InboundTunnel(bus := Bus(), 1, 7), unpack(pack([1, 1, 7, 1, []]))
    assert far.accept(old_up.seq, old_up.heard, old_up.size)
    for client in range(30):
        far.put(client, (b"%d" % client * 100_000,))
    assert sum(len(msgspec.msgpack.decode(each, type=OldDown).items) for each in bus.flush()) == 30


async def test_a_congested_tunnel_tells_further_clients_to_come_back(monkeypatch):
    monkeypatch.setattr(inbound, "WAITING_BYTES_MAX", 1000)
    far, lost = InboundTunnel(bus := Bus(), 1, 1), asyncio.Event()
    far.sessions[2] = SimpleNamespace(lost=lost.set)
    far.put(1, (b"x" * 2000,))
    far.put(2, (b"y" * 2000,))
    await lost.wait()
    assert b'"code":"too_slow"' in unpack(bus.flush()[0]).texts[1]


async def test_relayed_players_are_all_back_after_an_outage_of_redis(http, postgres, tmp_path):
    with Redis() as redis:
        flags = ledger.__file__, "--database", await postgres.new_database(), "--bus", redis.url
        with Server(tmp_path / "holder", *flags) as holder, Server(tmp_path / "relay", *flags) as relay:
            wires = []
            for room in range(10):
                first = await Wire.join(http, holder, "ledger", f"room{room}")
                for _ in range(5):
                    assert (await first.command("Write", {"line": "\N{GAME DIE}" * 1000}))["t"] == "ack"
                joining = (
                    Wire.join(http, relay, "ledger", f"room{room}", token=first.token) for _ in range(12)
                )
                wires += await asyncio.gather(*joining)
            assert sum(len(wire.received[0].encode()) for wire in wires) > 2_400_000
            # Its limit, scaled down as the crowd is.
            redis.arguments = lambda: [
                *Redis.arguments(redis),
                "--client-output-buffer-limit",
                "pubsub 1500k 0 0",
            ]
            redis.stop()
            await asyncio.sleep(1)
            await asyncio.to_thread(redis.start)
            answers = await asyncio.gather(*(wire.expect("welcome", "bye") for wire in wires))
            assert {answer["t"] for answer in answers} == {"welcome"}
            assert "output buffer limits" not in await asyncio.to_thread(
                (redis.folder / "output.log").read_text
            )
