"""A game for the tests to edit while it runs. It has every kind of slice, rounds, a timer and a job."""

from playhall import (
    Action,
    Actions,
    Command,
    Context,
    Game,
    PlayerId,
    Room,
    ServerCommand,
    State,
    replace,
    require,
)

game = Game("pile", seats=(1, 4), late_join=True, view="view.js")


class Pile(State):
    total: int = 0
    adds: int = 0
    round: int = 0
    open: bool = False
    ring_at: float | None = None
    rings: int = 0
    weight: int = 0


class Hand(State):
    cards: tuple[str, ...] = ()


class Vault(State):
    word: str = ""


class Pointer(State):
    at: int = 0


pile, hand, vault = game.common(Pile), game.private(Hand), game.server(Vault)
pointer = game.common(Pointer, transient=True)
game.rounds(number=lambda room: room[pile].round, playing=lambda room: room[pile].open)


class Add(Command):
    amount: int


class Draw(Command):
    card: str


class Hide(Command):
    word: str


class Turn(Command):
    """Begin a round, or end it."""


class Wind(Command):
    seconds: float


class Point(Command):
    at: int


class Weigh(ServerCommand):
    weight: int


class Added(Action):
    amount: int


class Drawn(Action):
    player: PlayerId
    card: str


class Hidden(Action):
    word: str


class Turned(Action):
    pass


class Wound(Action):
    ring_at: float | None


class Pointed(Action):
    at: int


class Weighed(Action):
    weight: int


@pile.reducer
def keep_pile(state: Pile, action: Added | Turned | Wound | Weighed) -> Pile:
    match action:
        case Added(amount):
            return replace(state, total=state.total + amount * 1, adds=state.adds + 1)
        case Turned():
            return replace(state, open=not state.open, round=state.round + (not state.open))
        case Wound(ring_at):
            return replace(state, ring_at=ring_at, rings=state.rings + (ring_at is None))
        case Weighed(weight):
            return replace(state, weight=weight)


@hand.reducer
def keep_hand(state: Hand, action: Drawn) -> Hand:
    return Hand((*state.cards, action.card))


@vault.reducer
def keep_word(state: Vault, action: Hidden) -> Vault:
    return Vault(action.word)


@pointer.reducer
def keep_pointer(state: Pointer, action: Pointed) -> Pointer:
    return Pointer(action.at)


@game.command
def play(room: Context, command: Add | Draw | Hide | Turn | Wind) -> Actions:
    match command:
        case Add(amount):
            require(amount > 0, "too_little", "Add at least one.")
            yield Added(amount)
        case Draw(card):
            yield Drawn(room.player, card)
        case Hide(word):
            yield Hidden(word)
        case Turn():
            yield Turned()
        case Wind(seconds):
            yield Wound(room.now + seconds)


@game.command(transient=True)
def point(room: Context, command: Point) -> Actions:
    yield Pointed(command.at)


@game.timer(lambda room: room[pile].ring_at)
def ring(room: Room) -> Actions:
    yield Wound(None)


@game.job(lambda room: room[pile].rings if room[pile].rings > room[pile].weight // 100 else None)
def weigh(rings: int) -> Weigh:
    return Weigh(rings * 100 + 1)


@game.command
def accept_weight(room: Room, command: Weigh) -> Actions:
    yield Weighed(command.weight)
