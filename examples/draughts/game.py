"""English draughts. Men move forward and kings both ways. Whoever can jump must, and must jump on."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Annotated

import playhall
from playhall import Action, Actions, Command, Context, Meta, PlayerId, PlayerView, Room, State, require, ui
from playhall.agents import add_bots
from playhall.social import Chat

SUMMARY = "Jump your rival's pieces, and crown your own."
game = playhall.Game("draughts", seats=2, summary=SUMMARY, rematch=True, queue=True)
Chat(game)

Path = tuple[int, ...]  # Squares count row by row from the top left, with red at the bottom.
START = "".join("www..rrr"[at // 8] if (at // 8 + at) % 2 else "." for at in range(64))  # Kings are capitals.
HEADINGS = {"r": (-9, -7), "w": (7, 9), "R": (-9, -7, 7, 9), "W": (-9, -7, 7, 9)}
COLORS = {"r": "red", "w": "white"}
NAMES = [f"{file}{rank}" for rank in range(8, 0, -1) for file in "abcdefgh"]
QUIET_MOVES_MAX = 50  # So many moves of kings with no capture are a draw.


class Board(State):
    players: dict[str, PlayerId] = {}  # By side, "r" or "w".
    squares: str = START
    side: str = "r"
    last: Path = ()
    quiet: int = 0


class Move(Command):
    path: Annotated[tuple[Annotated[int, Meta(ge=0, le=63)], ...], Meta(min_length=2, max_length=13)]


class Resign(Command): ...


class SetUp(Action):
    red: PlayerId
    white: PlayerId


class Moved(Action):
    path: Path


board = game.common(Board)


def is_diagonal(start: int, end: int, distance: int) -> bool:
    return 0 <= end < 64 and abs(start % 8 - end % 8) == distance


def jumps(squares: str, path: Path, taken: Path = ()) -> Iterator[Path]:
    """Every way to go on jumping to the end. A man that reaches the far row has no heading left."""
    piece, at, ended = squares[path[0]], path[-1], True
    for heading in HEADINGS[piece]:
        over, to = at + heading, at + 2 * heading
        is_free = is_diagonal(at, to, 2) and (squares[to] == "." or to == path[0])
        if is_free and over not in taken and squares[over].lower() not in (".", piece.lower()):
            ended = False
            yield from jumps(squares, (*path, to), (*taken, over))
    if ended and taken:
        yield path


@lru_cache(maxsize=1024)
def legal_paths(squares: str, side: str) -> tuple[Path, ...]:
    own = [at for at, piece in enumerate(squares) if piece.lower() == side]
    steps = ((at, at + heading) for at in own for heading in HEADINGS[squares[at]])
    captures = tuple(path for at in own for path in jumps(squares, (at,)))
    return captures or tuple((at, to) for at, to in steps if is_diagonal(at, to, 1) and squares[to] == ".")


def captured(path: Path) -> list[int]:
    return [(start + end) // 2 for start, end in pairwise(path) if abs(start - end) > 9]


@board.reducer
def set_up(state: Board, action: SetUp) -> Board:
    return Board({"r": action.red, "w": action.white})


@board.reducer
def move_piece(state: Board, action: Moved) -> Board:
    squares, path = list(state.squares), action.path
    piece, taken = squares[path[0]], captured(path)
    for at in (path[0], *taken):
        squares[at] = "."
    squares[path[-1]] = piece.upper() if path[-1] // 8 in (0, 7) else piece
    quiet = state.quiet + 1 if piece.isupper() and not taken else 0
    return Board(state.players, "".join(squares), "w" if state.side == "r" else "r", path, quiet)


@game.on
def start(room: Room, action: playhall.Started) -> Actions:
    red, white = room.seats if room.members.round % 2 else room.seats[::-1]
    yield SetUp(red, white)


@game.command
def move(room: Context, command: Move) -> Actions:
    before = room[board]
    require(before.players[before.side] == room.player, "not_your_turn", "Wait for your turn.")
    require(command.path in legal_paths(before.squares, before.side), "illegal", "That move is not allowed.")
    yield Moved(command.path)
    if not legal_paths(room[board].squares, room[board].side):
        yield playhall.Finished((room.player,))
    elif room[board].quiet >= QUIET_MOVES_MAX:
        yield playhall.Finished(())


@game.command
def resign(room: Context, command: Resign) -> Actions:
    yield playhall.Finished((room.after(room.player),))


@game.on
def forfeit(room: Room, action: playhall.Left) -> Actions:
    if action.seated and room.members.phase == "playing":
        yield playhall.Finished(room.seats)


@game.moves
def moves(view: PlayerView) -> Iterable[Move]:
    state = view[board]
    if state.players[state.side] == view.player:
        yield from map(Move, legal_paths(state.squares, state.side))


add_bots(game, "easy", think_seconds=0.05)
add_bots(game, "search", think_seconds=1.5)


def square(state: Board, at: int) -> ui.Cell:
    piece = state.squares[at]
    crown = ui.Shape("crown", "yellow" if piece == "R" else "brown", "king") if piece.isupper() else None
    counter = None if piece == "." else ui.Piece(COLORS[piece.lower()], crown)
    return ui.Cell(counter, on_click=ui.Pick(Move, at), label=NAMES[at], marked=at in state.last)


def player_tag(view: PlayerView, side: str) -> ui.Element:
    state = view[board]
    to_move = side == state.side and view.members.phase == "playing"
    left = ui.Text(ui.Piece(COLORS[side]), f" {state.squares.lower().count(side)}")
    return ui.Row(ui.Player(state.players[side], marked=to_move), left, align="spread")


@game.render(assets="assets")
def show(view: PlayerView) -> ui.Element:
    state = view[board]
    near, far = "wr" if view.player == state.players["w"] else "rw"
    squares = [square(state, at if near == "r" else 63 - at) for at in range(64)]
    must_jump = any(map(captured, legal_paths(state.squares, state.side)))
    hint = "You must jump." if must_jump else "Tap or drag a piece."
    last = " to ".join(NAMES[at] for at in state.last)
    may_resign = view.members.phase == "playing" and view.player in view.seats
    return ui.Sidebar(
        ui.Column(
            ui.Turn(state.players[state.side], hint=hint),
            ui.Grid(squares, columns=8, style="checkered"),
            ui.PlayAgain(),
        ),
        ui.Panel(
            player_tag(view, far),
            player_tag(view, near),
            ui.Text(f"Last move: {last}" if last else "Red begins.", tone="muted", announce=True),
            may_resign and ui.Button("Resign", Resign(), confirm="Give up this game?"),
        ),
        ui.Chat(),
    )
