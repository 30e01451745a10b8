from collections import Counter
from math import dist
from random import Random

import pytest

from playhall import replace
from playhall.games.robots import dealer
from playhall.games.robots.board import CENTRE, CORNERS, SYMBOLS, random_board
from playhall.games.robots.dealer import LENGTHS, Search, find_puzzle
from playhall.games.robots.puzzle import Solution, play
from playhall.games.robots.solver import Board
from playhall.games.robots.state import current, deck
from tests.robots.playing import CODE, PUZZLE, roundabout, say, shortest, submit, table, win_round


@pytest.mark.parametrize("seed", range(25))
def test_a_board_has_its_sixteen_goals_in_corners_spread_over_the_quadrants(seed):
    board = random_board(Random(seed))
    Board(board.walls)  # Refuses a wall that is set on one side only.
    assert [(goal.color, goal.shape) for goal in board.goals] == list(SYMBOLS)
    places = [divmod(goal.square, 16) for goal in board.goals]
    nooks = {(y // 8, x // 8, board.walls[16 * y + x]) for y, x in places}
    assert nooks == {(south, east, corner) for south in (0, 1) for east in (0, 1) for corner in CORNERS}
    assert all(0 < x < 15 and 0 < y < 15 and dist((y, x), (7.5, 7.5)) > 2 for y, x in places)
    sides = Counter(bits.bit_count() for square, bits in enumerate(board.walls) if square not in CENTRE)
    assert set(sides) == {0, 1, 2}
    rim, centre, spurs, goals = 64, 8, 2 * 8, 4 * 16
    assert sides[1] + 2 * sides[2] == rim + centre + spurs + goals


def test_no_goal_repeats_on_a_board_and_every_puzzle_takes_two_moves_or_more():
    room, ada = table("ada", puzzles_before_new_board=16)
    goals = {}
    for _ in range(40):
        puzzle = room[current].puzzle
        assert len(shortest(puzzle)) == len(room[deck].optimal) >= 2
        assert play(puzzle, room[deck].optimal).solved
        goals.setdefault(puzzle.board, []).append(puzzle.goal)
        win_round(room, ada)
    assert len(goals) == 3
    assert all(len(set(played)) == len(played) for played in goals.values())


def test_a_board_lasts_ten_puzzles():
    room, ada = table("ada")
    boards = []
    for _ in range(11):
        boards.append(room[current].puzzle.board)
        win_round(room, ada)
    assert len(set(boards[:10])) == 1 and boards[10] != boards[0]


@pytest.mark.parametrize(("difficulty", "least", "most"), [("easy", 2, 4), ("medium", 5, 7), ("hard", 8, 14)])
def test_difficulty_picks_by_the_length_of_the_shortest_solution(difficulty, least, most):
    room, ada = table("ada", difficulty=difficulty)
    for _ in range(12):
        assert least <= len(shortest(room[current].puzzle)) <= most
        win_round(room, ada)


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_a_board_with_no_goal_of_the_wanted_difficulty_left_is_replaced(difficulty):
    goals = tuple(
        goal for goal in range(16) if len(shortest(replace(PUZZLE, goal=goal))) in LENGTHS["medium"]
    )
    assert goals
    puzzle, optimal = find_puzzle(Search("seed", difficulty, PUZZLE.board, PUZZLE.robots, goals))
    assert puzzle.board != PUZZLE.board and len(optimal) in LENGTHS[difficulty]


def test_when_the_only_goal_left_is_already_reached_a_new_board_is_dealt():
    robots = play(PUZZLE, shortest(PUZZLE)).robots
    puzzle, optimal = find_puzzle(Search("seed", "any", PUZZLE.board, robots, (PUZZLE.goal,)))
    assert puzzle.board != PUZZLE.board and len(optimal) >= 2


def test_a_solver_too_slow_for_hard_puzzles_still_deals_a_proven_one(monkeypatch):
    clock, solve = [0.0], dealer.solve_puzzle

    def slow_solve(puzzle, seconds, longest):
        result = solve(puzzle, 60, 6)
        clock[0] += 0.1 if result.moves else seconds
        return result if result.moves else Solution(None, proven=False)

    monkeypatch.setattr(dealer, "solve_puzzle", slow_solve)
    monkeypatch.setattr(dealer, "monotonic", lambda: clock[0])
    puzzle, optimal = find_puzzle(Search("seed", "hard"))
    assert play(puzzle, optimal).solved and 2 <= len(optimal) <= 6
    assert clock[0] <= dealer.CHOOSY_SECONDS + dealer.GOAL_SECONDS


def test_the_next_puzzle_is_ready_at_zero_also_after_the_lead_has_changed():
    room, ada, bob = table("ada", "bob", puzzle=CODE)
    submit(ada, roundabout(PUZZLE, 2))
    submit(bob, roundabout(PUZZLE, 1))
    room.run_jobs = False
    room.advance(60)
    assert (room[current].number, room[current].open) == (2, True)
    assert room[current].puzzle.robots == play(PUZZLE, roundabout(PUZZLE, 1)).robots


def test_a_round_skipped_in_its_countdown_has_its_next_puzzle_ready_too():
    room, ada = table("ada", puzzle=CODE)
    submit(ada)
    room.run_jobs = False
    say(ada, "/set new_game")
    assert (room[current].number, room[current].puzzle.robots) == (2, PUZZLE.robots)


def test_a_lead_taken_at_the_last_moment_is_dealt_for_as_soon_as_the_search_ends():
    room, ada = table("ada", puzzle=CODE)
    room.run_jobs = False
    submit(ada)
    room.advance(60)
    assert not room[current].open
    room.restart()
    room.finish_jobs()
    assert room[current].open and room[current].puzzle.robots == play(PUZZLE, shortest(PUZZLE)).robots


def test_an_empty_room_wants_no_job_and_no_timer():
    room, ada = table("ada", run_jobs=False)
    assert room.machine.agenda.work
    room.finish_jobs()
    submit(ada)
    ada.disconnect()
    assert not room.machine.agenda.work
    room.advance(3600)
    assert not room.machine.agenda.work and room.machine.agenda.deadline is None
    ada.connect()
    room.finish_jobs()
    assert (room[current].number, room[current].open) == (2, True)
