"""One visitor cannot crowd out the rest, and a school behind one address still plays."""

import asyncio
import json
from collections import Counter

import pytest

from playhall import Game
from playhall.core.members.membership import CreateRoom, Profile
from playhall.hall.hall import Hall
from playhall.hall.listing import LISTED_ROOMS_MAX, merge_listings
from playhall.settings import Settings
from playhall.social import Chat, Polls
from playhall.storage.interface import RoomKey
from tests.faults.fakes import FakeClockLoop, InlineWorkers, MemoryStorage

CROWD, STRANGER = "192.0.2.1", "192.0.2.2"
DAY = 86_400

table = Game("table", seats=(1, 12), table=True, late_join=True)
Polls(Chat(table))
duel = Game("duel", seats=2)
trio = Game("trio", seats=3, queue=True)


class Tab:
    """A client, and the peer that the hall knows it by."""

    def __init__(self, hall, path, address=CROWD, **hello):
        self.address, self.messages = address, []
        game, _, room = path.partition("/")
        self.session = hall.room_session(self, game, room) if room else hall.queue_session(self, game)
        self.say(t="hello", tab=str(id(self)), **hello)

    def say(self, **message):
        self.session.receive(json.dumps(message))

    def send(self, *messages):
        self.messages += map(json.loads, messages)

    def close(self):
        pass

    def last(self, kind):
        return next((message for message in reversed(self.messages) if message["t"] == kind), {})

    @property
    def seated(self):
        return self.last("welcome")["you"] in self.last("welcome")["state"]["members"]["seats"]


async def arrive(hall, path, address=CROWD, **hello):
    tab = Tab(hall, path, address, **hello)
    await asyncio.sleep(0.1)
    return tab


@pytest.fixture
def run():
    def run(story, defaults=None, **settings):
        async def in_a_hall():
            options = {"workers": InlineWorkers(), "defaults": defaults}
            hall = Hall([table, duel, trio], MemoryStorage(), Settings(**settings), **options)
            await story(hall)
            await hall.stop()

        with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
            runner.run(in_a_hall())

    return run


def test_brief_visits_do_not_lock_the_public_table_or_cost_a_player_their_seat(run):
    async def story(hall):
        regular = await arrive(hall, "table/public", "192.0.2.3")
        regular.session.lost()
        for _ in range(60):
            (await arrive(hall, "table/public")).session.lost()
        assert (await arrive(hall, "table/public", STRANGER)).seated
        assert (await arrive(hall, "table/public", "192.0.2.4", watch=True)).last("welcome")
        assert (await arrive(hall, "table/public")).last("welcome")
        assert regular.session.player in hall.rooms["table", "public"].machine.members.seats

    run(story, members_max=20)


def test_a_school_fills_the_table_and_gives_up_one_seat_to_a_stranger(run):
    async def story(hall):
        pupils = [await arrive(hall, "table/public") for _ in range(200)]
        assert Counter(pupil.seated for pupil in pupils) == {True: 12, False: 188}
        assert (await arrive(hall, "table/public", STRANGER)).seated
        (moved,) = [pupil for pupil in pupils if pupil.last("bye")]
        assert (moved, moved.last("bye")["code"], moved.last("bye")["retry"]) == (
            pupils[11],
            "crowded_out",
            True,
        )
        assert not (await arrive(hall, "table/public", token=moved.last("welcome")["token"])).seated

    run(story)


def test_players_in_a_private_room_or_a_running_duel_keep_their_seats(run):
    async def story(hall):
        listed = await hall.create_room(duel, CreateRoom(listed=True))
        for path, count in (("table/den", 12), (f"duel/{listed}", 2)):
            for _ in range(count):
                last = await arrive(hall, path)
            last.session.lost()
            assert not (await arrive(hall, path, STRANGER)).seated
        (room,) = (await hall.listed_rooms())["duel"]
        assert (len(room["players"]), room["open"]) == (1, False)

    run(story)


