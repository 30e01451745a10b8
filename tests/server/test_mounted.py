"""Inside a site, on two ASGI servers, Playhall keeps the promises that it makes on a port of its own."""

import asyncio
import gc
import inspect
import json
import logging
import signal
import socket
from types import SimpleNamespace

import aiohttp
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from playhall import Game, Refused
from playhall.asgi import Account, Playhall
from playhall.server.process.listening import listening
from playhall.storage.interface import StorageError
from tests.server.test_limits import answers_to, outcome, write
from tests.support import ledger, unruly
from tests.support.command import playhall
from tests.support.server import Server
from tests.support.sites import Site
from tests.support.wire import Wire

APP = "tests.server.mounted_site:app"
LIMITS = {"proxy": "127.0.0.1", "connections_per_address_max": 1, "outbox_bytes_max": 100_000}


@pytest.fixture(scope="module", params=["uvicorn", "hypercorn"])
def site(request, tmp_path_factory):
    settings = json.dumps(LIMITS | {"commands_per_second": 100_000})
    with Site(tmp_path_factory.mktemp("site"), APP, request.param, SETTINGS=settings) as running:
        yield running
        assert "Traceback" not in running.output


async def join_as(http, site, room, token=None, game="ledger", **headers):
    wire = await Wire.open(http, site, f"/v1/rooms/{game}/{room}", headers=headers)
    await wire.hello(token=token, name="Typed")
    await wire.expect("welcome")
    return wire


async def test_pages_and_errors_lie_under_the_mount(http, site):
    assert '<base href="/games/">' in await (await http.get(f"{site.url}/play/tictactoe/den.")).text()
    assert (await (await http.get(f"{site.url}/v1/nothing")).json())["code"] == "not_found"
    with pytest.raises(aiohttp.WSServerHandshakeError, match="404"):
        await http.ws_connect(f"{site.url}/v1/nothing")


async def test_the_sites_user_plays_as_an_account_and_gets_no_token_for_it(http, site, room_name):
    guest = await join_as(http, site, room_name)
    ada = await join_as(http, site, room_name, Cookie="user=Ada", Origin=site.origin)
    member = ada.state["members"]["people"][ada.you]
    assert (ada.you, member["name"], member["account"]) == (Account("ada", "").player, "Ada", True)
    assert "eyJ" not in "".join(ada.received)
    again = await join_as(http, site, room_name, guest.token, Cookie="user=Ada")
    assert (again.you, again.token) == (ada.you, guest.token)
    made = await (await http.post(f"{site.url}/v1/rooms/ledger", headers={"Cookie": "user=Ada"})).json()
    assert made["token"] == ada.token
    assert (await join_as(http, site, made["room"])).state["members"]["seats"][0] == ada.you
    _, signed_out = await Wire.knock(http, site, f"/v1/rooms/ledger/{room_name}", token=ada.token)
    assert signed_out["code"] == "bad_token"


@pytest.mark.parametrize("origin", ["http://127.0.0.1:1", "null"])
async def test_a_cookie_does_not_count_from_another_sites_page(http, site, room_name, origin):
    wire = await join_as(http, site, room_name, Cookie="user=Ada", Origin=origin)
    assert wire.state["members"]["people"][wire.you]["name"] == "Typed"


async def test_messages_and_connections_are_limited(http, site, room_name):
    wire = await Wire.join(http, site, "ledger", room_name)
    assert await answers_to(wire, [write(1).ljust(16384)]) == ["ack"]
    await wire.socket.send_str(write(2).ljust(16385))
    assert (await wire.receive(), wire.socket.close_code) == (None, 1009)

    path = f"/v1/rooms/ledger/{room_name}"
    first, _ = await Wire.knock(http, site, path, address="192.0.2.1")
    assert await outcome(http, site, path, "192.0.2.1") == "too_many_connections"
    await first.socket.send_bytes(b"{}")
    assert (await first.expect("bye"))["code"] == "bad_message"


async def test_a_client_that_never_reads_is_closed(http, site, room_name):
    def with_small_buffer(address):
        made = socket.socket(*address[:3])
        made.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        return made

    player = await Wire.join(http, site, "ledger", room_name)
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(socket_factory=with_small_buffer)
    ) as slow:
        deaf = await Wire.join(slow, site, "ledger", room_name)
        await player.until(lambda state: deaf.you in state["members"]["people"])
        for first in range(1, 50_000, 50):
            batch = [write(number, f"{number:1000}") for number in range(first, first + 50)]
            assert await answers_to(player, batch) == ["ack"] * 50
            if not player.state["members"]["people"][deaf.you]["online"]:
                break
        await player.until(lambda state: not state["members"]["people"][deaf.you]["online"])


