"""Guests, a host's accounts, and tokens that must get nowhere."""

import json
import time
from random import Random

import aiohttp
import jwt
import pytest

from playhall import Refused
from playhall.hall.identity import Identity, account_player
from playhall.settings import Settings
from tests.support import ledger
from tests.support.server import Server
from tests.support.wire import Wire

KEY, SECRET = b"k" * 64, "s" * 64


def account(key=SECRET, algorithm="HS256", **changes):
    claims = {"sub": "1001", "name": "Red Fox", "aud": "playhall", "exp": time.time() + 3600} | changes
    return jwt.encode({name: value for name, value in claims.items() if value is not None}, key, algorithm)


def identity(**settings):
    return Identity(KEY, Random(0), Settings(**{"account_secret": SECRET} | settings))


def with_claims_of(other, token):
    header, _, signature = token.split(".")
    return ".".join((header, other.split(".")[1], signature))


GUEST = identity().identify(None)
BAD_TOKENS = {
    "another key": account("x" * 64),
    "another algorithm": account(algorithm="HS512"),
    "unsigned": account(None, "none"),
    "unsigned guest": jwt.encode({"sub": GUEST.player}, None, "none"),
    "signature cut off": account().rpartition(".")[0] + ".",
    "altered account": with_claims_of(account(sub="1002"), account()),
    "altered guest": with_claims_of(jwt.encode({"sub": "other"}, KEY), GUEST.token),
    "expired, and forged": account("x" * 64, exp=1),
    "no expiry": account(exp=None),
    "endless": account(exp=float("inf")),
    "expiry of the wrong type": account(exp=[]),
    "not yet valid": account(nbf=time.time() + 3600),
    "no audience": account(aud=None),
    "for another service": account(aud="shop"),
    "empty subject": account(sub=""),
    "name of the wrong type": account(name=["x"]),
    "half a character": account(name="\ud800"),
    "not a token": "é.é.é",
    "deeply nested": jwt.utils.base64url_encode(b"[" * 5000).decode() + ".e30.e30",
}


@pytest.mark.parametrize("kind", BAD_TOKENS)
def test_a_bad_token_gets_nowhere(kind):
    with pytest.raises(Refused, match=r"^bad_token"):
        identity().identify(BAD_TOKENS[kind])


def test_an_expired_token_says_so():
    with pytest.raises(Refused, match=r"^expired_token"):
        identity().identify(account(exp=time.time() - 1))


def test_accounts_need_the_secret_to_be_set():
    with pytest.raises(Refused, match=r"^bad_token"):
        identity(account_secret=None).identify(account())


def test_a_site_cannot_sign_for_a_guest_and_its_clock_may_run_ahead():
    profile = identity().identify(account(sub=GUEST.player, origin="x", iat=time.time() + 30)).profile
    assert (profile.player, profile.origin) == (account_player(GUEST.player), None)
    assert profile.player != GUEST.player


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    variables = {"PLAYHALL_ACCOUNT_SECRET": SECRET}
    with Server(tmp_path_factory.mktemp("club"), ledger.__file__, env=variables) as server:
        yield server


async def test_an_account_keeps_its_name_which_nobody_else_can_wear(http, club, room_name):
    red = await Wire.join(http, club, "ledger", room_name, token=account(), name="Someone Else")
    assert (await red.command("Rename", {"name": "Other"}))["code"] == "name_fixed"
    for disguise in ("Red\u200b Fox", "\u202eRed Fox\u202c", "RED\x00 F\u043ex", "Red\nFox"):
        guest = await Wire.join(http, club, "ledger", room_name, name=disguise)
        assert (await guest.command("Rename", {"name": disguise}))["code"] == "name_taken"
    own, *others = guest.state["members"]["people"].values()
    assert (own["name"], own["account"]) == ("Red Fox", True)
    assert [(other["name"][-2:], other["account"]) for other in others] == [(f" {n}", False) for n in "2345"]
    assert all(other["name"].isprintable() for other in others)


async def test_no_client_sends_a_server_command_or_acts_as_another(http, club, room_name):
    victim, cheat = [await Wire.join(http, club, "ledger", room_name) for _ in range(2)]
    for name, args in (
        ("Audit", {"count": 9}),
        ("Expel", {"player": victim.you, "seconds": 9}),
        ("Connect", {"profile": {"player": victim.you}}),
        ("Paid", {"player": cheat.you}),
    ):
        assert (await cheat.command(name, args))["code"] == "unknown_command"
    claimed = {"player": victim.you, "you": victim.you, "tab": victim.tab}
    await cheat.socket.send_json({"t": "command", "id": 9, "name": "Write", "args": {"line": "x"}, **claimed})
    await victim.until(lambda state: state["book"]["count"] == 1)
    await cheat.until(lambda state: state["book"]["count"] == 1)
    assert (victim.state["purse"]["count"], cheat.state["purse"]["count"]) == (0, 1)


async def test_no_token_is_in_a_log_a_replay_the_database_or_another_players_data(http, club, room_name):
    red = await Wire.join(http, club, "ledger", room_name, token=account())
    guest = await Wire.join(http, club, "ledger", room_name)
    for wire in (red, guest):
        await wire.command("Break")
        await wire.command("Write", {"line": "hello"})
    await Wire.knock(http, club, f"/v1/rooms/ledger/{room_name}", token=account(aud="shop"))
    replay = club.run("export", ledger.__file__, room_name)
    stored = b"".join(path.read_bytes() for path in club.data.iterdir()).decode("latin-1")
    assert all("hello" in text for text in (replay, stored)) and "Audience" in club.output
    assert not any("eyJ" in text or "[token]" in text for text in (replay, stored, club.output))
    assert red.token not in json.dumps(guest.received) and guest.token not in json.dumps(red.received)


async def test_without_guests_only_accounts_get_in_by_any_door(http, start_server):
    server = start_server("robots", "tictactoe")
    earlier = (await Wire.join(http, server, "tictactoe", "den")).token
    await (await http.ws_connect(f"{server.url}/ws/den")).close()
    server.stop()
    server.env = {"PLAYHALL_GUESTS": "false", "PLAYHALL_ACCOUNT_SECRET": SECRET}
    server.start()
    for path in ("/v1/rooms/tictactoe/den", "/v1/queue/tictactoe"):
        answers = [
            (await Wire.knock(http, server, path, token=each))[1] for each in (None, earlier, account())
        ]
        assert [answer.get("code") for answer in answers] == ["guests_off", "guests_off", None]
    async with http.post(f"{server.url}/v1/rooms/tictactoe") as response:
        assert (response.status, (await response.json())["code"]) == (401, "guests_off")
    with pytest.raises(aiohttp.WSServerHandshakeError, match="404"):
        await http.ws_connect(f"{server.url}/ws/den")
