"""A party game: one player describes a secret word, and the others race to type it into the chat."""

import re
from pathlib import Path

import playhall
from playhall import Action, Actions, Context, Game, PlayerId, PlayerView, Reader, Room, State, require, ui
from playhall.social import Chat, Scores, ScoresReset

WORDS = Path(__file__).with_name("words.txt").read_text(encoding="utf-8-sig").casefold().split()
TURN_SECONDS, PAUSE_SECONDS, TURNS_EACH = 60, 4, 2

game = Game(
    "in-other-words",
    summary="Describe a word without saying it. The first to guess it scores, and so do you.",
    seats=(2, 8),
    start="ready",
    party=True,
    late_join=True,
    rematch=True,
)
chat, scores = Chat(game), Scores(game)


class WordDealt(Action):
    player: PlayerId
    word: str


class TurnBegan(Action):
    describer: PlayerId
    deadline: float


class TurnEnded(Action):
    word: str
    guesser: PlayerId | None
    deadline: float  # Of the pause that follows.


class Card(State):
    word: str = ""


class Table(State):
    describers: tuple[PlayerId, ...] = ()  # Of each turn so far.
    deadline: float | None = None
    ended: TurnEnded | None = None
    used: tuple[str, ...] = ()


class Blanks(State):
    letters: int = 0


card, table = game.private(Card), game.common(Table)


@card.reducer
def take_card(state: Card, action: WordDealt) -> Card:
    return Card(action.word)


@table.reducer
def update_table(state: Table, action: playhall.Started | TurnBegan | TurnEnded) -> Table:
    match action:
        case playhall.Started():
            return Table(used=state.used[-len(WORDS) // 2 :])
        case TurnBegan(describer, deadline):
            return Table((*state.describers, describer), deadline, None, state.used)
        case TurnEnded(word, _, deadline):
            return Table(state.describers, deadline, action, (*state.used, word))


def secret_word(room: Reader) -> str:
    """Empty between turns."""
    now = room[table]
    return room[card, now.describers[-1]].word if now.describers and not now.ended else ""


@game.derived
def blanks(room: Reader) -> Blanks:
    return Blanks(len(secret_word(room)))


def next_turn(room: Room) -> Actions:
    turns = room[table].describers.count
    present = [seat for seat in room.seats if room.members.people[seat].online] or room.seats
    if len(room.seats) > 1 and turns(describer := min(present, key=turns)) < TURNS_EACH:
        unused = [word for word in WORDS if word not in room[table].used]
        yield WordDealt(describer, room.random.choice(unused or WORDS))
        yield TurnBegan(describer, room.now + TURN_SECONDS)
    else:
        best = max((scores.of(room, seat) for seat in room.seats), default=0)
        yield playhall.Finished(tuple(seat for seat in room.seats if 0 < scores.of(room, seat) == best))


@game.on
def start(room: Room, action: playhall.Started) -> Actions:
    yield ScoresReset()
    yield from next_turn(room)


@chat.intercept
def judge(room: Context, text: str) -> Actions:
    """A line for which this yields nothing is said as usual."""
    word, typed = secret_word(room), re.findall(r"\w+", playhall.clean_text(text).casefold())
    if not word:
        return
    describer = room[table].describers[-1]
    if room.player == describer:
        require(word not in "".join(typed), "gave_it_away", "Say it in other words!")
    elif typed[-1:] == [word] and room.player in room.seats:  # "Is it a tiger?" counts too.
        yield TurnEnded(word, room.player, room.now + PAUSE_SECONDS)
        yield scores.award(room, room.player, 2)
        yield scores.award(room, describer, 1)


@game.timer(lambda room: room[table].deadline)
def time_is_up(room: Room) -> Actions:
    if word := secret_word(room):
        yield TurnEnded(word, None, room.now + PAUSE_SECONDS)
    else:
        yield from next_turn(room)


@game.on
def walk_out(room: Room, action: playhall.Left) -> Actions:
    if (word := secret_word(room)) and (action.player == room[table].describers[-1] or len(room.seats) < 2):
        yield TurnEnded(word, None, room.now + PAUSE_SECONDS)


@game.render(assets="assets")
def show(view: PlayerView) -> ui.Element:
    points = view[scores.board].points
    players = ui.Row(ui.Player(seat, ui.Badge(points.get(seat, 0))) for seat in view.seats)
    if view.on_display:
        return ui.Sidebar(ui.Column(stage(view), players), ui.Chat())
    return ui.Column(stage(view), ui.Chat(), players)


def stage(view: PlayerView) -> ui.Element:
    now = view[table]
    if view.members.phase == "finished":
        return ui.Panel(ui.Text("Game over", size="huge"), ui.Turn(), ui.PlayAgain())
    if now.ended:
        guesser = now.ended.guesser
        verdict = (ui.Player(guesser), " got it!") if guesser else "Nobody got it."
        return ui.Panel(
            ui.Text(verdict, size="large", announce=True), ui.Text(now.ended.word.upper(), size="huge")
        )
    if view.player == now.describers[-1]:
        return ui.Panel(
            ui.Text("Describe this word, aloud or in the chat", announce=True),
            ui.Text(view[card].word.upper(), size="huge"),
            ui.Countdown(now.deadline),
        )
    letters = view[blanks].letters
    return ui.Panel(
        ui.Text(ui.Player(now.describers[-1]), " is describing", size="large", announce=True),
        ui.Text(" ".join("_" * letters), size="huge"),
        ui.Text(f"{letters} letters. Type your guess {'on your phone' if view.on_display else 'below'}."),
        ui.Countdown(now.deadline),
    )
