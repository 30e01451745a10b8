"""Starting rounds. The next puzzle is found ahead, for wherever the leading solution leaves the robots."""

from zlib import crc32

from playhall import Actions, Created, Joined, Reader, Refused, Room, ServerCommand, replace, t
from playhall.games.robots.codes import read_code
from playhall.games.robots.dealer import Search, find_puzzle, search_of_day
from playhall.games.robots.puzzle import Move, Puzzle, play
from playhall.games.robots.state import (
    AnswerKept,
    Deal,
    Dealt,
    Prepared,
    Shuffled,
    TimerRestarted,
    chat,
    current,
    deck,
    game,
    notebooks,
    settings,
    skill,
)


class PuzzleFound(ServerCommand):
    deal: Deal


def leading_moves(room: Reader) -> tuple[Move, ...]:
    standings = room[current].standings
    return room[notebooks, standings[0].player].best if standings else ()


def next_search(room: Reader) -> Search:
    cards, now, rules = room[deck], room[current], room[settings]
    if cards.day:
        return search_of_day(cards.day, cards.seed)
    if asked := cards.asked:
        # Without the room's own seed, all who open one link share one proof.
        seed = f"{crc32(repr(asked).encode()):08x}"
        search = Search(seed, rules.difficulty, asked.board, asked.robots, (asked.goal,), asked=True)
        return replace(search, any_robot=asked.any_robot, must_turn=asked.must_turn)
    level = room[skill].level if rules.follows_player else None
    search = Search(
        cards.seed, rules.difficulty, any_robot=rules.any_robot, must_turn=rules.must_turn, level=level
    )
    if now.puzzle is None or cards.new_board or len(now.played) >= rules.puzzles_before_new_board:
        return search
    board, robots = now.puzzle.board, play(now.puzzle, leading_moves(room)).robots
    goals = tuple(goal for goal in range(len(board.goals)) if goal not in now.played)
    return replace(search, board=board, robots=robots, goals=goals)


def ready_deal(room: Reader) -> Deal | None:
    key = next_search(room).key
    return next((deal for deal in room[deck].ready if deal.key == key), None)


def is_attended(room: Reader) -> bool:
    return room.members.phase == "playing" and any(who.online for who in room.members.people.values())


def wanted_search(room: Reader) -> Search | None:
    return None if room[settings].daily or not is_attended(room) or ready_deal(room) else next_search(room)


@game.job(wanted_search, seconds=90, pure=True)
def search_puzzle(search: Search) -> PuzzleFound:
    return PuzzleFound(Deal(search.key, *find_puzzle(search)))


@game.command
def keep_puzzle(room: Room, command: PuzzleFound) -> Actions:
    yield Prepared(command.deal)
    yield from deal_if_ready(room)


def deal_if_ready(room: Room) -> Actions:
    if not (room[current].open or room[current].resting) and (deal := ready_deal(room)):
        if room[deck].asked not in (None, deal.puzzle):
            yield chat.announce(
                t("That puzzle could not be proven to take two moves or more. Here is another.")
            )
        yield AnswerKept(deal.optimal)
        yield shuffled(room)
        yield Dealt(room[current].number + 1, deal.puzzle, max(room.now, room[current].started_at))


def shuffled(room: Room, *, new_board: bool = False, asked: Puzzle | None = None) -> Shuffled:
    """A fresh seed for every puzzle, which stays on the server: one puzzle says nothing of the next."""
    return Shuffled(f"{room.random.getrandbits(128):032x}", new_board, asked)


@game.on
def restart_idle_timer(room: Room, action: Joined) -> Actions:
    """Whoever finds a room empty should not be told that its puzzle has taken three days."""
    if room[current].open and len(room.members.people) == 1:
        yield TimerRestarted(room.now)


@game.on
def shuffle_first(room: Room, action: Created) -> Actions:
    rules = room[settings]
    code = rules.puzzle.strip()
    try:
        asked = read_code(code) if code else None
    except ValueError as error:
        raise Refused(
            "bad_puzzle", t("This puzzle link does not work: {reason}.", reason=error.args[0])
        ) from None
    if asked:
        any_robot, must_turn = asked.any_robot or rules.any_robot, asked.must_turn or rules.must_turn
        asked = replace(asked, any_robot=any_robot, must_turn=must_turn)
    yield shuffled(room, asked=asked)
