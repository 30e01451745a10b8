import asyncio

import pytest

from tests.cluster.nodes import Cluster, until
from tests.support.services import Redis


@pytest.fixture(scope="session")
def redis():
    with Redis() as service:
        yield service


@pytest.fixture(scope="package")
def shared_cluster(postgres, redis, tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"), asyncio.run(postgres.new_database()), redis)
    yield cluster
    for node in cluster.nodes:
        node.stop()


@pytest.fixture
async def cluster(shared_cluster, http):
    """All three nodes run, whatever the last test did to them."""
    await shared_cluster.start_missing()

    async def healthy():
        return await shared_cluster.health(http) == [200] * 3

    await until(healthy)
    yield shared_cluster
    for node in shared_cluster.nodes:
        assert "Traceback" not in node.output
