import asyncio

import pytest

from tests.cluster.nodes import Cluster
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
async def cluster(shared_cluster):
    """All three nodes run, whatever the last test did to them."""
    await shared_cluster.start_missing()
    yield shared_cluster
    for node in shared_cluster.nodes:
        assert "Traceback" not in node.output
