from asyncio import to_thread
from random import Random

include("noughts.py")
example("game.results().ratings()")

game = Game("dice", seats=2, queue=True)


@game.action
class Dealt(Action):
    first: str


def make_puzzle(random):
    return str(random.random())


def moves_and_seconds(result, player):
    return result.players[player].place, 30


async def send_mail(player, text):
    raise AssertionError("It is nobody's turn in this game.")


def points_of(room):
    return {"ann": 9, "bob": 4}


class End(Command): ...


example("class Scores")
results.ratings()
for text in ("best-round", "class Career", "game.today()", "@game.hook"):
    example(text)


def play_until_ann_wins(room):
    ann, _ = room.join("ann"), room.join("bob")
    ann.send(End())


example("TestHall(")
assert [event.details.points for event in hall.run_hooks()] == [{"ann": 9, "bob": 4}]
