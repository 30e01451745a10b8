from playhall import AddBot


def levels_seated(*levels):
    rooms = [TestRoom(game, run_jobs=False) for _ in levels]
    for room, level in zip(rooms, levels, strict=True):
        room.join("ann").send(AddBot(level))
    return [room.members.people[room.seats[1]].bot for room in rooms]


include("noughts.py")
example("import add_bots")
example('"hard"')
assert levels_seated("random", "search", "easy", "hard") == ["random", "search", "easy", "hard"]

include("cards.py")
example("@game.sampler")
example("def eager")
example("take_over")

room = TestRoom(game)
ann = room.join("ann")
ann.send(AddBot("eager"))
while room.members.phase == "playing":
    ann.send(ann.moves[0])
assert room.members.winners

room = TestRoom(game, run_jobs=False)
ann, bob = room.join("ann"), room.join("bob")
ann.leave()
assert room.members.people["ann"].bot == "search"
