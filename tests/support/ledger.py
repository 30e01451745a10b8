"""A small game that uses every kind of slice, a timer and a job, and whose log is easy to audit."""

from typing import Annotated

from playhall import (
    Action,
    Actions,
    Command,
    Context,
    Game,
    Meta,
    PlayerId,
    Room,
    ServerCommand,
    State,
    replace,
    require,
)

game = Game("ledger", seats=(1, 50), late_join=True, grace_seconds=30)


class Book(State):
    count: int = 0
    recent: tuple[str, ...] = ()
    chime_at: float | None = None
    chimes: int = 0
    audited: int = 0


class Purse(State):
    count: int = 0


class Vault(State):
    last: str = ""


class Pointer(State):
    at: int = 0


book, purse, vault = game.common(Book), game.private(Purse), game.server(Vault)
pointer = game.common(Pointer, transient=True)


class Write(Command):
    line: Annotated[str, Meta(max_length=1000)]


class Point(Command):
    at: int


class Break(Command):
    pass


class Audit(ServerCommand):
    count: int


class Written(Action):
    line: str
    chime_at: float


class Paid(Action):
    player: PlayerId


class Chimed(Action):
    pass


class Audited(Action):
    count: int


class Pointed(Action):
    at: int


@book.reducer
def keep_book(state: Book, action: Written | Chimed | Audited) -> Book:
    match action:
        case Written(line, chime_at):
            return replace(state, count=state.count + 1, recent=(*state.recent[-4:], line), chime_at=chime_at)
        case Chimed():
            return replace(state, chime_at=None, chimes=state.chimes + 1)
        case Audited(count):
            return replace(state, audited=count)


@purse.reducer
def pay(state: Purse, action: Paid) -> Purse:
    return Purse(state.count + 1)


@vault.reducer
def remember(state: Vault, action: Paid) -> Vault:
    return Vault(action.player)


@pointer.reducer
def move(state: Pointer, action: Pointed) -> Pointer:
    return Pointer(action.at)


@game.command
def write(room: Context, command: Write) -> Actions:
    yield Written(command.line, room.now + 2)
    require(not command.line.endswith("!"), "too_loud", "No shouting.")
    yield Paid(room.player)


@game.command(transient=True)
def point(room: Context, command: Point) -> Actions:
    yield Pointed(command.at)


@game.command
def fail(room: Context, command: Break) -> Actions:
    yield Written("broken", room.now)
    raise ZeroDivisionError("on purpose")


@game.timer(lambda room: room[book].chime_at)
def chime(room: Room) -> Actions:
    yield Chimed()


@game.job(lambda room: room[book].chimes if room[book].chimes > room[book].audited else None)
def audit(count: int) -> Audit:
    return Audit(count)


@game.command
def accept_audit(room: Room, command: Audit) -> Actions:
    yield Audited(command.count)
