"""What a program can rely on, seen from outside, as one line of text for each fact.

A release records its facts, and every later one must still have them all.
"""

import asyncio
import importlib
import inspect
import json
import os
import re
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urljoin

import aiohttp

import playhall
from playhall.client import Client
from playhall.games.tictactoe.rules import Place
from playhall.testing import TestHall, TestRoom
from tests.compatibility import guild, league
from tests.support.command import playhall as run
from tests.support.server import Server, eventually
from tests.support.services import free_port

ROOT = Path(playhall.__file__).parents[2]
MODULES = (
    "playhall",
    "playhall.agents",
    "playhall.asgi",
    "playhall.client",
    "playhall.games.robots.solver",
    "playhall.social",
    "playhall.testing",
    "playhall.ui",
)
TOKEN = "the-inspectors-own-token"
GETS = """/ /healthz /play/tictactoe /play/tictactoe/ /play/tictactoe/kept /play/tictactoe/kept/
    /new/tictactoe /static/licences.txt /replay/tictactoe/kept/game/1 /replay/robots/kept/round/1 /inspect
    /inspect/ /inspect/tictactoe/kept /v1/games /v1/games/tictactoe/schema /v1/games/nothing/schema
    /v1/replays/tictactoe/kept/game/1 /v1/replays/tictactoe/nowhere/round/1 /v1/inspect /v1/nothing
    /client.js /me /carry-on /leaderboard/tictactoe /v1/me/rooms /v1/me/results/tictactoe/kept
    /v1/me/record/league /v1/games/league/leaderboards /v1/games/league/leaderboards/goals?counts=1
    /v1/codes?code=nothing"""
SOCKETS = ("/v1/rooms/tictactoe/other", "/v1/queue/tictactoe", "/ws/robots/other", "/ws/other")
# Undocumented members, whose names the docs use for something else.
HOMONYMS = {"initial", "machine", "open", "rules", "team_of", "translators"}
HOMONYMS |= {"assets", "names", "off_record", "outside", "queues", "read", "reducers", "sample_seconds"}
HOMONYMS |= {"source", "steering", "versions"}
# Programs are given these, and never make them.
HANDED_OUT = {"BotView", "ClientSlice", "Context", "Link", "Player", "PrivateSlice", "Reader", "Room"}
HANDED_OUT |= {"DerivedSlice", "Element", "Inputs", "PlayerView", "RoomClient", "Slice"}
CALLABLE = " is callable"
REQUIRES = " requires "


def python_facts(wanted=lambda member: True):
    room = TestRoom(guild.game)
    # Some attributes exist only on an instance.
    samples = [guild.game, guild.chat, guild.scores, guild.polls, room, room.join("ann")]
    samples += [playhall.Refused("code", "message"), Client("http://127.0.0.1"), TestHall(guild.game)]
    instances = {type(sample): sample for sample in samples}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path
            if not getattr(value, "__module__", "").startswith("playhall"):
                continue
            if inspect.isfunction(value) or (inspect.isclass(value) and name not in HANDED_OUT):
                yield from signature_facts(path, value)
            if inspect.isclass(value):
                yield from member_facts(path, value, instances.get(value, value), wanted)
    # No module exports the classes of these.
    returned = {
        "playhall.Game.results()": league.results,
        "playhall.Game.results().profiles()": league.careers,
        "playhall.Game.today()[]": league.today.kind(),
        "playhall.Game.add_on()": playhall.Game("bare", seats=1).add_on("extra", owns=()),
    }
    for path, value in returned.items():
        yield from member_facts(path, type(value), value, wanted)


def member_facts(path, kind, instance, wanted):
    for member in dir(instance):
        if not member.startswith("_") and wanted(member):
            yield f"{path}.{member}"
            if inspect.isfunction(method := getattr(kind, member, None)):
                yield from signature_facts(f"{path}.{member}", method)


