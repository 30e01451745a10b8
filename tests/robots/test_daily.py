"""The daily puzzle, on a fake date."""

import re

import pytest

from playhall import Refused
from playhall.core.declare.codec import encode
from playhall.games.robots import dealer, game, solver
from playhall.games.robots.codes import write_code
from playhall.games.robots.daily import Daily, OpenDaily, SubmitDaily, daily, daily_deck
from playhall.games.robots.dealer import find_puzzle, search_of_day
from playhall.games.robots.practice import Continue, GiveUp, Hint
from playhall.games.robots.puzzle import Solution, play
from playhall.games.robots.rules import Submit
from playhall.games.robots.state import current, lines, review, today
from playhall.testing import TestHall
from tests.robots.playing import chat_lines, roundabout, say, shortest

MONDAY, TUESDAY = "2029-01-01", "2029-01-02"
DAY = 86_400
A_MOVE = re.compile(rb'"(up|down|left|right)"')


@pytest.fixture
def hall():
    return TestHall(game, day=MONDAY)


def enter(hall, name, **settings):
    room = hall.room(settings=settings or game.presets["Daily puzzle"], careful=False)
    return room, room.join(name)


def begin(hall, name):
    room, player = enter(hall, name)
    player.send(OpenDaily(hall.day))
    return room, player


def solve(player, extra_moves=0):
    seen = player[daily]
    player.send(SubmitDaily(seen.day, roundabout(seen.puzzle, extra_moves)))


def refusal(player, command):
    with pytest.raises(Refused) as refused:
        player.send(command)
    return refused.value.code


def board(hall, **options):
    return [(entry.name, entry.value) for entry in hall.leaderboard("daily", **options).entries]


def test_a_server_has_one_puzzle_a_day_and_another_server_has_another(hall):
    room, ann = begin(hall, "ann")
    first = ann[daily].puzzle
    assert begin(hall, "bob")[1][daily].puzzle == first
    room.restart()
    assert ann[daily].puzzle == first
    assert begin(TestHall(game, day=MONDAY, seed=1), "ann")[1][daily].puzzle.board != first.board
    hall.advance(DAY)
    assert begin(hall, "bob")[1][daily].puzzle.board != first.board


@pytest.mark.parametrize("weekday", range(7))
def test_each_day_of_the_week_adds_a_move(weekday):
    puzzle, optimal = find_puzzle(search_of_day(f"2029-01-0{weekday + 1}", "a week"))
    assert len(optimal) in (weekday + 4, weekday + 5) and play(puzzle, optimal).solved


@pytest.mark.parametrize("handicap", ["none", "no time", "little memory", "no triple table"])
def test_the_seed_alone_decides_the_puzzle(handicap, monkeypatch):
    """The code is written out, since another deal would change every earlier day under its board."""
    if handicap == "no time":
        ticks = iter(range(0, 10**12, 3600))
        monkeypatch.setattr("time.monotonic", lambda: next(ticks))
        monkeypatch.setattr(dealer, "monotonic", lambda: next(ticks))
    elif handicap == "little memory":
        real = dealer.solve_puzzle

        def cramped(puzzle, seconds, longest, megabytes):
            return real(puzzle, seconds, longest) if megabytes > 200 else Solution(None, proven=False)

        monkeypatch.setattr(dealer, "solve_puzzle", cramped)
    elif handicap == "no triple table":
        monkeypatch.setattr(solver, "COMPILED", False)
    found = find_puzzle(search_of_day("2029-01-05", "pinned"))
    monkeypatch.undo()
    assert write_code(found.puzzle) == "IpYrlMNZrEah2lJq7sltZZeaDQ_ml9SkMXWxuvcA2UHK"


def test_the_clock_starts_at_first_sight_and_no_other_room_restarts_it(hall):
    early_room, early = enter(hall, "ann")
    hall.advance(100)
    assert early[daily].ready and b"walls" not in early.received
    assert refusal(early, SubmitDaily(MONDAY, early_room[daily_deck].optimal)) == "not_opened"
    begin(hall, "ann")
    hall.advance(30)
    early.send(OpenDaily(MONDAY))  # This room has not heard of the other.
    assert early_room.now - early[daily].started_at == 30
    hall.advance(12)
    room, late = enter(hall, "ann")
    assert room.now - late[daily].started_at == 42
    solve(late)
    assert board(hall) == [("ann", (len(shortest(late[daily].puzzle)), 42))]


def test_the_board_goes_by_moves_and_then_time_and_keeps_each_players_best(hall):
    (_, ann), (_, bob), (_, cat) = (begin(hall, name) for name in ("ann", "bob", "cat"))
    least = len(shortest(ann[daily].puzzle))
    for player, extra_moves in ((ann, 2), (bob, 1), (cat, 1), (ann, 0), (ann, 1), (bob, 1)):
        hall.advance(10)
        solve(player, extra_moves)
    solve(enter(hall, "ann")[1], 2)
    assert board(hall) == [("ann", (least, 40)), ("bob", (least + 1, 20)), ("cat", (least + 1, 30))]
    assert [(each.value, each.players) for each in hall.leaderboard("daily").counts] == [
        (least, 1),
        (least + 1, 2),
    ]
    assert ann[daily].days[MONDAY].moves == least and ann[daily].solved == 1
    assert refusal(ann, SubmitDaily(MONDAY, ())) == "not_solved"


