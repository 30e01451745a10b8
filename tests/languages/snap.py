"""A party game with a view in Python, whose every word is marked. Tests copy it, and extract its text."""

from typing import Annotated

from playhall import (
    Action,
    Actions,
    Command,
    Context,
    Finished,
    Game,
    Meta,
    PlayerView,
    State,
    require,
    t,
    tn,
    ui,
)
from playhall.social import Chat, Polls

game = Game(
    "snap", seats=(1, 4), summary="Turn up the last card.", party=True, start="ready", locales="locales"
)
chat = Chat(game)
polls = Polls(chat)


class Settings(State):
    pile_size: Annotated[int, Meta(ge=1, le=9, description="Cards in the pile")] = 2


class Pile(State):
    drawn: int = 0


class Draw(Command): ...


class Bet(Command):
    stake: int


class Drawn(Action): ...


settings = game.settings(Settings, presets={"Long game": {"pile_size": 9}})
pile = game.common(Pile)


@pile.reducer
def count_draws(state: Pile, action: Drawn) -> Pile:
    return Pile(state.drawn + 1)


@game.command
def draw(room: Context, command: Draw) -> Actions:
    yield Drawn()
    yield chat.announce(t("{name} draws.", name=room.members.people[room.player].name))
    if room[pile].drawn == room[settings].pile_size:
        yield Finished((room.player,))


@game.command
def bet(room: Context, command: Bet) -> None:
    require(command.stake > 0, "too_low", "Bet something.")
    require(False, "too_high", t("You do not have {stake} chips.", stake=command.stake))


@game.render
def show(view: PlayerView) -> ui.Element:
    left = view[settings].pile_size - view[pile].drawn
    table = ui.Column(
        ui.Turn(view.seats[0] if view.seats else None, hint=t("Take a card")),
        ui.Text(tn("{count} card is left.", "{count} cards are left.", count=left)),
        ui.Row(ui.Card(count=left), ui.Die(3), ui.Die(None), ui.Shape("star", "yellow")),
        ui.Hand([ui.Card("A", "spades"), ui.Card(7, color="blue"), ui.Card()]),
        ui.Grid([ui.Cell(ui.Piece("red", ui.Shape("crown"))), *[ui.Cell()] * 5], columns=6),
        ui.Button(t("Draw", context="card"), Draw(), kind="primary"),
        ui.Form(Bet, labels={"stake": t("Stake")}),
    )
    return ui.Sidebar(table, ui.Poll(), ui.Scoreboard(), ui.Chat())
