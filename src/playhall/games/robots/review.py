"""After a round, each player learns where their line first left every shortest one."""

from time import monotonic
from typing import Annotated

from playhall import (
    Actions,
    Command,
    Context,
    Meta,
    PlayerId,
    Reader,
    Room,
    ServerCommand,
    State,
    replace,
    require,
)
from playhall.games.robots.puzzle import Move, Puzzle, play, solve_puzzle
from playhall.games.robots.rules import MOVES_MAX
from playhall.games.robots.state import Line, LineNoted, game, lines, review

LINE_SECONDS = 5.0


class Examine(Command):
    """The moves of a player who did not solve the last round. A solution is examined unasked."""

    round: int
    moves: Annotated[tuple[Move, ...], Meta(max_length=MOVES_MAX)]


class Question(State):
    player: PlayerId
    line: Line
    puzzle: Puzzle
    optimal: tuple[Move, ...]


class LineExamined(ServerCommand):
    player: PlayerId
    line: Line


@game.command
def examine(room: Context, command: Examine) -> Actions:
    last = room[review].last
    require(last is not None and last.number == command.round, "wrong_round", "That is not the last round.")
    # One line a round, since each costs a search.
    if last and not room[lines, room.player].moves and (moves := play(last.puzzle, command.moves).moves):
        yield LineNoted(room.player, Line(last.number, moves))


def next_question(room: Reader) -> Question | None:
    last, people = room[review].last, room.members.people
    for player, line in room[lines].items():
        if last and line.moves and not line.examined and player in people and people[player].online:
            return Question(player, line, last.puzzle, last.optimal)
    return None


@game.job(next_question, seconds=60)
def examine_line(question: Question) -> LineExamined:
    kept, shortest = follow(question.puzzle, question.optimal, question.line.moves)
    return LineExamined(question.player, replace(question.line, examined=True, kept=kept, shortest=shortest))


@game.command
def keep_examined(room: Room, command: LineExamined) -> Actions:
    yield LineNoted(command.player, command.line)


def follow(
    puzzle: Puzzle, optimal: tuple[Move, ...], moves: tuple[Move, ...]
) -> tuple[int | None, tuple[Move, ...]]:
    """How many of the first moves lie on some shortest solution, and one that begins with them.

    The count is None if the solver ran out of time or memory before it could tell.
    """
    if len(moves) == len(optimal) and play(puzzle, moves).solved:
        return len(moves), moves
    deadline = monotonic() + LINE_SECONDS
    for kept, move in enumerate(moves[: len(optimal)]):
        if move != optimal[kept]:
            made, seconds = moves[: kept + 1], max(deadline - monotonic(), 0.01)
            rest = solve_puzzle(puzzle, seconds, len(optimal) - len(made), after=made)
            if rest.moves is None:
                return (kept if rest.proven else None), optimal
            optimal = made + rest.moves
    return min(len(moves), len(optimal)), optimal
