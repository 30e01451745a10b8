"""The cluster's benchmark still runs. No speed is asserted."""

from bench import cluster
from bench.loads import Load


def test_a_relayed_crowd_agrees_with_what_it_receives(postgres, redis):
    crowd = Load("crowd", "crowd", rooms=2, members=20, rate=800, warm_seconds=0)
    figures = cluster.measure(crowd, cluster.RELAYED, 0.5, postgres, redis)
    assert figures["commands/s"] > 0 and figures["bus bytes"] > 0
