import pytest

from playhall import Refused, Rename
from playhall.games.robots import game
from playhall.games.robots.puzzle import Move, play
from playhall.games.robots.rules import MOVES_MAX, SHOW_SECONDS, Submit
from playhall.games.robots.solver import DIRECTIONS
from playhall.games.robots.state import current, notebooks, polls, review, scores
from playhall.testing import TestRoom
from tests.robots.playing import CODE, PUZZLE, chat_lines, roundabout, say, shortest, submit, table, win_round

BEST = shortest(PUZZLE)


def ranking(room):
    return [(each.player, each.moves, each.robots) for each in room[current].standings]


def test_a_round_has_no_time_limit_until_someone_solves_it():
    room, _ = table("ada")
    room.advance(86_400)
    assert (room[current].number, room[current].open, room[current].deadline) == (1, True, None)


def test_the_timer_starts_afresh_only_for_someone_who_finds_the_room_empty():
    room, ada = table("ada")
    ada.leave()
    room.advance(5000)
    room.join("bob")
    room.advance(10)
    room.join("cy")
    assert room[current].started_at == 5000


def test_the_first_solution_starts_the_countdown_and_a_better_one_does_not_restart_it():
    room, ada, bob = table("ada", "bob", puzzle=CODE)
    room.advance(10)
    submit(ada, roundabout(PUZZLE, 2))
    assert room[current].deadline == 70
    room.advance(30)
    submit(bob, BEST)
    assert room[current].deadline == 70
    assert ranking(room) == [("bob", 3, 1), ("ada", 5, 2)]


def test_fewer_moves_win_then_more_robots_then_the_earlier():
    room, ada, bob, cy, dee = table("ada", "bob", "cy", "dee", puzzle=CODE)
    submit(ada, roundabout(PUZZLE, 3, extra_robots=3))
    submit(bob, roundabout(PUZZLE, 2))
    submit(dee, roundabout(PUZZLE, 2, extra_robots=2))
    submit(cy, roundabout(PUZZLE, 2, extra_robots=2))
    assert ranking(room) == [("dee", 5, 3), ("cy", 5, 3), ("bob", 5, 2), ("ada", 6, 4)]


def test_sending_an_equal_or_worse_solution_costs_a_player_nothing():
    room, ada, bob = table("ada", "bob", puzzle=CODE)
    for player, moves in ((ada, BEST), (bob, BEST), (ada, BEST), (ada, roundabout(PUZZLE, 1))):
        submit(player, moves)
    assert ranking(room) == [("ada", 3, 1), ("bob", 3, 1)]
    assert ada[notebooks].best == BEST


def test_at_zero_the_winner_scores_all_see_the_moves_and_the_robots_stay():
    room, ada, bob = table("ada", "bob", puzzle=CODE)
    moves = roundabout(PUZZLE, 1)
    submit(ada, moves)
    room.advance(59.9)
    assert bob[review].last is None
    room.advance(0.1)
    result = bob[review].last
    assert (result.best.player, result.moves, result.puzzle, result.code) == ("ada", moves, PUZZLE, CODE)
    assert len(result.optimal) == 3 and play(PUZZLE, result.optimal).solved
    assert (scores.of(room, "ada"), scores.of(room, "bob")) == (1, 0)
    assert chat_lines(room)[-1] == "ada wins with 4 moves and 2 robots. The shortest has 3."
    now = room[current]
    assert (now.number, now.open, now.deadline, now.standings) == (2, True, None, ())
    assert now.puzzle.robots == play(PUZZLE, moves).robots
    assert ada[notebooks].best == ()


def test_a_short_solo_starts_the_countdown_but_scores_nothing():
    room, ada = table("ada", puzzle=CODE, min_moves=4)
    submit(ada, BEST)
    assert room[current].deadline == 60
    room.advance(60)
    assert scores.of(room, "ada") == 0
    assert room[current].puzzle.robots == play(PUZZLE, BEST).robots


def test_a_short_solo_ranks_below_any_solution_that_can_score():
    room, ada, bob = table("ada", "bob", puzzle=CODE, min_moves=9)
    submit(ada, BEST)
    submit(bob, roundabout(PUZZLE, 3))
    submit(bob, BEST)
    assert ranking(room) == [("bob", 6, 2), ("ada", 3, 1)]
    room.advance(60)
    assert scores.of(room, "bob") == 1


def test_a_solo_of_exactly_min_moves_scores():
    room, ada = table("ada", puzzle=CODE, min_moves=3)
    win_round(room, ada)
    assert scores.of(room, "ada") == 1


