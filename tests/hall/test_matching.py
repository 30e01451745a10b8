"""Who plays with whom."""

from playhall.core.members.membership import Profile
from playhall.hall.matching.rules import Ticket, match


def test_whole_groups_leave_from_the_head_and_the_rest_wait():
    tickets = [Ticket(place, Profile(name), since=0.0) for place, name in enumerate("abcdefgh")]
    groups = match(tickets, 1.0, seats=3)
    assert ["".join(ticket.profile.player for ticket in group) for group in groups] == ["abc", "def"]
    assert match(tickets[:2], 1e9, seats=3) == []
