import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer

example("def find_prime")
example("run_jobs=False")


class Table(State):
    unchecked: str | None = None


class Checked(ServerCommand):
    word: str
    known: bool


class NotChecked(ServerCommand):
    word: str


game = Game("words", seats=1)
table = game.common(Table)
example("async def look_up")


async def dictionary(request):
    return web.Response(status=200 if request.query["word"] == "cat" else 404)


site = web.Application()
site.router.add_get("/", dictionary)
async with TestServer(site) as service:
    DICTIONARY = service.make_url("/")
    assert [await look_up("cat"), await look_up("cta")] == [Checked("cat", True), Checked("cta", False)]
