from game import Body, Steer, body, field, game, sight

from playhall import AddBot, Map, Start
from playhall.testing import TestRoom


def facing(ann_at, bob_at, **settings):
    room = TestRoom(game, settings=settings)
    ann, bob = room.join("ann"), room.join("bob")
    ann.send(Start())
    bob.send(Start())
    room.machine.state = room.machine.state | {"body": Map({"ann": Body(*ann_at), "bob": Body(*bob_at)})}
    ann.connect()
    bob.connect()
    return room, ann, bob


def test_a_wall_stops_a_runner_a_snowball_and_the_view():
    room, ann, bob = facing((400.0, 60.0), (560.0, 60.0))
    ann.received.clear()
    ann.steer(Steer(dx=10, throw=True, aim_x=1))
    room.advance(2)
    assert ann[body].x == 444 and room[field].hits == {}
    assert b"bob" not in ann.received and bob[sight].figures == {}


def test_a_hit_scores_pushes_and_wins():
    room, ann, bob = facing((100.0, 320.0), (250.0, 320.0), hits=2)
    ann.steer(Steer(throw=True, aim_x=1))
    room.advance(1)
    assert room[field].hits == {"ann": 1} and bob[body].x > 300
    room.advance(2)
    assert room.members.winners == ("ann",)


def test_a_throw_is_judged_by_what_its_thrower_saw():
    for lag_seconds, hits in ((0.4, {"ann": 1}), (0.0, {})):
        room, ann, bob = facing((30.0, 300.0), (90.0, 200.0))
        bob.steer(Steer(dy=10))
        room.step(28)  # Bob passed Ann 0.4 seconds ago.
        ann.steer(Steer(throw=True, aim_x=1), lag_seconds=lag_seconds)
        room.step(6)
        assert room[field].hits == hits


def test_bots_play_a_game_to_its_end_through_a_restart():
    room = TestRoom(game, settings={"hits": 3}, careful=False)
    ann = room.join("ann")
    for level in ("easy", "hard", "hard"):
        ann.send(AddBot(level))
    ann.send(Start())
    room.advance(2)
    room.restart()
    room.advance(120)
    assert room[field].hits[room.members.winners[0]] == 3
