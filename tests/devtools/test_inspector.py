from functools import partial

import pytest

from playhall.settings import BadSetting, Settings
from tests.devtools.editing import PILE, TOKEN, inspect
from tests.support.server import Server
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def inspected(tmp_path_factory):
    env = {"PLAYHALL_INSPECTOR_TOKEN": f"{TOKEN}\r\n"}
    with Server(
        tmp_path_factory.mktemp("inspected"), PILE, "--commands-per-second", "1000", env=env
    ) as running:
        yield running


async def test_serve_has_no_inspector_without_a_token(server, http):
    for path in ("/inspect", "/v1/inspect", "/v1/inspect/tictactoe/any/step", "/v1/dev", "/dev/tictactoe"):
        async with http.get(server.url + path, headers={"Authorization": "Bearer "}) as response:
            assert response.status == 404
    with pytest.raises(BadSetting, match="at least 16"):
        Settings(inspector_token="admin")


async def test_every_route_wants_the_token_in_a_header(inspected, http, room_name):
    ada = await Wire.join(http, inspected, "pile", room_name)
    room = f"/pile/{room_name}"
    for method, path in (
        ("GET", ""),
        ("GET", f"{room}/timeline"),
        ("GET", f"{room}/step"),
        ("POST", f"{room}/fork"),
    ):
        for wrong in ("", "Bearer ", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}é", f"Bearer {ada.token}"):
            address = f"{inspected.url}/v1/inspect{path}?key={TOKEN}"
            async with http.request(method, address, headers={"Authorization": wrong}) as response:
                assert response.status == 401
    assert TOKEN not in inspected.output


async def test_the_timeline_says_who_sent_and_heard_what(inspected, http, room_name):
    ask = partial(inspect, http, inspected)
    ada, bob = [await Wire.join(http, inspected, "pile", room_name, name=name) for name in ("Ada", "Bob")]
    await ada.command("Draw", {"card": "ace"})
    await bob.command("Add", {"amount": 0})
    await bob.command("Hide", {"word": "swordfish"})
    await ada.socket.send_json({"t": "command", "name": "Point", "args": {"at": 7}})
    for _ in range(70):
        await ada.command("Add", {"amount": 1})

    async def found(words):
        rows = (await ask(f"/pile/{room_name}/timeline", q=words))["rows"]
        return [(row["name"], row["sender"], *(each["told"] for each in row["actions"])) for row in rows]

    assert await found("ADA  drawn") == [("Draw", "Ada", ["Ada"])]
    assert await found("vault") == [("Hide", "Bob", [])]
    assert await found("refused") == [("Add", "Bob")]
    assert await found("pile") == [("Add", "Ada", None)] * 60
    earlier = await ask(f"/pile/{room_name}/timeline", seq=5)
    assert [(row["seq"], row["index"]) for row in earlier["rows"][-3:]] == [(4, 0), (4, 1), (5, 0)]
    assert (earlier["last"], earlier["earlier"], earlier["notes"]) == (75, False, {"4": 1})

    step = await ask(f"/pile/{room_name}/step", seq=5, **{"as": bob.you})
    assert step["row"]["actions"][0]["changes"] == [
        {"path": ["vault", "word"], "place": "vault.word", "was": '""', "now": '"swordfish"'}
    ]
    assert step["view"]["hand"] == {"cards": []} and "vault" not in step["view"]
    assert step["own"][ada.you] == {"hand": {"cards": ["ace"]}}
    assert step["server"]["pointer"] == {"at": 0}
    assert (await ask(f"/pile/{room_name}/step"))["server"]["pointer"] == {"at": 7}


async def test_a_name_of_two_words_finds_that_player_also_after_they_left(inspected, http, room_name):
    for number in (1, 2):
        wire = await Wire.join(http, inspected, "pile", room_name, name=f"Player {number}")
        await wire.command("Add", {"amount": 2})
    await wire.command("Leave")
    rows = (await inspect(http, inspected, f"/pile/{room_name}/timeline", q="player 2 added"))["rows"]
    assert [(row["name"], row["sender"]) for row in rows] == [("Add", "Player 2")]


async def test_a_forks_seat_token_is_good_in_that_fork_alone(inspected, http, room_name):
    ada = await Wire.join(http, inspected, "pile", room_name)
    await ada.command("Draw", {"card": "ace"})
    fork = await inspect(http, inspected, f"/pile/{room_name}/fork", method="POST")
    (token,) = [seat["token"] for seat in fork["seats"]]
    twin = await Wire.join(http, inspected, "pile", fork["room"], token=token)
    assert (twin.you, twin.state["hand"]) == (ada.you, {"cards": ["ace"]})

    for path in (f"/v1/rooms/pile/{room_name}", "/v1/rooms/pile/another"):
        wire = await Wire.open(http, inspected, path)
        await wire.socket.send_json({"t": "hello", "tab": "a", "token": token})
        assert (await wire.receive())["code"] == "bad_token"
    async with http.post(f"{inspected.url}/v1/rooms/pile", json={"token": token}) as response:
        assert response.status == 401


async def test_a_fork_goes_its_own_way_from_that_step_and_is_not_listed(inspected, http):
    async with http.post(f"{inspected.url}/v1/rooms/pile", json={"listed": True}) as response:
        made = await response.json()
    ada = await Wire.join(http, inspected, "pile", made["room"], token=made["token"])
    for command in (("Draw", {"card": "ace"}), ("Add", {"amount": 1}), ("Add", {"amount": 10})):
        await ada.command(*command)
    fork = await inspect(http, inspected, f"/pile/{made['room']}/fork", method="POST", seq=4)
    twin = await Wire.join(http, inspected, "pile", fork["room"], token=ada.token)
    await twin.command("Add", {"amount": 100})
    await ada.command("Add", {"amount": 1})
    assert (ada.state["pile"]["total"], twin.state["pile"]["total"]) == (12, 101)
    assert twin.state["hand"] == {"cards": ["ace"]}
    assert ada.state["members"]["listed"] and not twin.state["members"]["listed"]
