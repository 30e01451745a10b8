"""Solutions, the countdown, and the end of a round."""

from typing import Annotated

from playhall import (
    Actions,
    Command,
    Context,
    Joined,
    Kicked,
    Meta,
    Reader,
    Refused,
    Renamed,
    Room,
    replace,
    require,
    t,
    tn,
)
from playhall.games.robots.codes import write_code
from playhall.games.robots.dealing import deal_if_ready, leading_moves, shuffled
from playhall.games.robots.levels import follow_player
from playhall.games.robots.puzzle import Move, Puzzle, colors_in, play
from playhall.games.robots.state import (
    CountdownStarted,
    Disqualified,
    Line,
    LineNoted,
    NotebooksCleared,
    Noted,
    Result,
    Resumed,
    RoundEnded,
    Solved,
    Standing,
    StandingRenamed,
    chat,
    current,
    deck,
    game,
    notebooks,
    polls,
    review,
    scores,
    settings,
)

MOVES_MAX = 200
SHOW_SECONDS = 3.5  # In which every screen plays the winning moves.


class Submit(Command):
    """Moves from the start squares, after which the goal is taken."""

    round: int
    moves: Annotated[tuple[Move, ...], Meta(max_length=MOVES_MAX)]


def open_puzzle(room: Reader, number: int) -> Puzzle:
    now = room[current]
    if now.puzzle is None or not now.open or number != now.number:
        if number > now.number:
            raise Refused("wrong_round", "That round has not begun.")
        raise Refused("wrong_round", "That round is already over.")
    return now.puzzle


@game.command
def submit(room: Context, command: Submit) -> Actions:
    puzzle, rules, player = open_puzzle(room, command.round), room[settings], room.player
    moves, _, solved = play(puzzle, command.moves)
    require(solved, "not_solved", t("Those moves are no solution. {task}", task=puzzle.task))
    robots = len(colors_in(moves))
    can_score = robots > 1 or len(moves) >= rules.min_moves
    standing = Standing(player, room.members.people[player].name, len(moves), robots, can_score)
    if any(own.player == player and own.rank <= standing.rank for own in room[current].standings):
        return
    yield Noted(player, replace(room[notebooks, player], best=moves))
    yield Solved(standing)
    if rules.practice:
        yield from follow_player(room, standing)
        yield from end_round(room, standing, rest=True)
        return
    if room[current].standings[0] == standing:
        lead = t("{name} leads with {effort}.", name=standing.name, effort=_effort(standing))
        if not can_score:
            lead = t(
                "{lead} To score, one robot alone needs {least} moves or more.",
                lead=lead,
                least=rules.min_moves,
            )
        yield chat.announce(lead)
    if room[current].deadline is None:
        # A client that does not play the winning moves cannot take that time from the others' countdown.
        yield CountdownStarted(max(room.now, room[current].started_at) + rules.countdown_time)


@game.on
def disqualify(room: Room, action: Kicked) -> Actions:
    """One who leaves may come back for their point, but one who is kicked loses their solution."""
    if own := next((each for each in room[current].standings if each.player == action.player), None):
        yield Disqualified(own.player)
        news = t("{name}'s solution no longer counts.", name=own.name)
        yield chat.announce(news if room[current].standings else t("{news} The countdown stops.", news=news))


@game.on
def rename_standing(room: Room, action: Renamed | Joined) -> Actions:
    """A standing has a name of its own, since it outlasts its player's stay."""
    last, name = room[review].last, room.members.people[action.player].name
    standings = (*room[current].standings, last.best if last and isinstance(action, Renamed) else None)
    if any(each and each.player == action.player and each.name != name for each in standings):
        yield StandingRenamed(action.player, name)


@game.timer(lambda room: room[current].deadline)
def time_is_up(room: Room) -> Actions:
    best = room[current].standings[0]
    shortest = len(room[deck].optimal)
    beside = (
        t("Nothing is shorter.") if best.moves == shortest else t("The shortest has {least}.", least=shortest)
    )
    words = {"name": best.name, "effort": _effort(best), "comparison": beside}
    if best.scores:
        yield scores.award(room, best.player)
        yield chat.announce(t("{name} wins with {effort}. {comparison}", **words))
    else:
        yield chat.announce(t("Nobody scores: {name} had only {effort}. {comparison}", **words))
    yield from end_round(room, best, pause=SHOW_SECONDS)
    yield from deal_if_ready(room)


def end_round(room: Room, best: Standing | None, *, rest: bool = False, pause: float = 0.0) -> Actions:
    """Reveal the moves, and leave the robots where `best` put them. With `rest`, no round follows yet."""
    now = room[current]
    if now.puzzle is not None and now.open:
        moves = leading_moves(room) if best else ()
        result = Result(now.number, now.puzzle, write_code(now.puzzle), best, moves, room[deck].optimal)
        solutions = {each.player: room[notebooks, each.player].best for each in now.standings}
        yield RoundEnded(result, play(now.puzzle, moves).robots, rest, room.now + pause)
        yield NotebooksCleared()
        for player, solution in solutions.items():
            if player in room.members.people:
                yield LineNoted(player, Line(now.number, solution))


@polls.option("Skip to a new goal", aliases=["new"], about=lambda room: room[current].number)
def new_game(room: Room) -> Actions:
    yield from end_round(room, None)
    if room[current].resting:
        yield Resumed()
    yield from deal_if_ready(room)


@polls.option("Start over on a new board", aliases=["reset"], about=lambda room: room[current].number)
def reset_board(room: Room) -> Actions:
    yield shuffled(room, new_board=True)
    yield from new_game(room)


def _effort(standing: Standing) -> str:
    return tn(
        "{moves} moves and {count} robot",
        "{moves} moves and {count} robots",
        count=standing.robots,
        moves=standing.moves,
    )
