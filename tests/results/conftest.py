import asyncio

import pytest

from tests.results.hosting import Hosting
from tests.support.services import Redis


@pytest.fixture(scope="package")
def bus():
    with Redis() as service:
        yield service


@pytest.fixture(params=["sqlite", "cluster"])
def host(request, start_server, http):
    """`host(*arguments)` starts one server on SQLite, or two nodes on PostgreSQL."""
    flags = ()
    if request.param == "cluster":
        database = asyncio.run(request.getfixturevalue("postgres").new_database())
        flags = ("--database", database, "--bus", request.getfixturevalue("bus").url)

    def start(*arguments, **options):
        servers = [start_server(*arguments, *flags, **options) for _ in range(2 if flags else 1)]
        return Hosting(servers, flags, http)

    return start