def test_a_players_tabs_are_bounded_and_share_one_allowance(run):
    async def story(hall):
        first = await arrive(hall, "duel/den")
        tabs = [first] + [
            await arrive(hall, "duel/den", token=first.last("welcome")["token"]) for _ in range(19)
        ]
        assert [tab.last("bye").get("code") for tab in tabs] == ["too_many_tabs"] * 4 + [None] * 16
        other = await arrive(hall, "duel/den")
        for tab in [*tabs[4:], other]:
            for _ in range(20):
                tab.say(t="ping")
        pongs = [sum(message["t"] == "pong" for message in tab.messages) for tab in [*tabs, other]]
        assert (sum(pongs[:-1]), pongs[-1]) == (80, 20)

    run(story)


def test_one_address_cannot_fill_the_lobbys_list(run):
    async def story(hall):
        for address in [CROWD] * (LISTED_ROOMS_MAX + 5) + [STRANGER]:
            name = await hall.create_room(table, CreateRoom(listed=True))
            await arrive(hall, f"table/{name}", address)
        await arrive(hall, "table/public")
        own = await hall.listed_rooms()
        flood = {"table": [{"name": f"0{number}"} for number in range(LISTED_ROOMS_MAX)]}
        for listing in (own, merge_listings(own, [flood])):
            names = {room["name"] for room in listing["table"]}
            assert len(names) == LISTED_ROOMS_MAX and {"public", name} <= names

    run(story)


def test_new_rooms_are_limited_over_a_day_too(run):
    async def story(hall):
        codes = []
        for address in (CROWD, CROWD, CROWD, STRANGER):
            codes.append((await arrive(hall, f"duel/room{len(codes)}", address)).last("bye").get("code"))
            await asyncio.sleep(120)
        assert codes == [None, None, "too_many_rooms", None]

    run(story, rooms_per_address_per_day=2)


def test_an_emptied_public_table_returns_to_the_hosts_defaults(run):
    async def story(hall):
        spoiler = await arrive(hall, "table/public")
        spoiler.say(t="command", id=1, name="Say", args={"text": "/poll poll_time 30"})
        assert hall.rooms["table", "public"].machine.state["poll_settings"].poll_time == 30
        spoiler.session.lost()
        await asyncio.sleep(200)
        welcome = (await arrive(hall, "table/public", STRANGER)).last("welcome")
        assert welcome["state"]["poll_settings"] == {"poll_time": 45}

    run(story, defaults={"table": {"poll_time": 45}})


@pytest.mark.parametrize("casual", [False, True])
def test_a_room_made_on_purpose_outlasts_one_that_was_only_visited(run, casual):
    async def story(hall):
        plan = CreateRoom(reserved=(Profile("ann"),), creator="ann", casual=casual)
        key = RoomKey("duel", await hall.create_room(duel, plan))
        await asyncio.sleep(0.045 * DAY)
        assert not hall.rooms and await hall.storage.find_room(key)
        await asyncio.sleep(0.01 * DAY)
        assert not await hall.storage.find_room(key)

    run(story, invited_room_days=0.05)


def test_whoever_was_stood_up_goes_to_the_front_and_nobody_else_can_claim_to_be(run):
    async def story(hall):
        matched = [await arrive(hall, "trio") for _ in range(3)]
        came, _, absent = (tab.last("waiting")["token"] for tab in matched)
        room = matched[0].last("matched")["room"]
        waiter = await arrive(hall, f"trio/{room}", token=came)
        await asyncio.sleep(20)
        waiter.session.lost()
        first = await arrive(hall, "trio")
        for hello in ({"token": absent, "after": room}, {"after": room}, {"token": came, "after": "no such"}):
            pretender = await arrive(hall, "trio", **hello)
            assert pretender.last("waiting")["position"] == 2
            pretender.session.lost()
        again = await arrive(hall, "trio", token=came, after=room)
        assert [tab.last("waiting")["position"] for tab in (again, first)] == [1, 2]

    run(story)
