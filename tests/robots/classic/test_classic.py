import json
from random import Random

import aiohttp
import pytest

from playhall.games.robots.board import COLORS
from playhall.games.robots.codes import write_code
from playhall.games.robots.puzzle import Move, play
from playhall.games.robots.solver import DIRECTIONS
from tests.robots.classic.client import Classic
from tests.robots.classic.garbage import garbage
from tests.robots.playing import CODE, PUZZLE, STRAIGHT, roundabout, shortest, written
from tests.support.wire import Wire

BEST = shortest(PUZZLE)
both_dialects = pytest.mark.parametrize("dialect", "AB")


class Den:
    """A room on the known puzzle, whose owner, Ada, uses the ordinary protocol."""

    def __init__(self, http, server):
        self.http, self.server = http, server

    async def open(self, code=CODE):
        wish = {"name": "Ada", "settings": {"puzzle": code}}
        made = await (await self.http.post(f"{self.server.url}/v1/rooms/robots", json=wish)).json()
        self.room, self.token = made["room"], made["token"]
        return await self.connect()

    async def connect(self):
        self.ada = await Wire.join(self.http, self.server, "robots", self.room, token=self.token)
        await self.ada.until(lambda state: state["round"]["open"])
        return self

    async def join(self, dialect, http=None, **options):
        return await Classic.join(http or self.http, self.server, self.room, dialect, **options)

    async def say(self, text):
        assert (await self.ada.command("Say", {"text": text}))["t"] == "ack"

    def spoken(self):
        return [line["text"] for line in self.ada.state["chat_log"]["lines"] if line["player"]]


@pytest.fixture
async def den(http, server):
    return await Den(http, server).open()


@pytest.fixture
async def elsewhere():
    """Connections that a proxy forwards from another address."""
    async with aiohttp.ClientSession(headers={"X-Forwarded-For": "192.0.2.7"}) as session:
        yield session


@both_dialects
async def test_a_newcomer_gets_the_table_once_however_often_it_greets(den, dialect):
    await den.say("before you came")
    bo = await den.join(dialect, copies=3)
    assert bo.users.keys() == {"Ada", bo.name}
    assert (bo.users["Ada"]["is_admin"], bo.user["is_admin"]) == (True, False)
    assert bo.squares == PUZZLE.robots
    goals = bo.latest["update_goals"]
    (active,) = (goal for goal in goals if goal["active"])
    assert len({goal["symbol"] for goal in goals}) == 16
    assert active["symbol"].lower() == PUZZLE.target.color + PUZZLE.target.shape
    assert 16 * active["pos"]["y"] + active["pos"]["x"] == PUZZLE.target.square
    assert bo.latest["switch_to_timer"]["countdown"] == 60
    assert ("Ada", "before you came") in bo.chat
    await bo.hear(f"Ada (UID {den.ada.you[:4]})")
    assert [bo.actions.count(once) for once in ("connect_to_server", "clear_moves_queue")] == [1, 1]
    await bo.socket.close()
    await den.ada.until(lambda state: state["chat_log"]["lines"][-1]["text"] == f"{bo.name} left.")


@both_dialects
async def test_moves_are_played_for_one_player_with_the_directions_now_open(den, dialect):
    bo, cy = await den.join(dialect), await den.join(dialect)
    shown = cy.actions.count("update_robots")
    for length in (1, 2, 1, 0):
        await bo.send_moves(BEST[:length])
        robots = await bo.expect("update_robots")
        assert bo.squares == play(PUZZLE, BEST[:length]).robots
        for color, robot in zip(COLORS, robots, strict=True):
            moved = (
                way
                for way in DIRECTIONS
                if play(PUZZLE, (*BEST[:length], Move(color, way))).robots != bo.squares
            )
            assert (robot["color"], robot["moves"]) == (color, list(moved))
    await cy.settle()
    assert cy.actions.count("update_robots") == shown


