"""Legal moves, found by trying commands or listed by the game."""

import enum
from collections.abc import Iterable
from typing import Annotated, Literal

import pytest

import playhall
from playhall import Action, AddBot, Command, DeclarationError, Meta, PlayerView, Reader, State, require
from playhall.core.declare.finite import every_command
from playhall.social import Chat, Polls
from playhall.testing import GameFault, TestRoom
from tests.core import fog

Small = Annotated[int, Meta(ge=1, le=3)]


class Heap(State):
    left: int = 4
    turn: int = 0


class Take(Command):
    count: Small


class Gamble(Command):
    number: Annotated[int, Meta(ge=0, le=9)]


class Boast(Command):
    text: str


class Wave(Command):
    pass


class Took(Action):
    count: int


def nim(gambles=False):
    game = playhall.Game("nim", seats=2)
    heap = game.common(Heap)
    Polls(Chat(game))

    @heap.reducer
    def shrink(state: Heap, action: Took) -> Heap:
        return Heap(state.left - action.count, 1 - state.turn)

    @game.command
    def take(room, command: Take):
        require(room.seats[room[heap].turn] == room.player, "not_your_turn", "Wait.")
        yield Took(command.count)

    @game.on
    def judge(room, action: Took):
        require(room[heap].left >= 0, "too_many", "There are not that many.")
        if not room[heap].left:
            yield playhall.Finished()

    @game.command
    def boast(room, command: Boast): ...

    @game.command(anytime=True)
    def wave(room, command: Wave): ...

    if gambles:

        @game.command
        def gamble(room, command: Gamble):
            require(room.random.randrange(10) == command.number, "lost", "No luck.")

    return game, heap


def seated(game, **options):
    room = TestRoom(game, **options)
    return room, room.join("ann"), room.join("bob")


def test_with_no_code_they_are_the_finite_commands_that_would_be_accepted():
    room = TestRoom(nim()[0])
    ann = room.join("ann")
    assert ann.moves == ()
    bob, cat = room.join("bob"), room.join("cat")
    assert (ann.moves, bob.moves, cat.moves) == ((Take(1), Take(2), Take(3)), (), ())
    ann.send(Take(2))
    assert (ann.moves, bob.moves) == ((), (Take(1), Take(2)))
    bob.send(Take(2))
    assert ann.moves == bob.moves == ()


def test_finding_them_changes_nothing_and_tells_nothing_of_chance():
    game, lists = nim(gambles=True)[0], set()
    for seed in range(8):
        room, ann, _ = seated(game, seed=seed)
        machine = room.machine
        before = dict(machine.state), machine.seq, machine.random.getstate(), bytes(ann.received)
        lists.add(ann.moves)
        assert (machine.state, machine.seq, machine.random.getstate(), ann.received) == before
    assert len(lists) == 1


def test_they_are_sent_only_in_a_game_that_says_so():
    game, _ = nim()
    assert "playhall_moves" not in seated(game)[1].state
    game.moves(Take)
    room, ann, bob = seated(game)
    ann.send(Take(3))
    assert ann.state["playhall_moves"] == {"Take": []}
    assert bob.state["playhall_moves"] == {"Take": [{"count": 1}]}
    room.restart()
    room.verify_clients()


def test_a_function_lists_them_from_a_players_view_for_seated_players_during_play():
    room, ann, bob = seated(fog.game)
    assert (ann.moves, bob.moves) == ((fog.Walk(1),), (fog.Walk(3), fog.Walk(5)))
    assert bob.state["playhall_moves"] == {"Walk": [{"to": 3}, {"to": 5}]}
    assert room.join("cat").moves == ()
    ann.send(fog.GiveUp())
    assert (bob.moves, bob.state["playhall_moves"]) == ((), {"Walk": []})


def test_a_fork_plays_by_them():
    room, _, _ = seated(nim()[0])
    fork = room.machine.fork()
    while options := [(seat, move) for seat in room.seats for move in fork.moves(seat)]:
        fork.play(*options[0])
    assert (fork.members.phase, fork.seq, room.members.phase) == ("finished", room.machine.seq + 4, "playing")


class Secret(State):
    number: int = 0


@pytest.mark.parametrize(
    ("slip", "says"), [("peeks", "cannot see the server slice"), ("strays", r"Iterable\[Take\]")]
)
def test_a_list_that_reads_a_secret_or_holds_another_command_is_a_fault(slip, says):
    game, _ = nim()
    secret = game.server(Secret)

    @game.moves
    def moves(view: PlayerView) -> Iterable[Take]:
        yield Take(view[secret].number) if slip == "peeks" else Wave()

    with pytest.raises(GameFault, match=says):
        seated(game)


@pytest.mark.parametrize("declared", [False, True])
def test_a_bot_gets_the_moves_that_were_tried_for_it(declared):
    game, heap = nim()
    if declared:
        game.moves(Take)

    @game.bot("greedy", when=lambda view: view[heap].turn if declared else view.moves)
    def greedy(view):
        return view.moves[-1]

    room = TestRoom(game)
    ann = room.join("ann")
    ann.send(AddBot("greedy"))
    ann.send(Take(2))
    assert room[heap].left == 0


class Suit(enum.Enum):
    RED = "red"
    BLACK = "black"


class Up(State, tag=True):
    by: Annotated[int, Meta(gt=0, lt=7, multiple_of=3)]


class Down(State, tag=True):
    hard: bool


class Pair(State, tag=True, array_like=True):
    hard: bool


class Chain(State):
    rest: "Chain | None" = None


def command_with(kind):
    return type(Command)("Made", (Command,), {"__annotations__": {"value": kind}, "__module__": __name__})


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        (bool | None, [False, True, None]),
        (Literal["a", "b"], ["a", "b"]),
        (Suit, list(Suit)),
        (Annotated[int, Meta(ge=-1, le=1, description="A step")], [-1, 0, 1]),
        (tuple[bool, Literal[5]], [(False, 5), (True, 5)]),
        (Annotated[tuple[Literal[1], ...], Meta(max_length=2)], [(), (1,), (1, 1)]),
        (Pair, [Pair(False), Pair(True)]),
        (Up | Down, [Up(3), Up(6), Down(False), Down(True)]),
        *((kind, None) for kind in (int, float, str, Chain, tuple[bool, ...], dict[str, bool])),
        (Annotated[int, Meta(ge=0, le=2**60)], None),
        (Annotated[tuple[Small, ...], Meta(max_length=90)], None),
    ],
)
def test_the_values_of_a_commands_type(kind, values):
    commands = every_command(command_with(kind), 100)
    assert (commands and [command.value for command in commands]) == values


def test_a_value_that_the_command_itself_rejects_is_left_out():
    class Swap(Command):
        one: bool
        other: bool

        def __post_init__(self):
            require(self.one != self.other, "same", "Pick two.")

    assert every_command(Swap, 100) == (Swap(False, True), Swap(True, False))


def bare(view): ...
def sees_all(room: Reader) -> Iterable[Take]: ...


@pytest.mark.parametrize(
    ("given", "remedy"),
    [
        ((bare,), "commands that it lists"),
        ((sees_all,), "what a player sees"),
        ((), "name commands"),
        ((Took,), "name commands"),
        ((Boast,), "too many to try"),
        ((Gamble,), "no handler yet"),
    ],
)
def test_a_mistake_in_the_declaration_names_its_remedy(given, remedy):
    with pytest.raises(DeclarationError, match=remedy):
        nim()[0].moves(*given)


def test_a_game_declares_its_moves_once():
    with pytest.raises(DeclarationError, match="already has its moves"):
        fog.game.moves(fog.GiveUp)
