"""The built-in bots, samplers, and a bot that takes over a seat."""

from random import Random

import pytest

from playhall import AddBot, BotView, Command, DeclarationError, Game, Leave, Reader, Start, State, members
from playhall.agents import add_bots
from playhall.agents.sampling import sample_state
from playhall.agents.search import Search
from playhall.client import Client, Disconnected
from playhall.core.members.membership import Expel
from playhall.games.tictactoe import game as tictactoe
from playhall.games.tictactoe.rules import Place
from playhall.testing import TestHall, TestRoom
from playhall.testing.checker.budget import check
from tests.agents.fresh import HERE, fresh


def searched(room, player, playouts=300, seed=0):
    view = BotView(room.machine.views.lazy(room.machine.state, player), player, Random(seed))
    return Search(room.game, 0, playouts).choose(view)


def four_after(columns):
    four = fresh("four")
    room = TestRoom(four.game, careful=False)
    players = room.join("ann"), room.join("bob")
    for number, column in enumerate(columns):
        players[number % 2].send(four.Drop(column))
    return four, room


@pytest.mark.parametrize("level", ["random", "search"])
def test_one_line_gives_a_game_bots_that_wait_for_their_turn_and_never_resign(level):
    four = fresh("four")
    add_bots(four.game, think_seconds=0.005)
    room, random = TestRoom(four.game), Random(1)
    ann = room.join("ann")
    ann.send(AddBot(level))
    while room.members.phase == "playing":
        assert room[four.rack].turn == "ann"
        ann.send(random.choice([move for move in ann.moves if move != four.Resign()]))
    assert not any(b'"Resign"' in entry for entry in room.log)


def test_search_takes_a_win():
    four, room = four_after([0, 6, 1, 6, 2, 5])
    assert searched(room, "ann") == four.Drop(3)


def test_search_blocks_a_loss():
    four, room = four_after([0, 6, 0, 6, 0])
    assert searched(room, "bob", 600) == four.Drop(0)


def test_search_plays_by_listed_moves_which_clients_need_not_get():
    room = TestRoom(tictactoe)
    x, o = room.join("ann"), room.join("bob")
    x.send(Place(0)), o.send(Place(4)), x.send(Place(1))
    assert searched(room, "bob") == Place(2)
    assert "playhall_moves" not in o.state and len(o.moves) == 6


def test_search_declines_hidden_state_without_a_sampler():
    tricks = fresh("tricks")
    with pytest.raises(DeclarationError, match=r"hidden state \(`hand`, `stock`\).*@game.sampler"):
        add_bots(tricks.game, "search")
    add_bots(tricks.game, "random")


def test_bots_need_moves():
    with pytest.raises(DeclarationError, match="legal moves"):
        add_bots(Game("empty", seats=2))
    four = fresh("four")

    class Taunt(Command):
        text: str

    @four.game.command
    def taunt(room, command: Taunt): ...

    with pytest.raises(DeclarationError, match="Taunt has too many values"):
        add_bots(four.game)
    four.game.moves(four.Drop, sent=False)
    add_bots(four.game)


def test_search_chooses_alike_whatever_the_others_hold():
    tricks = fresh("tricks")
    tricks.game.sampler(tricks.guess)
    room = TestRoom(tricks.game)
    for player in [room.join("ann"), room.join("bob")]:
        player.send(Start())
    other = room.fork()
    hands = room.machine.state["hand"].set("bob", tricks.Hand(room[tricks.stock].cards[:3]))
    other.machine.state = room.machine.state | {"hand": hands}
    picks = [[searched(each, "ann", 8, seed) for seed in range(12)] for each in (room, other)]
    assert picks[0] == picks[1] and len(set(picks[0])) > 1


def test_check_passes_a_sound_sampler_and_does_not_wait_for_search():
    tricks = fresh("tricks")
    tricks.game.sampler(tricks.guess)
    add_bots(tricks.game, "search", think_seconds=3600)
    report = check(tricks.game, games=10, moves=40)
    assert not [problem for problem in report.problems if problem.kind == "sample"]
    assert report.accepted["Play"]