@both_dialects
async def test_a_round_is_won_despite_blocked_moves_repeats_and_an_empty_list(den, dialect):
    bo = await den.join(dialect)
    await den.say("/set countdown_time 2")
    await bo.until(lambda: bo.latest["switch_to_timer"]["countdown"] == 2)
    stuttered = [move for move in BEST for _ in range(2)]
    for queue in (stuttered, stuttered, ()):
        await bo.send_moves(queue)
    assert (await bo.expect("switch_to_countdown"))["countdown"] in (1, 2)
    await den.ada.until(lambda state: state["round"]["standings"])
    assert [standing["moves"] for standing in den.ada.state["round"]["standings"]] == [len(BEST)]

    await bo.expect("clear_moves_queue")
    assert bo.actions[-5:-1] == ["update_board", "update_robots", "update_goals", "switch_to_timer"]
    assert bo.user["score"] == bo.users[bo.name]["score"] == 1
    assert bo.squares == play(PUZZLE, BEST).robots
    assert sum("leads with" in text for _, text in bo.chat) == 1
    await bo.hear(f"The best solution: {BEST[0].color} {BEST[0].direction}, ")
    await bo.settle()
    assert bo.actions.count("clear_moves_queue") == 2


async def test_clocks_are_set_again_for_a_latecomer_a_ping_and_a_refused_new_game(den):
    moves = [{"color": move.color, "direction": move.direction} for move in BEST]
    await den.ada.command("Submit", {"round": 1, "moves": moves})
    bo = await den.join("A")
    assert bo.actions.count("switch_to_countdown") == 2 and "switch_to_timer" not in bo.actions
    await bo.send("new_game")
    assert 30 < (await bo.expect("switch_to_countdown"))["countdown"] <= 60
    await bo.hear("Only an owner")
    await bo.send_moves(roundabout(PUZZLE, 1))
    await bo.hear("You solved it in 4 moves, but Ada leads.")


@both_dialects
async def test_the_first_in_a_room_owns_it_and_its_new_button_works(http, server, room_name, dialect):
    bo = await Classic.join(http, server, room_name.upper(), dialect, copies=2)
    ada = await Wire.join(http, server, "robots", room_name)
    assert bo.user["is_admin"]
    await bo.send("new_game")
    await bo.expect("clear_moves_queue")
    await bo.say("next")
    await ada.until(lambda state: state["chat_log"]["lines"][-1]["text"] == "next")
    assert sum("decided" in line["text"] for line in ada.state["chat_log"]["lines"]) == 1


@both_dialects
async def test_only_a_name_and_a_colour_are_taken_from_a_claimed_user(den, dialect):
    bo = await den.join(dialect)
    claims = {"score": 99, "is_admin": True, "is_muted": True}
    await bo.send("update_user", {**bo.user, **claims, bo.name_field: " Bø ", "color": "#5E9FE0"})
    await bo.until(lambda: "Bø" in bo.users)
    assert [bo.user[field] for field in ("color", *claims)] == ["#5e9fe0", 0, False, False]

    for name, color, refusal in (("ADA", "", "already called"), ("", "url(x)", "colour stays")):
        await bo.send("update_user", {**bo.user, bo.name_field: name, "color": color})
        await bo.hear(refusal)
        await bo.expect("update_scoreboard")
        assert bo.actions[-2] == "update_user"
        assert (bo.name, bo.user["color"]) == ("Bø", "#5e9fe0")

    await bo.send(
        "update_chat", {"user": bo.users["Ada"], "msg": "I resign", "message": "I resign", "kind": 1}
    )
    await bo.until(lambda: ("Bø", "I resign") in bo.chat)


