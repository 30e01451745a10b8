"""Timers, jobs and bots."""

import pytest

from playhall import (
    Action,
    AddBot,
    Command,
    Game,
    PlayerId,
    ServerCommand,
    State,
    WentOffline,
    replace,
    require,
)
from playhall.core.run.work import perform
from playhall.testing import GameFault, TestRoom

game = Game("agenda", seats=(1, 3), late_join=True)


class Clock(State):
    deadline: float | None = None
    then: str = "clear"
    rang: tuple[float, ...] = ()


class Sum(State):
    asked: int | None = None
    answers: tuple[int, ...] = ()
    turn: PlayerId | None = None


class Hand(State):
    card: str = ""


class Deck(State):
    top: str = "DECK"


class Arm(Command):
    deadline: float
    then: str = "clear"


class Ask(Command):
    number: int


class Deal(Command):
    to: PlayerId


class Play(Command):
    card: str


class Square(ServerCommand):
    value: int


class Armed(Action):
    deadline: float | None
    then: str


class Rang(Action):
    at: float


class Asked(Action):
    number: int


class Answered(Action):
    value: int


class Dealt(Action):
    player: PlayerId
    card: str


class TurnGiven(Action):
    turn: PlayerId | None


clock = game.common(Clock)
sums = game.common(Sum)
hand = game.private(Hand)
deck = game.server(Deck)


@clock.reducer
def update_clock(state, action: Armed | Rang):
    if isinstance(action, Rang):
        return replace(state, rang=(*state.rang, action.at))
    return replace(state, deadline=action.deadline, then=action.then)


@sums.reducer
def update_sums(state, action: Asked | Answered | TurnGiven):
    match action:
        case Asked(number):
            return replace(state, asked=number)
        case Answered(value):
            return replace(state, answers=(*state.answers, value))
        case TurnGiven(turn):
            return replace(state, turn=turn)


@hand.reducer
def take(state, action: Dealt):
    return Hand(action.card)


@game.command
def obey(room, command: Arm | Ask | Deal | Play | Square):
    match command:
        case Arm(deadline, then):
            yield Armed(deadline, then)
        case Ask(number):
            yield Asked(number)
        case Square(value):
            yield Answered(value)
        case Deal(to):
            yield from (Dealt(seat, f"card of {seat}") for seat in room.seats)
            yield TurnGiven(to)
        case Play(card):
            require(card == room[hand, room.player].card, "not_yours", "That is not your card.")
            yield TurnGiven(None)


@game.timer(lambda room: room[clock].deadline)
def ring(room):
    state = room[clock]
    yield Rang(room.now)
    deadlines = {"clear": None, "repeat": state.deadline + 10, "stay": state.deadline}
    yield Armed({**deadlines, "creep": state.deadline + 1e-9}[state.then], state.then)


@game.on
def object_to_absence(room, action: WentOffline):
    require(room[clock].then != "object", "no", "Nobody may go.")


@game.job(lambda room: room[sums].asked)
def square(number: int):
    return Square(number**2)


def my_turn(view):
    return view[sums].turn == view.player


game.bot("honest", when=my_turn)(lambda view: Play(view[hand].card))
game.bot("nosy", when=my_turn)(lambda view: Play(view[deck].top))
game.bot("clumsy", when=my_turn)(lambda view: Play("another card"))


@pytest.fixture
def room():
    return TestRoom(game, run_jobs=False)


@pytest.fixture
def ann(room):
    return room.join("ann")


def test_a_timer_fires_once_at_its_deadline(room, ann):
    ann.send(Arm(5))
    room.advance(4.9)
    assert room[clock].rang == ()
    room.advance(100)
    assert room[clock].rang == (5,)


def test_moving_a_deadline_moves_the_timer_and_a_restart_keeps_it(room, ann):
    ann.send(Arm(5))
    ann.send(Arm(8, "repeat"))
    room.restart()
    room.advance(30)
    assert room[clock].rang == (8, 18, 28)


def test_a_repeating_timer_catches_up_after_a_pause(room, ann):
    ann.send(Arm(10, "repeat"))
    room.now = 35
    room.advance(0)
    assert room[clock].rang == (35, 35, 35)


@pytest.mark.parametrize("then", ["stay", "creep", "raise"])
def test_a_timer_left_in_the_past_is_reported_once_and_does_not_spin(room, ann, then):
    reports = []
    room.machine.report = room.machine.agenda._report = lambda message, error: reports.append(message)
    ann.send(Arm(5, then))
    room.now = 6
    room.advance(100)
    ann.send(Ask(1))
    room.advance(100)
    (report,) = reports
    assert ("ring failed" if then == "raise" else "`ring` left its deadline in the past") in report
    assert room.machine.agenda.deadline is None

    ann.send(Arm(300))
    room.advance(100)
    assert room[clock].rang[-1] == 300


def test_a_handler_cannot_keep_a_disconnected_player_online(room, ann):
    ann.send(Arm(1000, "object"))
    ann.disconnect()
    assert not room.members.people["ann"].online


def test_a_job_runs_once_for_each_input(room, ann):
    for number in (3, 3, 4):
        ann.send(Ask(number))
        room.finish_jobs()
    assert room[sums].answers == (9, 16)


def test_a_stale_answer_is_dropped(room, ann):
    ann.send(Ask(3))
    work = room.machine.agenda.work["square"]
    ann.send(Ask(4))
    assert room.machine.finish_work("square", work, perform(game, work, 0), 0) is None
    room.finish_jobs()
    assert room[sums].answers == (16,)


def test_a_restart_asks_again(room, ann):
    ann.send(Ask(3))
    room.restart()
    room.finish_jobs()
    assert room[sums].answers == (9,)


def deal_to_bot(room, ann, level):
    ann.send(AddBot(level))
    bot = room.seats[1]
    ann.send(Deal(bot))
    return bot


def test_a_bot_is_given_its_own_view_alone_and_plays_ordinary_commands(room, ann):
    bot = deal_to_bot(room, ann, "honest")
    given = room.machine.agenda.work[bot].input.decode()
    assert f"card of {bot}" in given
    assert "card of ann" not in given
    assert "DECK" not in given
    room.finish_jobs()
    assert room[sums].turn is None


def test_a_bot_cannot_read_a_server_slice(room, ann):
    deal_to_bot(room, ann, "nosy")
    with pytest.raises(KeyError, match="cannot see the server slice"):
        room.finish_jobs()


def test_a_bots_refused_move_is_reported_and_not_tried_again(room, ann):
    deal_to_bot(room, ann, "clumsy")
    with pytest.raises(GameFault, match=r"`clumsy`.*not_yours"):
        room.finish_jobs()
    assert room.machine.agenda.work == {}


def test_a_bots_answer_outlives_changes_that_its_turn_does_not_depend_on(room, ann):
    bot = deal_to_bot(room, ann, "honest")
    work = room.machine.agenda.work[bot]
    room.join("eve", watch=True)
    assert room.machine.finish_work(bot, work, perform(game, work, 0), 0) is not None


def test_bots_rest_when_no_person_is_left(room, ann):
    deal_to_bot(room, ann, "honest")
    ann.leave()
    assert room.machine.agenda.work == {}