def test_a_sampler_need_not_guess_the_record_that_a_derived_slice_shows():
    tricks = fresh("tricks")
    tricks.game.sampler(tricks.guess)
    records = tricks.game.results().records()

    class Known(State):
        ready: bool = False

    @tricks.game.derived
    def known(room: Reader, player: str | None) -> Known:
        return Known(records.ready(room, player))

    report = check(tricks.game, games=5, moves=30)
    assert not [problem for problem in report.problems if problem.kind == "sample"]
    assert report.accepted["Play"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t, view, sample: sample | {t.hand: {view.player: t.Hand((99,))}}, "`hand.cards`: [99]"),
        (lambda t, view, sample: {t.hand: sample[t.hand]}, "leaves out the hidden slice `stock`"),
        (lambda t, view, sample: sample | {t.stock: t.Stock(["x"])}, "does not match its declaration"),
        (lambda t, view, sample: view[t.stock], "cannot see the server slice `stock`. Show what they"),
    ],
)
def test_check_reports_a_sample_that_disagrees_with_the_view(spoil, message):
    tricks = fresh("tricks")
    tricks.game.sampler(lambda view: spoil(tricks, view, tricks.guess(view)))
    problems = check(tricks.game, games=3, moves=30).problems
    assert any(problem.kind == "sample" and message in problem.message for problem in problems), problems


@pytest.fixture
def taken():
    four = fresh("four")
    add_bots(four.game, "random")
    four.game.take_over("random")
    room = TestRoom(four.game)
    return four, room, room.join("ann"), room.join("bob")


@pytest.mark.parametrize("how", ["leave", "disconnect"])
def test_a_bot_plays_for_someone_who_left_until_they_are_back(taken, how):
    four, room, ann, bob = taken
    getattr(ann, how)()
    room.advance(60)
    assert (room.seats, room[four.rack].turn) == (("ann", "bob"), "bob")
    assert room.members.people["ann"].bot == "random" and room.members.people["bob"].owner
    room.restart()
    ann.connect()
    bob.send(four.Drop(0))
    assert room[four.rack].turn == "ann" and room.members.people["ann"].bot is None
    ann.send(four.Drop(0))
    room.verify_clients()


def test_the_result_counts_someone_who_was_taken_over_as_having_left():
    four = fresh("four")
    add_bots(four.game, "random")
    four.game.take_over("random")
    four.game.results()
    hall = TestHall(four.game)
    room = hall.room(matched=["ann", "bob"])
    ann, bob = room.join("ann"), room.join("bob")
    ann.leave(), bob.send(four.Resign())
    players = hall.results[0].players
    assert (players["ann"].left, players["ann"].bot, players["ann"].place) == (True, False, 2)


async def test_on_a_server_search_takes_over_and_hands_the_seat_back(start_server, tmp_path):
    offer = (
        "from playhall.agents import add_bots\nadd_bots(game, think_seconds=0.05)\ngame.take_over('search')\n"
    )
    (tmp_path / "four.py").write_text((HERE / "four.py").read_text() + offer)
    four, server = fresh("four"), start_server(tmp_path / "four.py")
    async with Client(server.url) as one, Client(server.url) as two:
        name = await one.create_room("four")
        ann, bob = await one.join("four", name), await two.join("four", name)
        await ann.send(Leave())
        with pytest.raises(Disconnected, match="left"):
            await ann.until(lambda: False)
        await bob.until(lambda: bob[four.rack].turn == bob.you)
        back = await one.join("four", name)
        await bob.send(four.Drop(0))
        await back.until(lambda: back[four.rack].turn == ann.you)
        await back.send(four.Drop(0))
        assert back[members].people[ann.you].bot is None and sum(map(len, back[four.rack].columns)) == 3


def test_no_bot_takes_over_for_the_last_person(taken):
    _, room, ann, bob = taken
    ann.leave(), bob.leave()
    assert room.seats == ("ann",)


def test_no_bot_takes_over_for_someone_who_was_kicked(taken):
    _, room, *_ = taken
    room.send(Expel("bob", 60))
    assert room.seats == ("ann",)


def test_a_trial_game_has_no_date_unless_the_sampler_guesses_one():
    game = Game("dated", seats=1)
    today = game.today()
    room = TestHall(game, day="2031-05-17").room()
    room.join("ann")
    view = BotView(room.machine.views.lazy(room.machine.state, "ann"), "ann", Random(0))
    assert sample_state(game, view)[today.name] == today.kind()
    game.sampler(lambda view: {today: today.kind(day="2031-05-17")})
    assert sample_state(game, view)[today.name].day == "2031-05-17"
