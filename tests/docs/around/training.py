import numpy

example("env.agent_iter()")

include("noughts.py")
example("def observe")
env.reset(seed=1)
assert env.last()[0]["observation"].shape == (2, 9)


class Purse(State):
    coins: int = 0


include("noughts.py")
purse = game.private(Purse)
example("reward=")
env.reset(seed=1)
env.step(0)
assert env.rewards == {"player_0": 0, "player_1": 0}

include("noughts.py")
example("def policy")
env.reset(seed=1)
weights = numpy.zeros((9, len(env.last()[0]["observation"])))
room = TestRoom(game)
ann = room.join("ann")
ann.send(AddBot("trained"))
ann.send(Place(0))
assert room[board].cells[1] == "o"
