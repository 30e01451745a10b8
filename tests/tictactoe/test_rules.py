from random import Random

import pytest

from playhall import AddBot, BotView, Refused, Start
from playhall.games.tictactoe import bots, game
from playhall.games.tictactoe.rules import LINES, Board, Place, board, winning_line
from playhall.testing import TestRoom


@pytest.fixture
def room():
    room = TestRoom(game)
    room.join("ann")
    room.join("bob")
    return room


def play(room, *cells):
    for cell in cells:
        room.players[room[board].turn].send(Place(cell))


def drawn(room):
    marks = "".join(mark or "." for mark in room[board].cells)
    return f"{marks[:3]} {marks[3:6]} {marks[6:]}"


def result(room):
    return room.members.phase, room[board].ending, room.members.winners


@pytest.mark.parametrize("line", LINES)
def test_three_in_a_line_win(room, line):
    others = [cell for cell in range(9) if cell not in line]
    play(room, line[0], others[0], line[1], others[1], line[2])
    assert result(room) == ("finished", "line", ("ann",))
    assert room[board].line == line


def test_a_full_board_is_a_draw(room):
    play(room, 0, 1, 2, 4, 3, 5, 7, 6, 8)
    assert drawn(room) == "xox xoo oxx"
    assert result(room) == ("finished", "draw", ())


def test_a_line_made_with_the_last_square_wins(room):
    play(room, 0, 1, 2, 3, 4, 5, 7, 6, 8)
    assert drawn(room) == "xox oxo oxx"
    assert result(room) == ("finished", "line", ("ann",))


@pytest.mark.parametrize(
    ("player", "cell", "code"),
    [
        ("ann", 0, "not_your_turn"),
        ("bob", 4, "cell_taken"),
        ("bob", 9, "bad_arguments"),
        ("eve", 0, "not_seated"),
    ],
)
def test_illegal_moves_are_refused(room, player, cell, code):
    room.join("eve")
    play(room, 4)
    with pytest.raises(Refused, match=code):
        room.players[player].send(Place(cell))
    assert drawn(room) == "... .x. ..."


def test_whoever_waited_twenty_seconds_wins_also_across_a_restart(room):
    room.advance(19)
    play(room, 4)
    room.advance(19.5)
    room.restart()
    assert room.members.phase == "playing"
    room.advance(0.5)
    assert result(room) == ("finished", "timeout", ("ann",))


def test_the_time_for_a_move_is_a_setting():
    room = TestRoom(game, settings={"turn_seconds": 3})
    room.join("ann")
    room.join("bob")
    room.advance(3)
    assert result(room) == ("finished", "timeout", ("bob",))


def test_a_matched_rival_who_never_arrives_loses():
    room = TestRoom(game, matched=("ann", "bob"))
    room.join("bob")
    room.advance(20)
    assert result(room) == ("finished", "timeout", ("bob",))


def test_a_friend_may_take_their_time_to_arrive():
    room = TestRoom(game)
    room.join("ann")
    room.advance(3600)
    assert room.members.phase == "waiting"


def test_leaving_forfeits_but_a_watchers_leaving_does_not(room):
    room.join("eve").leave()
    assert room.members.phase == "playing"
    room.players["ann"].leave()
    assert result(room) == ("finished", "left", ("bob",))


def test_leaving_after_the_end_changes_no_result(room):
    play(room, 0, 3, 1, 4, 2)
    room.players["ann"].leave()
    assert result(room) == ("finished", "line", ("ann",))


def test_the_other_player_starts_each_rematch(room):
    starters = []
    for _ in range(3):
        starters.append(room[board].turn)
        assert drawn(room) == "... ... ..."
        play(room, 0, 3, 1, 4, 2)
        for player in room.players.values():
            player.send(Start())
    assert starters == ["ann", "bob", "ann"]


@pytest.mark.parametrize("level", ["easy", "perfect"])
def test_a_bot_plays_whole_games_and_takes_a_rematch(level):
    room = TestRoom(game)
    ann = room.join("ann")
    ann.send(AddBot(level))
    for starter in room.seats:
        assert room[board].x == starter
        while room.members.phase == "playing":
            ann.send(Place(room[board].cells.index(None)))
        assert room[board].ending in ("line", "draw")
        ann.send(Start())


def choice(bot, cells, mark, seed):
    return bot(BotView({"board": Board(cells, **{mark: "bot"})}, "bot", Random(seed))).cell


@pytest.mark.parametrize(("mark", "rival"), ["xo", "ox"])
def test_the_perfect_bot_loses_to_no_line_of_play(mark, rival):
    positions = {(None,) * 9} if mark == "x" else set(bots.moves((None,) * 9, rival).values())
    while positions:
        assert not any(winning_line(cells, rival) for cells in positions)
        answered = {
            bots.moves(cells, mark)[choice(bots.perfect, cells, mark, seed)]
            for cells in positions
            for seed in range(4)
            if None in cells
        }
        going_on = (cells for cells in answered if not winning_line(cells, mark))
        positions = {reply for cells in going_on for reply in bots.moves(cells, rival).values()}


def test_the_easy_bot_takes_a_win_but_may_miss_a_threat():
    def choices(marks):
        cells = tuple(None if mark == "." else mark for mark in marks.replace(" ", ""))
        return {choice(bots.easy, cells, "o", seed) for seed in range(20)}

    assert choices("xx. oo. x..") == {5}
    assert choices("xx. o.. ...") - {2}