def signature_facts(path, function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # A class with a built-in constructor.
        return
    yield path + CALLABLE
    if inspect.iscoroutinefunction(function):
        yield f"{path} is async"
    for place, parameter in enumerate(parameters):
        name, kind, default = parameter.name, parameter.kind, parameter.default
        if name.startswith("_"):
            continue
        if kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{path} takes {kind.description} arguments"
            continue
        if kind is not parameter.KEYWORD_ONLY:
            yield f"{path} takes {name} at {place}"
        if kind is not parameter.POSITIONAL_ONLY:
            yield f"{path} takes {name}="
        if default is parameter.empty:
            yield path + REQUIRES + name
        elif isinstance(default, int | float | str):
            yield f"{path} defaults {name} to {default!r}"


def command_facts(*words):
    with patch.dict(os.environ, COLUMNS="400", TERMINAL_WIDTH="400", NO_COLOR="1"):
        done = run(*words, "--help")
    assert done.returncode == 0, done.stderr
    path, text = " ".join(("playhall", *words)), re.sub(r"\x1b\[[\d;]*m", "", done.stdout)
    yield path
    options, _, commands = text.partition("─ Commands ─")
    for flags in re.findall(r"(?m)^│ [ *]{0,3}((?:--?[a-z][\w-]*[ ,]+)+)", options):
        yield from (f"{path} {flag}" for flag in re.findall(r"[\w-]+", flags))
    yield from (f"{path} reads {name}" for name in re.findall(r"env var: (\w+)", options))
    for command in re.findall(r"(?m)^│ ([a-z][\w-]*) ", commands):
        yield from command_facts(*words, command)


def message_facts():
    schema = json.loads((ROOT / "web/client/generated/protocol.schema.json").read_text())
    for section in ("client", "server", "state", "commands", "actions"):
        for name, reference in schema[section].items():
            path, message = f"message {section}.{name}", schema["$defs"][reference["$ref"].split("/")[-1]]
            yield path
            yield from (f"{path}.{field}" for field in message["properties"])
            if section in ("client", "commands"):
                yield path + CALLABLE
                yield from (path + REQUIRES + field for field in message["required"])


def json_facts(path, value, depth=3):
    if isinstance(value, list):
        for item in value:
            yield from json_facts(f"{path}[]", item, depth)
    elif isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield f"{path}.{key}"
            if key not in ("$defs", "state", "updates", "actions"):  # These are the game's, and vary.
                yield from json_facts(f"{path}.{key}", inner, depth - 1)


async def server_facts(folder):
    metrics_port = free_port()
    games = ("tictactoe", "robots", "scavenger", league.__file__)
    with Server(folder, *games, "--inspector-token", TOKEN, "--metrics-port", metrics_port) as server:
        async with Client(server.url) as ada, Client(server.url) as bo, aiohttp.ClientSession() as http:
            x, o = await ada.join("tictactoe", "kept"), await bo.join("tictactoe", "kept")
            await ada.join("robots", "public")
            for turn, cell in enumerate((0, 3, 1, 4, 2)):
                await (o if turn % 2 else x).send(Place(cell))
            name, _ = await asyncio.gather(ada.queue("league"), bo.queue("league"))
            home, _ = await ada.join("league", name), await bo.join("league", name)
            await home.until(lambda: home[playhall.members].phase == "playing")
            await home.send(league.Score(1))
            await ada.join("league", "kept")
            eventually(lambda: ",league," in server.run("results", "export").replace('"', ""))
            facts = [fact async for fact in route_facts(http, server.url, ada.token, bo.token)]
            facts += [fact async for fact in export_facts(http, server.url)]
            async with http.get(f"http://127.0.0.1:{metrics_port}/metrics") as response:
                facts += re.findall(r"# TYPE (playhall_\w+(?<!_created) \w+)", await response.text())
            for listing in (("list",), ("show", "tictactoe", "kept")):
                rows = json.loads(server.run("rooms", *listing, "--json"))
                facts += json_facts(f"playhall rooms {listing[0]} --json ", rows)
            facts += json_facts(
                "playhall results board --json ",
                json.loads(server.run("results", "board", "league", "goals", "--json")),
            )
            header = re.findall(r"\w+", server.run("results", "export").splitlines()[0])
            return facts + [
                f"playhall results export has {name} at {place}" for place, name in enumerate(header)
            ]


async def route_facts(http, url, token, other_token):
    wish = {
        "token": token,
        "name": "Ada",
        "color": "#336699",
        "listed": False,
        "preset": None,
        "settings": {},
    }
    requests = [("GET", path, None) for path in GETS.split()]
    requests += [("POST", "/v1/rooms/tictactoe", wish), ("POST", "/v1/rooms/nothing", {})]
    requests += [("POST", "/v1/rooms/league/kept/code?base=https://example.com/", None)]
    requests += [("POST", "/v1/me/devices", {}), ("POST", "/v1/carry-on", {"code": "nothing"})]
    for method, path, body in requests:
        headers = {"Authorization": f"Bearer {TOKEN if 'inspect' in path else token}"}
        async with http.request(method, url + path, json=body, headers=headers) as response:
            yield f"{method} {path} answers {response.status} {response.content_type}"
            if response.content_type == "application/json":
                for fact in json_facts(f"{method} {path} ", await response.json()):
                    yield fact
    async with http.delete(
        f"{url}/v1/me/record", headers={"Authorization": f"Bearer {other_token}"}
    ) as response:
        yield f"DELETE /v1/me/record answers {response.status} {response.content_type}"
    for path in SOCKETS:
        async with http.ws_connect(url + path) as socket:
            yield f"WebSocket {path}"
            if path.startswith("/v1/"):
                await socket.send_json({"t": "hello", "token": None, "tab": "x7Qa", "watch": False})
                for fact in json_facts(f"WebSocket {path} ", await socket.receive_json(timeout=30), 1):
                    yield fact


async def export_facts(http, url):
    async with http.get(f"{url}/") as page:
        import_map = re.search(r'(?s)<script type="importmap"[^>]*>(.*?)</script>', await page.text())[1]
    for module, address in json.loads(import_map)["imports"].items():
        yield f'import "{module}"'
        if module.startswith("playhall"):
            async with http.get(urljoin(f"{url}/", address), raise_for_status=True) as script:
                for names in re.findall(r"export\s*\{([^}]*)\}", await script.text()):
                    for name in names.split(","):
                        yield f'import {{ {name.split()[-1]} }} from "{module}"'


async def present_facts(folder, wanted=lambda member: True):
    return {*python_facts(wanted), *command_facts(), *message_facts(), *await server_facts(folder)}


async def released_facts(folder):
    """Of a class's members, only those that the docs name are promised."""
    docs = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").rglob("*.md"))
    named = set(re.findall(r"\w+", " ".join(re.findall(r"(?s)```.*?```|`[^`]+`", docs))))
    return await present_facts(folder, (named - HOMONYMS).__contains__)


def broken_promises(released, present):
    """Facts that have gone, and arguments that an old call would now lack."""
    gone = {fact for fact in released - present if REQUIRES not in fact}
    demanded = {
        fact
        for fact in present - released
        if REQUIRES in fact and fact.partition(REQUIRES)[0] + CALLABLE in released
    }
    return sorted(gone | demanded)
