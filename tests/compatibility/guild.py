"""A game with upcasters, teams, settings, bots and every add-on, written against 0.1.0. Never edit it.

With GUILD_VERSION=1 it is its own first version, which counts coins and not cents.
"""

import os
from typing import Annotated, Literal

from playhall import (
    Action,
    Actions,
    BotView,
    Command,
    Context,
    Game,
    Map,
    Meta,
    PlayerId,
    Reader,
    Room,
    Seated,
    State,
    field,
    replace,
)
from playhall.social import Chat, Polls, Scores

game = Game(
    "guild", seats=(2, 6), late_join=True, grace_seconds=86_400, version=int(os.getenv("GUILD_VERSION", "2"))
)


class Settings(State):
    wage: Annotated[int, Meta(ge=1, le=100, description="Coins for a day's work")] = 2
    craft: Literal["smith", "weaver"] = "smith"
    tax: float = 0.25


class Sides(State):
    team: dict[PlayerId, str] = {}


class Plan(State):
    notes: tuple[str, ...] = ()


class Ledger(State):
    days: Map[str, int] = field(default_factory=Map)


class Vault(State):
    draws: tuple[float, ...] = ()


class Work(Command):
    note: str


class Sided(Action):
    player: PlayerId
    side: str


class Noted(Action):
    team: str
    note: str


class Worked(Action):
    player: PlayerId
    draw: float


def team_of(room: Reader, player: PlayerId) -> str | None:
    return room[sides].team.get(player)


settings = game.settings(Settings, presets={"Rich": {"wage": 50}})
sides, ledger, vault = game.common(Sides), game.common(Ledger), game.server(Vault)
plan = game.private(Plan, team=team_of)
chat = Chat(game, team=team_of)
scores = Scores(game)
polls = Polls(chat, scores)

if game.version == 1:

    class Purse(State):
        coins: int = 0

    class Earned(Action):
        player: PlayerId
        coins: int

    @game.private(Purse).reducer
    def earn(state: Purse, action: Earned) -> Purse:
        return Purse(state.coins + action.coins)

    def wages(player, coins):
        return Earned(player, coins)

else:

    class Wallet(State):
        cents: int = 0

    class Paid(Action):
        player: PlayerId
        cents: int

    @game.private(Wallet).reducer
    def pay(state: Wallet, action: Paid) -> Wallet:
        return Wallet(state.cents + action.cents)

    def wages(player, coins):
        return Paid(player, coins * 100)

    @game.upcast("Earned", version=1, renamed_to="Paid")
    def pay_in_cents(old):
        return {"player": old["player"], "cents": old["coins"] * 100}

    @game.upcast("purse", version=1, renamed_to="wallet")
    def keep_cents(old):
        return {"cents": old["coins"] * 100}


@sides.reducer
def take_side(state: Sides, action: Sided) -> Sides:
    return Sides({**state.team, action.player: action.side})


@plan.reducer
def note(state: Plan, action: Noted) -> Plan:
    return Plan((*state.notes, action.note))


@ledger.reducer
def count_day(state: Ledger, action: Worked) -> Ledger:
    return replace(state, days=state.days.set(action.player, state.days.get(action.player, 0) + 1))


@vault.reducer
def keep_draw(state: Vault, action: Worked) -> Vault:
    return Vault((*state.draws, action.draw))


@game.on
def choose_side(room: Room, action: Seated) -> Actions:
    yield Sided(action.player, ("red", "blue")[len(room[sides].team) % 2])


@game.command
def work(room: Context, command: Work) -> Actions:
    yield Worked(room.player, room.random.random())
    yield wages(room.player, room[settings].wage)
    yield Noted(team_of(room, room.player), command.note)
    yield scores.award(room, room.player)


@game.bot("apprentice", when=lambda view: view.player not in view[ledger].days, pause_seconds=0)
def apprentice(view: BotView) -> Work:
    return Work("Swept the floor")
