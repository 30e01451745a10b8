"""The game, its slices, and the actions that change them."""

from typing import Annotated, Literal

import playhall
from playhall import Action, Map, Meta, PlayerId, State, field, replace
from playhall.games.scavenger.island import Island, Spot
from playhall.games.scavenger.items import Item
from playhall.social import Chat, Polls, Scores

game = playhall.Game(
    "scavenger",
    seats=(1, 50),
    summary="Roam an island for the things on your secret wish list, alone or in a crowd.",
    view="dist/view.js",
    locales="locales",
    table=True,
    late_join=True,
    grace_seconds=30,
)


class Settings(State):
    round_time: Annotated[int, Meta(ge=5, le=900, description="Seconds in a round, from the next one")] = 120
    item_count: Annotated[int, Meta(ge=5, le=60, description="Items on the island, from the next round")] = 15


class Round(State):
    phase: Literal["resting", "hunting", "results"] = "resting"
    number: int = 0
    deadline: float | None = None
    points: dict[PlayerId, int] = {}
    winners: tuple[PlayerId, ...] = ()
    played: bool = False  # Somebody has picked something up.


class Lying(State):
    item: Item
    spot: Spot
    dropped_by: PlayerId | None = None
    dropped_at: float = 0.0


class Ground(State):
    items: dict[str, Lying] = {}
    made: int = 0


class Bag(State):
    items: tuple[Item, ...] = ()


class Wishes(State):
    items: tuple[Item, ...] = ()


class Crowd(State):
    """Where players are. One who has no place here yet stands at their footprint."""

    at: Map[PlayerId, Spot] = field(default_factory=Map)


class Footprints(State):
    """Where each player last did something that was stored."""

    at: Map[PlayerId, Spot] = field(default_factory=Map)


class Paces(State):
    """For each player, the time by which they could have walked all the way they have come."""

    earned_by: Map[PlayerId, float] = field(default_factory=Map)


settings = game.settings(Settings)
island = game.common(Island)
current_round = game.common(Round)
ground = game.common(Ground)
bag = game.private(Bag)
wishes = game.private(Wishes)
footprints = game.common(Footprints)
crowd = game.common(Crowd, transient=True, sample_seconds=1)
paces = game.server(Paces, transient=True)

chat = Chat(game)
scores = Scores(game)
polls = Polls(chat, scores)


class RoundBegan(Action):
    """Clears the ground, every bag and every wish list."""

    deadline: float


class RoundEnded(Action):
    winners: tuple[PlayerId, ...]
    deadline: float


class Rested(Action):
    pass


class Appeared(Action):
    item: Item
    spot: Spot


# The next four have reducers on private slices, so only their player gets their fields.
class PickedUp(Action):
    player: PlayerId
    item: Item


class Dropped(Action):
    player: PlayerId
    item: Item
    spot: Spot
    at: float


class Delivered(Action):
    player: PlayerId
    items: tuple[Item, ...]


class Wished(Action):
    player: PlayerId
    items: tuple[Item, ...]


class Earned(Action):
    player: PlayerId
    points: int


class Stood(Action):
    player: PlayerId
    spot: Spot


class Departed(Action):
    player: PlayerId


class Walked(Action):
    player: PlayerId
    spot: Spot
    earned_by: float


class Vanished(Action):
    player: PlayerId


@current_round.reducer
def update_round(state: Round, action: RoundBegan | RoundEnded | Rested | Earned | PickedUp) -> Round:
    match action:
        case RoundBegan(deadline):
            return Round("hunting", state.number + 1, deadline)
        case RoundEnded(winners, deadline):
            return replace(state, phase="results", winners=winners, deadline=deadline)
        case Rested():
            return replace(state, phase="resting", deadline=None)
        case Earned(player, points):
            return replace(state, points=state.points | {player: state.points.get(player, 0) + points})
        case PickedUp():
            return replace(state, played=True)


@ground.reducer
def update_ground(state: Ground, action: RoundBegan | Appeared | PickedUp | Dropped) -> Ground:
    match action:
        case RoundBegan():
            return Ground(made=state.made)
        case Appeared(item, spot):
            return Ground(state.items | {item.id: Lying(item, spot)}, state.made + 1)
        case PickedUp(_, item):
            return replace(state, items={key: lying for key, lying in state.items.items() if key != item.id})
        case Dropped(player, item, spot, at):
            return replace(state, items=state.items | {item.id: Lying(item, spot, player, at)})


@bag.reducer
def update_bag(state: Bag, action: PickedUp | Dropped | Delivered) -> Bag:
    match action:
        case PickedUp(_, item):
            return Bag((*state.items, item))
        case Dropped(_, item):
            return Bag(tuple(held for held in state.items if held != item))
        case Delivered(_, items):
            return Bag(tuple(held for held in state.items if held not in items))


@bag.reducer_for_all
def empty_bag(state: Bag, action: RoundBegan) -> Bag:
    return Bag()


@wishes.reducer
def update_wishes(state: Wishes, action: Wished) -> Wishes:
    return Wishes(action.items)


@wishes.reducer_for_all
def forget_wishes(state: Wishes, action: RoundBegan) -> Wishes:
    return Wishes()


@footprints.reducer
def update_footprints(state: Footprints, action: Stood | Departed) -> Footprints:
    if isinstance(action, Departed):
        return Footprints(state.at.delete(action.player))
    return Footprints(state.at.set(action.player, action.spot))


@crowd.reducer
def update_crowd(state: Crowd, action: Walked | Vanished) -> Crowd:
    if isinstance(action, Vanished):
        return Crowd(state.at.delete(action.player))
    return Crowd(state.at.set(action.player, action.spot))


@paces.reducer
def update_paces(state: Paces, action: Walked | Vanished) -> Paces:
    if isinstance(action, Vanished):
        return Paces(state.earned_by.delete(action.player))
    return Paces(state.earned_by.set(action.player, action.earned_by))


def position(room: playhall.Reader, player: PlayerId) -> Spot:
    """Where a seated player is."""
    return room[crowd].at.get(player) or room[footprints].at[player]