@both_dialects
async def test_chat_polls_votes_and_uids_come_as_lines_and_echoes_count_once(den, dialect):
    bo, cy = await den.join(dialect, copies=3), await den.join("B")
    await bo.hear(f"{cy.name} has the UID {cy.user['username'][:4]}")
    await bo.say("hello :wink:")
    await bo.say("/poll min_moves 4")
    await cy.hear(f"{bo.name} asks: Set min moves to 4?")
    await cy.say("/vote no")
    await bo.hear(f"{cy.name} votes no. Yes 1, no 1, of 3 voters.")
    late = await den.join(dialect)
    await late.hear("A poll is open: Set min moves to 4?")
    await den.say("/vote yes")
    await bo.hear("Poll passed, 2 to 1")
    assert den.spoken() == ["hello :wink:"]
    assert not any("One poll runs" in text for _, text in bo.chat)
    await bo.say("/help")
    await bo.hear("kick <player>")


async def test_kicks_and_mutes_hold_an_address_in_one_room_across_a_restart(http, elsewhere, start_server):
    server = start_server("robots", "--proxy", "127.0.0.1")
    den, other = await Den(http, server).open(), await Den(http, server).open()
    bo, housemate, cy = await den.join("B"), await den.join("A"), await den.join("A", elsewhere)
    await den.say(f"/set mute {bo.user['username']}")
    await bo.until(lambda: bo.user["is_muted"])
    await housemate.say("not me")
    await den.ada.until(lambda _: den.spoken() == ["not me"])
    await den.say(f"/set kick {cy.name}")
    await cy.hear("You were removed from this room.")
    assert not await cy.receive()
    await bo.socket.close()
    server.kill()
    server.start()
    await den.connect()

    cy = await Classic.open(elsewhere, server, den.room, "A")
    await cy.hear("You can come back in 10 min.")
    assert "update_user" not in cy.latest
    assert not (await other.join("A", elsewhere)).user["is_muted"]
    assert not (await other.join("B")).user["is_muted"]

    bo = await den.join("A")
    assert bo.user["is_muted"]
    await bo.say("back again")
    await bo.hear("You are muted")
    await den.say(f"/set unmute {bo.name}")
    assert not (await den.join("B")).user["is_muted"]
    assert not any("origin:" in frame or "192.0.2.7" in frame for frame in den.ada.received)


async def test_a_bad_room_name_is_explained_in_the_clients_dialect(http, server):
    lost = await Classic.open(http, server, "my%20room", "A")
    await lost.hear("A room's name is 2 to 64")


@pytest.mark.parametrize("flag", ["--no-translators", "--no-guests"])
async def test_a_host_can_turn_the_protocol_off(http, start_server, flag):
    server = start_server("robots", flag, "--account-secret", "s" * 40)
    for dialect in "AB":
        with pytest.raises(aiohttp.WSServerHandshakeError, match="404"):
            await Classic.open(http, server, "den", dialect)


async def test_garbage_changes_nothing_and_a_flood_is_dropped(http, start_server):
    server = start_server("robots", "--commands-per-second", 200)
    den = await Den(http, server).open()
    bo, flooder = await den.join("B"), await den.join("A")
    random = Random(1)
    for _ in range(300):
        await bo.socket.send_str(garbage(random))
    await bo.say("still here")
    await den.ada.until(lambda _: "still here" in den.spoken())
    assert not den.ada.state["scoreboard"]["points"]

    for _ in range(3000):
        await flooder.socket.send_str(json.dumps({"action": "submit_movelist", "content": []}))
    await flooder.socket.send_bytes(b"the end")
    while await flooder.receive():
        pass
    assert 300 < flooder.actions.count("update_robots") < 2500
    assert "Traceback" not in server.output


@both_dialects
async def test_a_classic_client_is_told_the_optional_rules_and_plays_under_them(http, server, dialect):
    den = await Den(http, server).open(write_code(STRAIGHT))
    bo = await den.join(dialect)
    await bo.hear("Round 1: Any robot may take the green moon, and must turn at least once")
    await bo.send_moves(written("bd"))
    await bo.hear("Those moves are no solution.")
    await bo.send_moves(written("bd br bl"))
    await bo.hear(f"{bo.name} leads with 3 moves")
    await den.say("/set must_turn on")
    await den.say("/set new_game")
    await bo.hear("Round 2: The ")
