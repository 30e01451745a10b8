"""The workers of a site as the nodes of a cluster."""

import json

from playhall.asgi import Account
from tests.server.test_mounted import APP, join_as
from tests.support.sites import Site


async def test_the_sites_user_is_known_on_the_node_that_has_the_room(http, postgres, redis, tmp_path):
    settings = json.dumps({"database": await postgres.new_database(), "bus": redis.url, "guests": False})
    with (
        Site(tmp_path / "one", APP, SETTINGS=settings) as one,
        Site(tmp_path / "two", APP, SETTINGS=settings) as two,
    ):
        await join_as(http, one, "den", Cookie="user=Ada")
        bo = await join_as(http, two, "den", Cookie="user=Bo")
        member = bo.state["members"]["people"][Account("bo", "").player]
        assert (member["name"], member["account"], len(bo.state["members"]["people"])) == ("Bo", True, 2)
        assert (await bo.command("Write", {"line": "relayed"}))["t"] == "ack"
        assert "eyJ" not in "".join(bo.received)