async def test_a_bot_of_an_imported_game_moves_and_the_host_can_list_rooms(http, site):
    made = await (await http.post(f"{site.url}/v1/rooms/tictactoe", json={"bot": "easy"})).json()
    wire = await Wire.join(http, site, "tictactoe", made["room"], token=made["token"])
    await wire.command("Place", {"cell": 4})
    await wire.until(lambda state: sum(mark is not None for mark in state["board"]["cells"]) >= 2)
    assert made["room"] in (await asyncio.to_thread(playhall, "rooms", "list", "--data", site.data)).stdout


SCRIPT = """
import sys, uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
from playhall.asgi import Playhall
{game}
games = Playhall(game)
if __name__ == "__main__":
    uvicorn.run(Starlette(routes=[Mount("/games", games)], lifespan=games.lifespan), port=int(sys.argv[1]))
"""


async def test_jobs_run_for_a_game_in_the_script_that_starts_the_site(http, tmp_path):
    script = tmp_path / "club.py"
    script.write_text(SCRIPT.format(game=inspect.getsource(unruly)), encoding="utf-8")
    with Site(tmp_path, script, server=None) as site:
        wire = await Wire.join(http, site, "unruly", "den")
        await wire.command("Do", {"where": "job"})
        await wire.until(lambda state: state["plan"]["answer"])
        assert wire.state["plan"]["answer"].startswith("worker ")


async def test_what_was_acknowledged_survives_a_kill(http, site, room_name):
    wire = await Wire.join(http, site, "ledger", room_name)
    assert await answers_to(wire, [write(1, "remember me")]) == ["ack"]
    site.kill()
    site.start()
    assert "remember me" in (await Wire.join(http, site, "ledger", room_name, token=wire.token)).received[0]


async def test_floods_and_silent_sockets_are_closed(http, tmp_path):
    with Site(tmp_path, APP, SETTINGS='{"heartbeat_seconds": 0.3}') as site:
        flooder = await Wire.join(http, site, "ledger", "den")
        for _ in range(1000):
            await flooder.socket.send_str('{"t":"ping"}')
        assert (await flooder.expect("bye"))["code"] == "too_fast"
        assert (await (await Wire.join(http, site, "ledger", "den")).expect("bye"))["code"] == "no_heartbeat"


@pytest.mark.parametrize("mounted", [True, False])
async def test_what_piles_up_while_the_server_is_held_up_is_no_flood(http, tmp_path, mounted):
    rate, seconds = 100, 4.6  # More than a flood's first 400 frames, at the rate that is allowed.
    with (
        Site(tmp_path, APP, SETTINGS=json.dumps({"commands_per_second": rate}))
        if mounted
        else Server(tmp_path, ledger.__file__, f"--commands-per-second={rate}")
    ) as server:
        wire, count = await Wire.join(http, server, "ledger", "den"), int(rate * seconds)
        server.process.send_signal(signal.SIGSTOP)
        try:
            for _ in range(count):
                await wire.socket.send_str('{"t":"ping"}')
            await asyncio.sleep(seconds)
        finally:
            server.process.send_signal(signal.SIGCONT)
        assert {(await wire.expect("pong", "refused", "bye"))["t"] for _ in range(count)} == {"pong"}


async def test_a_site_makes_a_room_for_named_players_also_from_a_thread(tmp_path):
    games, players = Playhall("tictactoe", data=tmp_path), [Account(1, "Ada"), Account(2, "Bo")]
    async with games.lifespan():
        assert await games.create_room("tictactoe", players[:1], bots=["easy"])
        assert await asyncio.to_thread(asyncio.run, games.create_room("tictactoe", players))
        for wrong, cause in (
            ({"players": [*players, Account(3, "Cy")]}, "only 2 seats"),
            ({"players": [players[0], Account("1", "Ada")]}, "two seats"),
            ({"settings": {"speed": 1}}, "no setting named"),
        ):
            with pytest.raises(Refused, match=cause):
                await games.create_room("tictactoe", **wrong)