def test_two_times_that_read_the_same_share_a_place(hall):
    players = [begin(hall, name)[1] for name in ("ann", "bob")]
    hall.advance(5)
    for player in players:
        hall.advance(0.3)
        solve(player)
    assert [(entry.rank, entry.value[1]) for entry in hall.leaderboard("daily").entries] == [(1, 5), (1, 5)]


def test_a_streak_counts_solved_days_in_a_row(hall):
    streaks = []
    for solves in (True, True, False, True):
        _, ann = begin(hall, "ann")
        before = ann[daily].streak
        if solves:
            solve(ann, 1)
            solve(ann)
        streaks.append((before, ann[daily].streak))
        ann.leave()
        hall.advance(DAY)
    assert streaks == [(0, 1), (1, 2), (2, 2), (0, 1)]
    assert hall.profile("ann").longest == 2


def test_nothing_is_given_away_until_midnight_and_then_all_is(hall):
    room, ann = begin(hall, "ann")
    guest, watcher = room.join("guest"), room.join("watcher", watch=True)
    puzzle, seed = ann[daily].puzzle, room[today].seed
    solve(ann, 1)
    for command in (Hint(0), GiveUp(0), Continue()):
        assert refusal(ann, command) == "not_practice"
    assert refusal(ann, Submit(0, shortest(puzzle))) == "wrong_round"
    assert refusal(ann, OpenDaily(TUESDAY)) == "wrong_day"
    say(ann, "/set new_game")
    say(ann, "/set reset_board")
    room.restart()
    hall.advance(DAY / 2 - 1)
    for sent in (ann.received, guest.received, watcher.received, encode(room.machine.view(None))):
        assert not A_MOVE.search(sent) and b"DailySolved" not in sent
        assert write_code(puzzle).encode() not in sent and seed.encode() not in sent
        assert (b"walls" in sent) == (sent is ann.received)
    assert all(result.replay is None for result in hall.results)

    hall.advance(2)
    last = ann[review].last
    assert (
        last.code == write_code(puzzle) and play(puzzle, last.optimal).solved and A_MOVE.search(ann.received)
    )
    assert ann[lines].examined and len(ann[lines].moves) == len(last.optimal) + 1
    assert (ann[daily].day, ann[daily].ended, ann[daily].puzzle) == (TUESDAY, MONDAY, None)
    assert room[today].seed.encode() not in ann.received
    assert refusal(ann, SubmitDaily(MONDAY, last.optimal)) == "wrong_day"
    assert board(hall) == [] and len(board(hall, day=MONDAY)) == 1
    room.verify_replay()
    room.verify_clients()


def test_a_daily_room_has_no_rounds_whatever_else_it_is_given(hall):
    room, ann = enter(hall, "ann", daily=True, practice=True, day="2028-12-31")
    ann.send(OpenDaily(MONDAY))
    assert refusal(ann, Hint(0)) == refusal(ann, GiveUp(0)) == "wrong_round"
    assert room[current].puzzle is None


def test_an_ordinary_room_has_no_daily_and_reads_no_diary(hall):
    room, ann = enter(hall, "ann", practice=True)
    assert refusal(ann, OpenDaily(MONDAY)) == "not_daily" and ann[daily] == Daily()
    assert not any(b"Record" in entry for entry in room.log)


def test_a_day_can_be_practised_only_once_it_is_over(hall):
    puzzle = begin(hall, "ann")[1][daily].puzzle
    for too_soon in ({"day": MONDAY}, {"day": TUESDAY}, {"puzzle": write_code(puzzle)}):
        room, bob = enter(hall, "bob", practice=True, **too_soon)
        assert bob[current].puzzle.board != puzzle.board and "once its day is over" in chat_lines(room)[0]
    hall.advance(3 * DAY)
    assert enter(hall, "bob", practice=True, puzzle=write_code(puzzle))[1][current].puzzle == puzzle
    _, bob = enter(hall, "bob", practice=True, day=" 20290101 ", difficulty="hard", must_turn=True)
    assert bob[current].puzzle == puzzle
    bob.send(GiveUp(1))
    assert len(bob[review].last.optimal) == len(shortest(puzzle))
    bob.send(Continue())
    assert bob[current].number == 2 and bob[current].puzzle != puzzle
    assert board(hall, day=MONDAY) == []


@pytest.mark.parametrize("day", ["yesterday", "2029-02-30", "0001-01-01"])
def test_a_day_that_has_no_puzzle_is_refused(hall, day):
    with pytest.raises(Refused) as refused:
        enter(hall, "ann", day=day)
    assert refused.value.code == "bad_day"
