"""What the checker makes of a small game with teams, and of the slips that raise no error."""

import runpy

import pytest

from playhall import Action, Game, State
from playhall.testing import Checks, GameFault, assert_checks
from playhall.testing.checker import run
from playhall.testing.checker.budget import check

GAME = """
from playhall import *
from playhall.social import Chat

game = Game("raid", seats=(2, 4), late_join=True)
chat = Chat(game)

class Hideout(State):
    door: int = 0

class Hid(Action):
    team: str
    door: int

def team_of(room, player):
    return ("red", "blue")[room.seats.index(player) % 2] if player in room.seats else None

@game.private(Hideout, team=team_of).reducer
def keep(state, action: Hid):
    return Hideout(action.door)

def hide(room):
    yield Hid("red", room.random.randrange(100))

@game.on
def begin(room, action: Started):
    yield from hide(room)
    {line}
"""


def checks_with(line, folder):
    (folder / "raid.py").write_text(GAME.format(line=line))
    names = runpy.run_path(str(folder / "raid.py"))
    checks = Checks(names["game"])
    checks.secret(names["Hid"], "door")
    return checks


def test_a_team_may_know_its_own_secret_and_the_other_may_not(tmp_path):
    assert_checks(checks_with("pass", tmp_path), games=6, moves=20)
    leaky = checks_with("yield to(room.seats[0], Hid('blue', room.random.randrange(100)))", tmp_path)
    with pytest.raises(GameFault, match=r"Hid\.door reaches ann"):
        assert_checks(leaky, games=6, moves=20)


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("Finished()", "yield Finished"),
        ("hide(room)", "yield from hide"),
        ("to(ALL, Finished())", "yield to"),
        ("chat.announce('Go')", "yield chat.announce"),
    ],
)
def test_an_action_that_is_never_yielded_is_found_with_its_line(tmp_path, line, remedy):
    with pytest.raises(GameFault, match=rf"Write `{remedy}.*\n.*raid.py\", line 28"):
        assert_checks(checks_with(line, tmp_path), games=1, moves=5)


@pytest.mark.parametrize(
    ("options", "pointed_out"), [({}, True), ({"start": "ready"}, False), ({"late_join": True}, False)]
)
def test_seats_that_nobody_can_take_are_pointed_out(options, pointed_out):
    report = check(Checks(Game("guess", seats=(2, 6), **options)), games=1, moves=5)
    assert not report.problems
    assert ("seats=(2, 6) seats only 2" in repr(report)) == pointed_out


class Purse(State):
    coins: int = 0


class Tally(State):
    rounds: int = 0


class Paid(Action):
    coins: int


def double(old):
    return {"coins": old["coins"] * 2}


@pytest.mark.parametrize(
    ("upcasters", "told"),
    [
        ([("purse", 1, None, double), ("Paid", 2, None, double), ("Tally", 1, None, dict)], None),
        ([("Won", 1, "Earned", double), ("Earned", 2, "Paid", double)], None),
        ([("lottery", 1, None, lambda old: None)], None),
        ([("Purse", 1, None, double)], 'Did you mean "purse"?'),
        ([("Payd", 1, None, dict)], 'Did you mean "Paid"?'),
        ([("wallet", 1, "purze", double)], 'upcast("wallet", version=1) leads to "purze"'),
        ([("Won", 2, "Earned", double), ("Earned", 1, "Paid", double)], 'leads to "Earned"'),
    ],
)
def test_an_upcaster_that_leads_to_no_action_or_slice_is_pointed_out(upcasters, told):
    game = Game("bank", seats=1, version=3)
    game.common(Purse)
    game.action(Paid)
    game.results(Tally)
    for name, version, renamed_to, upgrade in upcasters:
        game.upcast(name, version=version, renamed_to=renamed_to)(upgrade)
    report = check(Checks(game), games=1, moves=5)
    assert not report.problems
    assert [told in each for each in report.advice] == ([True] if told else [])


def test_a_local_name_is_not_taken_for_a_generator(tmp_path):
    assert_checks(checks_with("pass\ndef other(hide): hide()", tmp_path), games=1, moves=5)


def test_an_endless_loop_is_stopped_and_shown(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "MOVE_CPU_SECONDS_MAX", 0.3)
    with pytest.raises(GameFault, match="A move that does not end") as fault:
        assert_checks(checks_with("while room.seats: room.after(None)", tmp_path))
    assert "line 28, in begin" in str(fault.value)
    assert "Played 1 game " in str(fault.value)
