"""Rate limits and pauses between tries."""

from random import Random

from playhall.pacing import Backoff, RateLimit, RateLimits, Stall


def test_a_refusal_costs_nothing_and_a_debt_must_be_paid():
    limit = RateLimit(per_second=2, burst=4)
    assert [limit.take(10) for _ in range(6)] == [True] * 4 + [False] * 2
    assert [limit.take(10.5), limit.take(10.5)] == [True, False]
    limit.spend(10.5, 10)
    assert (limit.allows(15.5), limit.allows(16)) == (False, True)


def test_an_allowance_comes_back_evenly_and_idle_addresses_are_forgotten():
    now = 1000.0
    limits = RateLimits(6 / 60, 6)

    def take_all(address):
        taken = 0
        while limits.allows(address, now):
            limits.spend(address, now)
            taken += 1
        return taken

    assert (take_all("a"), take_all("b")) == (6, 6)
    now += 20
    assert take_all("a") == 2
    now += 3600
    assert take_all("c") == 6
    assert len(limits) == 1 and not limits.allows("c", now)


def test_pauses_double_up_to_their_limit():
    backoff = Backoff(1, 5)
    assert [backoff.seconds(failures) for failures in (0, 1, 2, 3, 4, 10**6)] == [0, 1, 2, 4, 5, 5]
    spread = {backoff.seconds(3, Random(seed)) for seed in range(20)}
    assert len(spread) == 20 and all(2 <= pause <= 4 for pause in spread)


def test_a_stall_earns_its_allowance_once():
    limit, stall = RateLimit(10, 20), Stall(ended=5, seconds=3)
    assert not limit.take_spare(None)
    assert sum(limit.take_spare(stall) for _ in range(100)) == 30
    assert limit.take_spare(Stall(ended=9, seconds=3))
    assert not limit.take_spare(None)
