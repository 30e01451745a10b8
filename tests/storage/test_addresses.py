"""Addresses and poolers as hosted databases hand them out."""

import pytest

from playhall.cluster.redis_bus import RedisBus
from playhall.settings import Settings
from playhall.storage.interface import RoomWrite, StorageError
from playhall.storage.postgres.address import read_address
from playhall.storage.postgres.storage import PostgresStorage
from tests.storage.test_contract import DEN, entries, record
from tests.support.services import PgBouncer, Redis, free_port, sql

TABLES = "SELECT DISTINCT schemaname FROM pg_tables WHERE tablename IN ('format', 'log', 'discarded')"


async def store_a_room(url):
    storage = await PostgresStorage.connect(url)
    await storage.commit([RoomWrite(1, 1, entries(1, 2), record(1))], 0)
    await storage.close()


async def test_libpqs_own_parameters_are_taken(postgres):
    url = await postgres.new_database()
    await store_a_room(f"{url}?connect_timeout=5&channel_binding=prefer&keepalives=1&gssencmode=disable")
    assert read_address(f"{url}?connect_timeout=5") == (url, 5)


async def test_required_channel_binding_warns_and_never_goes_without_tls(postgres, caplog):
    assert read_address("postgres://db/a?sslmode=require&channel_binding=require").url.endswith(
        "?sslmode=require"
    )
    assert "no channel binding" in caplog.text
    with pytest.raises(StorageError, match="SSL"):
        await PostgresStorage.connect(f"{postgres.url()}?channel_binding=require")


async def test_behind_pgbouncer_the_tables_are_in_our_schema(postgres):
    url = await postgres.new_database()
    with PgBouncer(postgres) as pooler:
        await store_a_room(url.replace(f":{postgres.port}/", f":{pooler.port}/"))
    assert await sql(url, TABLES) == [("playhall",)]


async def test_tables_that_a_pooler_once_put_in_public_are_found_there(postgres):
    await store_a_room(url := await postgres.new_database())
    await sql(url, "DO 'BEGIN DROP SCHEMA public; ALTER SCHEMA playhall RENAME TO public; END'")
    storage = await PostgresStorage.connect(url)
    assert (await storage.open_room(DEN)).entries == entries(1, 2)
    await storage.close()
    assert await sql(url, TABLES) == [("public",)]


@pytest.mark.parametrize("password", ["hush/hush+=", "12/hush", "hush#1", "hush?a=b", "hu@sh:[hush]"])
async def test_a_password_may_be_pasted_as_it_is_and_is_never_printed(password):
    place = f"me:{password}@127.0.0.1:{free_port()}"
    settings = Settings(database=f"postgresql://{place}/db?sslmode=disable", bus=f"redis://{place}/0")
    with pytest.raises(StorageError, match=r"Connect call failed") as database:
        await PostgresStorage.connect(settings.database)
    with pytest.raises(StorageError, match=r"127\.0\.0\.1") as bus:
        await RedisBus(settings.bus, 1, 5).connect()
    assert "hush" not in f"{database.value}{bus.value}"


async def test_such_a_password_reaches_the_server_whole():
    redis = Redis()
    redis.arguments = lambda: [*Redis.arguments(redis), "--requirepass", "a/b+c#d@e"]
    with redis:
        for password in ("a/b+c#d@e", "a%2Fb%2Bc%23d%40e"):
            bus = RedisBus(Settings(bus=redis.url.replace("//", f"//:{password}@")).bus, 1, 30)
            await bus.connect()
            await bus.close()


@pytest.mark.parametrize(
    "rest", ["db:5432/a?user=me@db", "me:pw@db/a?application_name=x@y", "/a?host=/run/pg"]
)
def test_a_well_formed_address_is_left_alone(rest):
    assert Settings(database=f"postgres://{rest}").database == f"postgres://{rest}"
