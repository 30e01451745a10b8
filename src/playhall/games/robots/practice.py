"""Practice: no countdown and no points, but hints, and a pause after each puzzle."""

from playhall import Actions, Command, Context, Reader, replace, require
from playhall.games.robots.dealing import shuffled
from playhall.games.robots.levels import follow_player
from playhall.games.robots.puzzle import colors_in
from playhall.games.robots.rules import end_round, new_game, open_puzzle
from playhall.games.robots.state import Noted, current, deck, game, notebooks, review, settings


class Hint(Command):
    """The next of: how many moves, which robots, and then each move of a shortest solution."""

    round: int


class GiveUp(Command):
    round: int


class Continue(Command):
    """Ends the pause after a puzzle, with the next one or with the same one `again`."""

    again: bool = False


def require_practice(room: Reader) -> None:
    require(room[settings].practice, "not_practice", "That is only for practice.")


@game.command
def hint(room: Context, command: Hint) -> Actions:
    require_practice(room)
    open_puzzle(room, command.round)
    notes, optimal = room[notebooks, room.player], room[deck].optimal
    require(notes.hint_moves != optimal, "no_more_hints", "You have seen every move.")
    if notes.hint_length is None:
        notes = replace(notes, hint_length=len(optimal))
    elif not notes.hint_robots:
        notes = replace(notes, hint_robots=colors_in(optimal))
    else:
        notes = replace(notes, hint_moves=optimal[: len(notes.hint_moves) + 1])
    yield Noted(room.player, notes)


@game.command
def give_up(room: Context, command: GiveUp) -> Actions:
    require_practice(room)
    open_puzzle(room, command.round)
    yield from follow_player(room, None)
    yield from end_round(room, None, rest=True)


@game.command
def continue_practice(room: Context, command: Continue) -> Actions:
    require_practice(room)
    last = room[review].last
    # A second press finds the pause already over, and must not skip the new puzzle.
    if room[current].resting and last is not None:
        if command.again:
            yield shuffled(room, asked=last.puzzle)
        yield from new_game(room)
