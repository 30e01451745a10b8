"""Snowballs: run between the walls, and hit whoever you can see."""

from typing import Annotated

import motion

from playhall import (
    Action,
    Actions,
    BotView,
    Command,
    Finished,
    Game,
    Left,
    Meta,
    PlayerId,
    Reader,
    Room,
    Seated,
    Started,
    State,
    replace,
)

game = Game("snowballs", seats=(2, 8), view="view.js", start="ready", late_join=True, rematch=True)
game.summary = "Duck behind the walls, and pelt whoever you can see."

SPOTS = ((70, 70), (890, 570), (890, 70), (70, 570), (370, 220), (590, 420), (600, 60), (360, 580))
REACH, PUSH_SPEED, DIZZY_STEPS = motion.RADIUS + 10, 330, 36


class Settings(State):
    seconds: Annotated[int, Meta(ge=10, le=900, description="Seconds in a game")] = 120
    hits: Annotated[int, Meta(ge=1, le=99, description="Hits that win it at once")] = 10


class Field(State):
    size: tuple[float, float] = (motion.WIDTH, motion.HEIGHT)
    walls: tuple[tuple[float, float, float, float], ...] = motion.WALLS
    deadline: float | None = None
    hits: dict[PlayerId, int] = {}


class Body(State):
    x: float = 0.0
    y: float = 0.0
    face_x: int = 10
    face_y: int = 0
    slide_x: int = 0
    slide_y: int = 0
    dizzy: int = 0  # Steps in which one can neither throw nor be hit.
    reload: int = 0
    flight: int = 0  # Steps that the snowball has left.
    ball_x: float = 0.0
    ball_y: float = 0.0
    ball_dx: float = 0.0
    ball_dy: float = 0.0


class Sight(State):
    figures: dict[PlayerId, tuple[int, int, int]] = {}  # x, y, and whether they are dizzy.
    balls: dict[str, tuple[int, int]] = {}


class Steer(Command):
    dx: Annotated[int, Meta(ge=-10, le=10)] = 0
    dy: Annotated[int, Meta(ge=-10, le=10)] = 0
    throw: bool = False
    aim_x: Annotated[int, Meta(ge=-2000, le=2000)] = 0
    aim_y: Annotated[int, Meta(ge=-2000, le=2000)] = 0


class Began(Action):
    deadline: float


class Hit(Action):
    by: PlayerId
    victim: PlayerId


settings = game.settings(Settings)
field = game.common(Field)
body = game.private(Body, transient=True, sample_seconds=0.5)
steering = game.inputs(Steer, rewind_seconds=0.6)
steering.predict(body, motion.step)


@field.reducer
def keep_score(state: Field, action: Began | Hit) -> Field:
    if isinstance(action, Began):
        return Field(deadline=action.deadline)
    return replace(state, hits=state.hits | {action.by: state.hits.get(action.by, 0) + 1})


@game.on
def begin(room: Room, action: Started) -> Actions:
    yield Began(room.now + room[settings].seconds)
    for player, spot in zip(room.seats, room.random.sample(SPOTS, len(SPOTS)), strict=False):
        yield body.set(player, Body(*spot))


@game.on
def arrive(room: Room, action: Seated) -> Actions:
    yield body.set(action.player, Body(*room.random.choice(SPOTS), dizzy=DIZZY_STEPS))


@game.on
def depart(room: Room, action: Left) -> Actions:
    if room.members.phase == "playing" and len(room.seats) < 2:
        yield Finished(room.seats)


@game.timer(lambda room: room[field].deadline)
def finish(room: Room) -> Actions:
    hits = room[field].hits
    most = max(hits.get(player, 0) for player in room.seats)
    yield Finished(tuple(player for player in room.seats if most and hits.get(player) == most))


@game.tick(hz=30)
def land_snowballs(room: Room) -> Actions:
    for player, thrower in room[body].items():
        if not thrower.flight:
            continue
        # A snowball meets the others where its thrower sees them, so what looks like a hit is one.
        for rival, seen in room.seen_by(player)[body].items():
            near = (seen.x - thrower.ball_x) ** 2 + (seen.y - thrower.ball_y) ** 2 < REACH**2
            if near and rival != player and rival in room.seats and not room[body, rival].dizzy:
                x, y = int(thrower.ball_dx * PUSH_SPEED), int(thrower.ball_dy * PUSH_SPEED)
                yield body.set(rival, replace(room[body, rival], slide_x=x, slide_y=y, dizzy=DIZZY_STEPS))
                yield body.set(player, replace(room[body, player], flight=0))
                yield Hit(player, rival)
                if room[field].hits[player] >= room[settings].hits:
                    yield Finished((player,))
                    return
                break


@game.derived
def sight(room: Reader, player: PlayerId | None) -> Sight:
    """Watchers see nobody, or a second tab would look over the walls. A stranger's replay shows all."""
    others, figures, balls = dict(room[body].items()), {}, {}
    me = others.pop(player or "", None)
    sees_all = player is None or room.members.phase == "finished"
    for who, other in others.items():
        if sees_all or (me and motion.in_sight(me.x, me.y, other.x, other.y)):
            figures[who] = (int(other.x), int(other.y), 1 if other.dizzy else 0)
        if other.flight and (sees_all or (me and motion.in_sight(me.x, me.y, other.ball_x, other.ball_y))):
            name = str(int(other.ball_dx * 4999 + other.ball_dy * 997))  # Its thrower may be hidden.
            balls[name] = (int(other.ball_x), int(other.ball_y))
    return Sight(figures, balls)


def play(view: BotView, wobble: int, zeal: float) -> Steer:
    me, random = view[body], view.random
    dx, dy = me.face_x, me.face_y
    while random.random() < 0.1 or motion.is_solid(me.x + dx * 5, me.y + dy * 5) or not (dx or dy):
        dx, dy = random.choice((-10, 0, 10)), random.choice((-10, 0, 10))
    rivals = [(x - int(me.x), y - int(me.y)) for x, y, dizzy in view[sight].figures.values() if not dizzy]
    if not rivals or random.random() > zeal:
        return Steer(dx, dy)
    x, y = min(rivals, key=lambda way: abs(way[0]) + abs(way[1]))
    return Steer(dx, dy, True, x + random.randint(-wobble, wobble), y + random.randint(-wobble, wobble))


steering.bot("easy", every_seconds=0.2)(lambda view: play(view, wobble=70, zeal=0.15))
steering.bot("hard")(lambda view: play(view, wobble=20, zeal=0.4))
