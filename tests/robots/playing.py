"""What the robots tests share: a known puzzle, and ways to solve any puzzle well or badly."""

from playhall import replace
from playhall.games.robots import game
from playhall.games.robots.board import COLORS
from playhall.games.robots.codes import read_code
from playhall.games.robots.puzzle import Move, play, solve_puzzle
from playhall.games.robots.rules import Submit
from playhall.games.robots.solver import DIRECTIONS
from playhall.games.robots.state import chat, current
from playhall.social import Say
from playhall.testing import TestRoom

# One robot alone solves it in three moves, and nothing is shorter.
CODE = "oWPimWk9QyWetN5abOSbUdIHh7bipbaVgNNJR8MCpmIm"
PUZZLE = read_code(CODE)
# Blue slides straight down onto the green goal. With a turn it takes three moves: down, right, left.
STRAIGHT = replace(PUZZLE, goal=4, any_robot=True, must_turn=True)


def table(*names, seed=0, owned=True, run_jobs=True, **settings):
    """A room and its players. The first owns it."""
    room = TestRoom(game, seed=seed, settings=settings, owned=owned, run_jobs=run_jobs, careful=False)
    return room, *(room.join(name) for name in names)


def shortest(puzzle):
    return solve_puzzle(puzzle, 60).moves


def written(moves):
    """Moves from initials: "rd bl" is red down, blue left."""
    named = {color[0] + way[0]: Move(color, way) for color in COLORS for way in DIRECTIONS}
    return tuple(named[move] for move in moves.split())


def roundabout(puzzle, extra_moves, extra_robots=1):
    """A solution that first wastes moves on robots that the shortest one does not use."""
    best = shortest(puzzle)
    idle = [color for color in COLORS if all(move.color != color for move in best)][:extra_robots]
    lines = [()]
    for turn in range(extra_moves):
        lines = [(*line, Move(idle[turn % len(idle)], way)) for line in lines for way in DIRECTIONS]
    played = (play(puzzle, (*line, *best)) for line in lines)
    return next(each.moves for each in played if each.solved and len(each.moves) == len(best) + extra_moves)


def submit(player, moves=None):
    """Send these moves, or the shortest solution, for the present round."""
    now = player[current]
    player.send(Submit(now.number, shortest(now.puzzle) if moves is None else moves))


def win_round(room, player):
    submit(player)
    room.advance(room[current].deadline - room.now)


def say(player, text):
    player.send(Say(text))


def chat_lines(room):
    return [line.text for line in room[chat.log].lines]