def test_a_blocked_move_counts_neither_as_a_move_nor_as_a_robot():
    room, ada = table("ada", puzzle=CODE)
    others = (
        Move(color, way) for color in ("red", "green", "blue", "yellow", "silver") for way in DIRECTIONS
    )
    blocked = next(move for move in others if move.color != BEST[0].color and not play(PUZZLE, [move]).moves)
    submit(ada, (blocked, BEST[0], *BEST))
    assert ranking(room) == [("ada", 3, 1)]


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (Submit(1, ()), "not_solved"),
        (Submit(1, BEST[:-1]), "not_solved"),
        (Submit(0, BEST), "wrong_round"),
        (Submit(2, BEST), "wrong_round"),
        (Submit(1, (Move("pink", "up"),)), "bad_arguments"),
        (Submit(1, BEST * MOVES_MAX), "bad_arguments"),
    ],
)
def test_the_server_replays_and_refuses_what_is_no_solution(command, code):
    room, ada = table("ada", puzzle=CODE)
    with pytest.raises(Refused, match=code):
        ada.send(command)
    assert room[current].deadline is None


def test_a_solution_for_an_earlier_round_is_refused_even_if_it_fits_this_one():
    room, ada = table("ada")
    win_round(room, ada)
    with pytest.raises(Refused, match="already over"):
        ada.send(Submit(1, shortest(room[current].puzzle)))


def test_a_leader_who_has_left_still_wins_and_finds_the_point_on_return():
    room, ada, bob = table("ada", "bob")
    submit(bob)
    bob.leave()
    room.advance(60)
    bob.connect()
    assert ada[review].last.best.name == "bob"
    assert scores.of(room, "bob") == 1


def test_a_leader_has_one_name_after_a_rename_also_once_they_have_left():
    room, ada, bob = table("ada", "bob")
    submit(bob)
    bob.send(Rename("Robert"))
    assert ada[current].standings[0].name == "Robert"
    bob.leave()
    room.advance(60)
    assert chat_lines(room)[-1].startswith("Robert wins") and ada[review].last.best.name == "Robert"
    bob.connect()
    bob.send(Rename("Bobby"))
    ada.send(Rename("Adele"))
    assert ada[review].last.best.name == "Bobby"


def test_a_kicked_player_loses_their_solution_and_the_last_one_takes_the_countdown_along():
    room, ada, bob, cy = table("ada", "bob", "cy", puzzle=CODE)
    submit(bob)
    submit(cy, roundabout(PUZZLE, 1))
    say(ada, "/set kick bob")
    assert (ranking(room), room[current].deadline) == ([("cy", 4, 2)], 60)
    say(ada, "/set kick cy")
    room.advance(100)
    assert (room[current].number, room[current].deadline) == (1, None)
    win_round(room, ada)
    assert [scores.of(room, name) for name in ("ada", "bob", "cy")] == [1, 0, 0]


@pytest.mark.parametrize("dealer_is_late", [False, True])
def test_the_next_round_and_its_countdown_start_after_the_winning_moves(dealer_is_late):
    room, ada = table("ada", run_jobs=not dealer_is_late)
    if dealer_is_late:
        room.finish_job("search_puzzle")
    win_round(room, ada)
    if dealer_is_late:
        room.advance(1)
        room.finish_job("search_puzzle")
    assert (room[current].number, room[current].started_at) == (2, 60 + SHOW_SECONDS)
    submit(ada)
    assert room[current].deadline == 60 + SHOW_SECONDS + 60


def test_no_move_and_no_seed_leaves_the_server_before_the_round_ends():
    room, ada, bob = table("ada", "bob", puzzle=CODE)
    watcher = room.join("watcher", watch=True)
    submit(ada, roundabout(PUZZLE, 1))
    bob.disconnect()
    bob.connect()
    room.advance(59)
    seed = room.machine.state["deck"].seed.encode()
    assert b'"direction"' in ada.received
    for other in (bob, watcher):
        assert b'"direction"' not in other.received
    for anyone in (ada, bob, watcher):
        assert not any(secret in anyone.received for secret in (seed, b"optimal", b"seed"))
    room.advance(1)
    assert b"optimal" in bob.received and b'"direction"' in watcher.received


def test_the_next_puzzle_and_its_answer_stay_secret_too():
    room, ada, bob = table("ada", "bob")
    win_round(room, ada)
    bob.received.clear()
    submit(ada)
    room.advance(59)
    assert room.machine.state["deck"].ready
    assert not any(word in bob.received for word in (b'"direction"', b'"goal"', b"Prepared"))


def test_a_restart_resumes_the_countdown_and_the_poll():
    room = TestRoom(game, settings={"puzzle": CODE})
    ada, bob, _ = (room.join(name) for name in ("ada", "bob", "cy"))
    submit(bob, BEST)
    say(ada, "/poll countdown_time 20")
    room.advance(25)
    room.restart()
    assert (room[current].deadline, room[polls.polling].poll.deadline) == (60, 120)
    room.advance(35)
    assert (scores.of(room, "bob"), room[review].last.moves) == (1, BEST)
    room.advance(60)
    submit(ada)
    assert room[current].deadline == room.now + 20
