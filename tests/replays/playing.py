"""Games and logs for the tests of replays."""

from playhall.games.tictactoe.rules import Place, game
from playhall.replays.file import write_replay
from playhall.testing import TestRoom


def won_game():
    room = TestRoom(game)
    players = room.join("Ada"), room.join("Zoë")
    for turn, cell in enumerate((0, 3, 1, 4, 2)):
        room.advance(1.5)
        players[turn % 2].send(Place(cell))
    return room


def replay_lines(room):
    def fail(error):
        raise error

    return list(write_replay(room.game, "sample", room.log, fail))
