"""Each detector finds its deliberate fault and shortens the way there, and a sound game passes."""

from functools import cache

import pytest

import playhall
from playhall import DeclarationError, Refused
from playhall.testing import Checks, GameFault, TestRoom
from playhall.testing.checker.budget import check
from tests.check import faulty


@cache
def first_problem(fault):
    """Stop at the first game that shows a problem."""
    for seed in range(0, 100, 5):
        if problems := check(faulty.make(fault), games=5, seed=seed, moves=60).problems:
            return problems[0]
    pytest.fail(f"{fault!r} was not found")


def test_a_sound_game_passes_although_one_shuffle_deals_open_and_hidden_cards():
    report = check(faulty.make(), games=40, moves=60)
    assert (report.problems, report.notes()) == ([], [])
    assert min(report.secrets.values()) > 30
    assert report.finished > 10


@pytest.mark.parametrize(
    ("fault", "kind", "says", "last_step", "moves_max"),
    [
        ("third pass raises", "exception", "IndexError: one pass too many", "", 10),
        ("leaver looked up", "exception", "ValueError", "", 7),
        ("timer stays", "exception", "`time_out` left its deadline", "room.advance(", 8),
        ("bot raises", "exception", "`simple` failed: KeyError", "room.finish_job(", 8),
        ("reducer mutates", "impure", "`update_table` mutates", "", 6),
        ("reducer counts", "impure", "`update_table` gives different results", "", 5),
        ("reducer reads a global", "replay", "`ledger.stamp`", "room.restart()", 8),
        ("handler mutates server", "replay", "`ledger.notes`", "room.restart()", 7),
        ("handler mutates common", "client", "`table.news`", "room.verify_clients()", 7),
        ("global chance", "unrepeatable", "room.random", "", 5),
        ("dealt to all", "leak", "Dealt.cards reaches", "# The secret", 5),
        ("local variable", "leak", "every other outcome of chance", "# The secret", 5),
        ("derived later", "leak", "Dealt.cards reaches", "", 8),
        ("refusal tells", "leak", "has that card", "# Refused: not_yours", 6),
        ("told on return", "leak", "Dealt.cards reaches", "", 8),
        ("bet told", "leak", "Bet.amount reaches", "# The secret", 6),
    ],
)
def test_a_fault_is_found_and_shortened(fault, kind, says, last_step, moves_max):
    problem = first_problem(fault)
    assert problem.kind == kind, problem
    assert says in problem.message
    assert last_step in problem.steps[-1]
    assert len([step for step in problem.steps if "reseed" not in step]) <= moves_max, problem


@pytest.mark.parametrize(
    "fault", ["third pass raises", "timer stays", "handler mutates server", "handler mutates common"]
)
def test_the_printed_steps_are_a_test_that_fails_in_the_same_way(fault):
    problem = first_problem(fault)
    names = {**vars(playhall), **vars(faulty), "TestRoom": TestRoom, "game": faulty.make(fault).game}
    with pytest.raises(GameFault) as caught:
        exec("\n".join(problem.steps), names)
    assert str(caught.value) == problem.message


@pytest.mark.parametrize("fault", ["third pass raises", "derived later"])
def test_the_seed_alone_shows_a_problem_again(fault):
    problem = first_problem(fault)
    assert check(faulty.make(fault), games=1, seed=problem.seed, moves=60).problems == [problem]


def test_an_exception_is_reported_once_with_the_authors_line():
    (problem,) = check(faulty.make("third pass raises"), games=10).problems
    assert 'raise IndexError("one pass too many")' in problem.traceback
    assert "machine.py" not in problem.traceback


def test_it_names_a_command_that_random_moves_never_get_accepted():
    report = check(faulty.make(supply_moves=False), games=10)
    assert report.never_accepted == ["Show"]
    assert "Show was never accepted (refused as wrong_password" in str(report)


def test_it_says_when_no_leak_was_looked_for():
    assert "No leak was looked for" in str(check(faulty.make().game, games=1))


def test_hidden_from_chooses_the_viewers():
    def problems(hidden_from):
        checks = Checks(faulty.make("dealt to all").game)
        checks.secret(faulty.Dealt, "cards", hidden_from=hidden_from, until=faulty.Shown)
        return check(checks, games=5, moves=30).problems

    assert problems(lambda room, dealt, viewer: False) == []
    (leak,) = problems(lambda room, dealt, viewer: viewer not in room.seats)
    assert any("watch=True" in step for step in leak.steps)


def test_vary_supplies_the_other_value():
    checks = Checks(faulty.make("dealt to all").game)
    checks.secret(faulty.Dealt, "cards", vary=lambda room, dealt: playhall.replace(dealt, cards=(77,)))
    (leak,) = check(checks, games=1, moves=30).problems
    assert "cards=(77,)" in leak.message


def test_without_until_a_secret_is_hidden_for_ever():
    checks = Checks(faulty.make().game)
    checks.secret(faulty.Dealt, "cards")
    (leak,) = check(checks, games=10).problems
    assert leak.kind == "leak"


def test_mistakes_in_checks_name_the_remedy():
    game = faulty.make().game
    with pytest.raises(DeclarationError, match="action or command"):
        Checks(game).secret(faulty.Hand, "cards")
    with pytest.raises(DeclarationError, match="player, cards"):
        Checks(game).secret(faulty.Dealt, "card")
    with pytest.raises(DeclarationError, match="hidden_from"):
        Checks(game).secret(faulty.Dealt, "cards", until=lambda room: True)
    with pytest.raises(Refused, match="no settings"):
        Checks(game, settings=[{"speed": 1}])
