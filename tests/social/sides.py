"""A game that is only a waiting room, with teams that go by players' names."""

from playhall import Game
from playhall.social import Chat, Polls

SIDES = {"ann": "red", "bob": "blue", "cat": "red", "dan": "red"}

game = Game("sides", seats=(1, 4), start="ready")
chat = Chat(game, team=lambda room, player: SIDES.get(room.members.people[player].name))
Polls(chat)
game.bot("idle", when=lambda view: False)(lambda view: None)
