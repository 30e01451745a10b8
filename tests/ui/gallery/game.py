"""Every element of `playhall.ui`, on one page. Its legal moves are found by trying."""

from typing import Annotated, Literal

from playhall import Action, Actions, Command, Context, Game, Meta, PlayerView, State, replace, require, ui
from playhall.social import Chat, Polls, Scores

game = Game("gallery", seats=(1, 2), late_join=True)
Polls(Chat(game), Scores(game))
Place = Annotated[int, Meta(ge=0, le=8)]


class Shelf(State):
    at: int = 0
    crown: str | None = None
    said: str = "Nothing yet"


class Hop(Command):
    """One or two steps to the right. Who ends on the last place chooses a crown."""

    start: Place
    stops: Annotated[tuple[Literal[1, 2, 3, 4], ...], Meta(min_length=1, max_length=2)]
    crown: Literal["gold", "tin"] | None = None


class Shout(Command):
    your_word: Annotated[str, Meta(min_length=1, max_length=80)]
    times: int


class Wave(Command): ...


class Never(Command): ...


class Changed(Action):
    shelf: Shelf


shelf = game.common(Shelf)


@game.render(assets="assets")
def show(view: PlayerView) -> ui.Element:
    state = view[shelf]
    piece = ui.Piece("blue", state.crown and ui.Shape("crown"))
    track = [
        ui.Cell(piece if at == state.at else None, ui.Pick(Hop, at), label=f"place {at}") for at in range(5)
    ]
    colors = ("red", "orange", "yellow", "green", "teal", "blue", "purple", "brown", "black", "grey", "white")
    shapes: list[ui.Element] = [
        ui.Shape("ring", "teal"),
        ui.Shape("cross", "red"),
        ui.Shape("star", "yellow"),
    ]
    hexes = [*shapes, None, *(ui.Piece(color, 7) for color in colors), *(ui.Cell(9, color=c) for c in colors)]
    cards = [ui.Card("A", "spades"), ui.Card(10, "hearts"), ui.Card("Q", "diamonds"), ui.Card("J", "clubs")]
    main = ui.Column(
        ui.Turn(view.seats[0] if view.seats else None, deadline=600, hint="Hop to the right"),
        ui.Grid(track, columns=5, label="Track"),
        ui.Text(state.said, size="large", announce=True),
        ui.Form(Shout, "Say it", given={"times": 2}),
        ui.Row(ui.Button("Wave", Wave(), kind="primary"), ui.Button("Never", Never())),
        ui.Grid(hexes, columns=9, style="hex", label="Hive"),
        ui.Felt(
            ui.Row(ui.Card(count=12), ui.Card(count=0), ui.Card("Skip", color="blue")),
            ui.Hand([*cards, ui.Card(7, color="yellow")]),
            ui.Row(ui.Die(value) for value in (1, 5, 20, None)),
        ),
        ui.Panel(
            ui.Heading("Odds and ends"),
            ui.Row(
                [ui.Player(seat, ui.Badge(3, "good"), marked=True) for seat in view.seats], ui.Countdown(90)
            ),
            ui.Text("Rolled ", ui.Die(3), " by ", ui.Player(view.player), tone="muted"),
            ui.Image("sun rise.svg", "A sunrise", width=120),
            ui.Component("meter.js", value=state.at),
        ),
        ui.Grid([ui.Cell() for _ in range(15)], columns=5, style="rhombus", label="Field"),
    )
    return ui.Sidebar(main, ui.Poll(), ui.Scoreboard(), ui.Chat())


@shelf.reducer
def change(state: Shelf, action: Changed) -> Shelf:
    return action.shelf


@game.command
def hop(room: Context, command: Hop) -> Actions:
    at, stops = room[shelf].at, command.stops
    require(command.start == at and stops == (at + 1, at + 2)[: len(stops)], "too_far", "One step at a time.")
    require((stops[-1] == 4) == bool(command.crown), "crown", "A crown is for the last place.")
    yield Changed(replace(room[shelf], at=stops[-1], crown=command.crown))


@game.command
def say(room: Context, command: Shout) -> Actions:
    require(command.your_word != "no", "rude", "Say something else.")
    yield Changed(replace(room[shelf], said=command.your_word * command.times))


@game.command(spectators=True)
def wave(room: Context, command: Wave) -> Actions:
    yield Changed(replace(room[shelf], said="Someone waved"))


@game.command
def never(room: Context, command: Never) -> None:
    require(False, "never", "Not now, and not later.")