async def test_a_room_waits_for_its_named_players_past_the_grace_period(http, tmp_path):
    accounts = {name: Account(name, name) for name in ("Ada", "Bo", "Cy")}
    ledger = Game("ledger", seats=(2, 3), grace_seconds=0.1)
    games = Playhall(ledger, data=tmp_path, user=lambda request: accounts.get(request.cookies.get("user")))
    async with games.lifespan(), listening(Starlette(routes=[Mount("/", games)]), "127.0.0.1", 0) as port:
        site, room = (
            SimpleNamespace(url=f"http://127.0.0.1:{port}"),
            await games.create_room(ledger, accounts.values()),
        )
        stranger = await join_as(http, site, room)
        await stranger.until(lambda state: len(state["members"].get("held", ())) == 3)
        players = [await join_as(http, site, room, Cookie=f"user={name}") for name in ("Cy", "Bo", "Ada")]
        assert [each.state["members"]["phase"] for each in players] == ["waiting", "waiting", "playing"]
        members = players[-1].state["members"]
        assert members["seats"] == [account.player for account in accounts.values()]
        assert not any(member["owner"] for member in members["people"].values())
        await asyncio.gather(*(wire.close() for wire in (stranger, *players)))


async def test_a_site_reads_the_result_of_the_room_that_it_made(http, tmp_path):
    ada, bo = Account(1, "Ada"), Account(2, "Bo")
    games = Playhall(
        "tictactoe", data=tmp_path, user=lambda request: {"a": ada, "b": bo}[request.cookies["user"]]
    )
    async with games.lifespan(), listening(Starlette(routes=[Mount("/", games)]), "127.0.0.1", 0) as port:
        site, room = (
            SimpleNamespace(url=f"http://127.0.0.1:{port}"),
            await games.create_room("tictactoe", [ada, bo]),
        )
        wires = [await join_as(http, site, room, game="tictactoe", Cookie=f"user={user}") for user in "ab"]
        assert await games.results("tictactoe") == []
        for turn, cell in enumerate([0, 3, 1, 4, 2]):
            assert (await wires[turn % 2].command("Place", {"cell": cell}))["t"] == "ack"
        (result,) = await games.results("tictactoe", room=room)
        assert (result.players[ada.player].won, result.players[bo.player].won) == (True, False)
        assert await games.results("tictactoe", player=bo) == [result]
        for other in ({"player": Account(3, "Cy")}, {"room": "other"}, {"after": result.id}):
            assert await games.results("tictactoe", **other) == []
        own = await (await http.get(f"{site.url}/v1/me/rooms", headers={"Cookie": "user=b"})).json()
        assert [each["room"] for each in own["finished"]] == [room] and own["account"]
        await asyncio.gather(*(wire.close() for wire in wires))


async def test_signals_logging_and_the_collector_stay_as_the_site_set_them(tmp_path):
    def state():
        loggers = map(logging.getLogger, ("", "uvicorn.error", "uvicorn.access", "playhall"))
        return (
            [signal.getsignal(number) for number in signal.valid_signals()],
            [(each.level, each.handlers[:], each.propagate) for each in loggers],
            (gc.get_threshold(), gc.isenabled()),
        )

    before, frozen, games = state(), gc.get_freeze_count(), Playhall("tictactoe", data=tmp_path)
    async with games.lifespan():
        await games.create_room("tictactoe")
        assert state() == before and gc.get_freeze_count() <= frozen


async def test_a_forgotten_lifespan_is_named(http, tmp_path, caplog):
    games = Playhall("tictactoe", data=tmp_path)
    async with listening(Starlette(routes=[Mount("/games", games)]), "127.0.0.1", 0) as port:
        answer = await http.get(f"http://127.0.0.1:{port}/games/")
        assert answer.status == 500 and "lifespan=games.lifespan" in await answer.text()
    assert "lifespan=games.lifespan" in caplog.text
    with pytest.raises(RuntimeError, match="lifespan"):
        await games.create_room("tictactoe")


async def test_a_second_worker_on_one_folder_is_told_the_remedy(tmp_path):
    async with Playhall("tictactoe", data=tmp_path).lifespan():
        with pytest.raises(StorageError, match="with one worker"):
            async with Playhall("tictactoe", data=tmp_path).lifespan():
                pass


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"sitename": "x"}, "Did you mean `site_name`"),
        ({"port": 80}, "site's own server"),
        ({"durability": "strong"}, "`durability` is not valid"),
        ({"data": None}, "`data` is not valid"),
        ({"members_max": 0}, "from 1 up"),
        ({"guests": False}, "nobody could play"),
        ({"set": ["tictactoe.speed=1"]}, "no setting named"),
        ({"database": "postgresql://db/name"}, "both"),
    ],
)
def test_a_wrong_setting_is_named_at_once(settings, cause):
    with pytest.raises(ValueError, match=cause):
        Playhall("tictactoe", **settings)
