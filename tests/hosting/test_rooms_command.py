"""`playhall rooms`, on a live server and on a stopped one."""

import asyncio
import json
import stat

import pytest
from typer.testing import CliRunner

from playhall.cli.rooms import rooms as rooms_command
from tests.support import ledger
from tests.support.server import Server
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("live"), ledger.__file__, "--proxy=127.0.0.1") as server:
        yield server


async def rooms(server, *arguments, status=0):
    """The command, without the cost of a new interpreter."""
    arguments = [*arguments, "--data", str(server.data)]
    result = await asyncio.to_thread(CliRunner().invoke, rooms_command, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


async def answer(http, server, room, **hello):
    _, message = await Wire.knock(http, server, f"/v1/rooms/ledger/{room}", **hello)
    return message.get("code", message["t"])


async def test_rooms_and_their_members_are_listed(http, live, room_name):
    ada, _ = await Wire.knock(http, live, f"/v1/rooms/ledger/{room_name}", name="Ada", address="192.0.2.1")
    assert ["ledger", room_name, "playing", "1"] in [
        line.split()[:4] for line in live.run("rooms", "list").splitlines()
    ]
    assert await rooms(live, "list", "other") == "No rooms of a game named 'other'.\n"
    assert json.loads(await rooms(live, "show", "Ledger", room_name.upper(), "--json")) == [
        {"player": ada.you, "name": "Ada", "role": "seated", "online": True, "addresses": ["192.0.2.1"]}
    ]


async def test_a_kicked_player_stays_out_of_that_room_alone(http, live, room_name):
    pest = await Wire.join(http, live, "ledger", room_name, name="The Pest")
    assert pest.you in await rooms(live, "kick", "ledger", room_name, " the pest")
    assert (await pest.expect("bye"))["code"] == "kicked"
    assert await answer(http, live, room_name, token=pest.token) == "kicked"
    assert await answer(http, live, f"{room_name}-2", token=pest.token) == "welcome"


async def test_deleting_a_live_room_turns_its_players_out_and_frees_its_name(http, live, room_name):
    wire = await Wire.join(http, live, "ledger", room_name)
    await wire.command("Write", {"line": "soon gone"})
    await rooms(live, "delete", "ledger", room_name)
    farewell = await wire.expect("bye")
    assert (farewell["code"], farewell["retry"]) == ("room_deleted", False)
    assert room_name not in await rooms(live, "list")
    assert (await Wire.join(http, live, "ledger", room_name)).state["book"]["count"] == 0


async def test_bans_take_effect_at_once_and_outlast_a_crash(http, start_server):
    server = start_server(ledger.__file__, "--proxy=127.0.0.1")
    friend = await Wire.join(http, server, "ledger", "den")
    pest, _ = await Wire.knock(http, server, "/v1/rooms/ledger/den", name="Pest", address="2001:db8::7")
    await friend.until(lambda state: pest.you in state["members"]["people"])
    assert await rooms(server, "ban", "pest", "--address") == f"Banned {pest.you} and 2001:db8::/64\n"
    assert (await pest.expect("bye"))["code"] == "banned"
    await friend.until(lambda state: state["members"]["seats"] == [friend.you])

    server.kill()
    await rooms(server, "ban", "192.0.2.9", "--days", "1")
    server.start()
    assert await answer(http, server, "attic", token=pest.token) == "banned"
    assert await answer(http, server, "attic", address="2001:db8::8") == "banned"
    assert await answer(http, server, "attic", address="192.0.2.9") == "banned"
    async with http.post(f"{server.url}/v1/rooms/ledger", json={"token": pest.token}) as response:
        assert response.status == 403
    assert (await rooms(server, "bans")).count("for good") == 2
    await rooms(server, "unban", pest.you.upper())
    assert await answer(http, server, "den", token=pest.token) == "welcome"


async def test_a_stopped_servers_rooms_are_listed_and_deleted(http, start_server):
    server = start_server(ledger.__file__)
    for room in ("den", "attic"):
        await (await Wire.join(http, server, "ledger", room)).command("Write", {"line": room})
    server.kill()
    await rooms(server, "delete", "ledger", "den")
    assert [row["room"] for row in json.loads(await rooms(server, "list", "--json"))] == ["attic"]
    assert "needs a running server" in await rooms(server, "kick", "ledger", "attic", "x", status=1)
    server.start()
    assert (await Wire.join(http, server, "ledger", "attic")).state["book"]["count"] == 1
    assert (await Wire.join(http, server, "ledger", "den")).state["book"]["count"] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("delete ledger nowhere", "no room ledger/nowhere"),
        ("delete ledger \x1b[2J", "no room ledger/\\x1b[2j"),
        ("show ledger nowhere", "no such room"),
        ("show chess den", "has these games: ledger"),
        ("ban Nobody", "no address, player's id, or name"),
        ("ban Margarethe", "no address, player's id, or name"),
        ("ban ::1", "this machine"),
        ("ban 192.0.2.1 --days 0", "above 0"),
        ("unban 192.0.2.77", "not banned"),
    ],
)
async def test_a_mistake_gets_one_line_that_names_it(live, arguments, cause):
    (line,) = (await rooms(live, *arguments.split(), status=1)).splitlines()
    assert cause in line


async def test_a_mistyped_data_folder_is_not_created(tmp_path):
    assert "--data" in await rooms(Server(tmp_path), "list", status=1)
    assert not list(tmp_path.iterdir())


async def test_admin_routes_need_the_secret_and_are_not_on_the_public_port(http, live):
    path = live.data / "admin.json"
    admin = json.loads(path.read_text())
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    private = f"http://127.0.0.1:{admin['port']}"
    attempts = [(private, admin["secret"]), (private, "guess"), (private, ""), (live.url, admin["secret"])]
    statuses = []
    for url, secret in attempts:
        async with http.post(f"{url}/rooms", json=[], headers={"Authorization": f"Bearer {secret}"}) as reply:
            statuses.append(reply.status)
    assert statuses == [200, 401, 401, 404]
