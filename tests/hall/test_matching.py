"""Who plays with whom."""

import random

import pytest

from playhall import DeclarationError, Game
from playhall.core.declare.queues import QueueRule
from playhall.core.members.membership import Profile
from playhall.hall.matching.rules import ANYONE_AFTER_SECONDS, Ticket, match

NEAR = QueueRule(near_ratings=True)


def line(**ratings):
    return [Ticket(at, Profile(name), 0.0, rating=ratings[name]) for at, name in enumerate(ratings)]


def tables(tickets, now, rule, seats=(2, 2)):
    groups = match(tickets, now, seats=seats[0], seats_max=seats[1], rule=rule)
    return ["".join(ticket.profile.player for ticket in group) for group in groups]


def test_whole_groups_leave_from_the_head_and_the_rest_wait():
    tickets = [Ticket(place, Profile(name), since=0.0) for place, name in enumerate("abcdefgh")]
    groups = match(tickets, 1.0, seats=3)
    assert ["".join(ticket.profile.player for ticket in group) for group in groups] == ["abc", "def"]
    assert match(tickets[:2], 1e9, seats=3) == []


def test_the_default_ignores_ratings_and_asks_for_the_fewest_seats():
    assert tables(line(a=1000, b=2000, c=1000, d=2000, e=0), 0, QueueRule(), (2, 4)) == ["ab", "cd"]


def test_the_nearest_rating_is_preferred_and_among_equals_the_first_in_line():
    assert tables(line(a=1000, b=2000, c=1090, d=1950, e=990), 0, NEAR) == ["ae", "bd"]
    assert tables(line(a=1500, b=1450, c=1450, d=1550), 0, NEAR) == ["ab", "cd"]


def test_the_window_widens_until_two_lone_players_meet():
    assert [tables(line(a=1500, b=1800), now, NEAR) for now in (0, 1.9, 2)] == [[], [], ["ab"]]
    assert [tables(line(a=0, b=9000), now, NEAR) for now in (4.9, 5)] == [[], ["ab"]]


def test_a_newcomer_is_matched_by_the_window_of_one_who_has_waited():
    old, new = line(a=1000, b=2000)
    assert tables([old, new._replace(since=60)], 60, NEAR) == ["ab"]


@pytest.mark.parametrize("near", [False, True])
def test_a_full_table_leaves_at_once_and_a_short_one_after_the_wait(near):
    rule, tickets = QueueRule(near, fill_seconds=10), line(**dict.fromkeys("abcdefg", 1500))
    assert tables(tickets, 9.9, rule, (2, 4)) == ["abcd"]
    assert tables(tickets, 10, rule, (2, 4)) == ["abcd", "efg"]
    assert tables(tickets[:5], 1e9, rule, (2, 4)) == ["abcd"]


@pytest.mark.parametrize("seed", range(30))
def test_nobody_is_seated_twice_and_in_the_end_too_few_are_left_for_a_table(seed):
    chance = random.Random(seed)
    fewest = chance.randint(2, 4)
    seats, rule = (fewest, fewest + chance.randint(0, 3)), QueueRule(True, chance.choice([None, 0, 3]))
    tickets = line(**{chr(256 + at): 100 * chance.randint(10, 20) for at in range(chance.randint(0, 40))})
    for now in (0, 1, ANYONE_AFTER_SECONDS):
        groups = tables(tickets, now, rule, seats)
        seated = "".join(groups)
        assert len(set(seated)) == len(seated)
        assert all(seats[0] <= len(group) <= seats[1] for group in groups)
    assert len(tickets) - len(seated) < fewest


def test_wrong_queues_name_the_remedy():
    with pytest.raises(DeclarationError, match="queue=True"):
        Game("lonely", seats=2).queue_for()
    with pytest.raises(DeclarationError, match="Declare the preset 'Blitz' first"):
        Game("hasty", seats=2, queue=True).queue_for("Blitz")
    with pytest.raises(DeclarationError, match="from 0 to 3600"):
        Game("slow", seats=2, queue=True).queue_for(fill_seconds=float("nan"))
