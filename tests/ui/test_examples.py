"""Draughts and Crazy Eights, played through their views."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from playhall import AddBot, Start, replace
from playhall.loading import load_game
from playhall.testing import Screen, TestRoom
from tests.support.command import playhall

EXAMPLES = Path(__file__).parents[2] / "examples"


def rules_of(name):
    game = load_game(str(EXAMPLES / name))
    return sys.modules[game.rules.moves.list_moves.__module__]


def seated(rules, **state):
    """Ann and Bob, with these slices in place of the real ones."""
    room = TestRoom(rules.game, seed=1)
    for player in (room.join("ann"), room.join("bob")) * (rules.game.start == "ready"):
        player.send(Start())
    room.machine.state = room.machine.state | {name: change(room) for name, change in state.items()}
    for player in room.players.values():
        player.connect()
    return room, *map(Screen, room.players.values())


@pytest.mark.parametrize("name", ["draughts", "crazy_eights", "thin_ice"])
def test_it_is_short_and_typed_and_passes_the_checker(name, cache):
    folder = EXAMPLES / name
    assert (folder / "game.py").read_text(encoding="utf-8").count("\n") <= 200
    mypy = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", cache.mkdir("mypy-projects"), "."]
    typed = subprocess.run(mypy, cwd=folder, capture_output=True, text=True)
    assert typed.returncode == 0, typed.stdout
    checked = playhall("check", ".", "--games", "4", "--moves", "60", cwd=folder)
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_draughts_has_the_known_numbers_of_games_after_each_move():
    rules = rules_of("draughts")
    boards, counts = [rules.Board()], []
    for _ in range(6):
        paths = ((board, path) for board in boards for path in rules.legal_paths(board.squares, board.side))
        boards = [rules.move_piece(board, rules.Moved(path)) for board, path in paths]
        counts.append(len(boards))
    assert counts == [7, 49, 302, 1469, 7361, 36768]


def test_a_double_jump_is_forced_takes_three_picks_and_crowns():
    rules = rules_of("draughts")
    squares = """
        . . . . . . . .
        . . . . w . . .
        . . . . . . . .
        . . w . . . . .
        . r . . . . . .
        . . . . . . . .
        . . . . . . . .
        r . . . . . . .
    """
    room, ann, bob = seated(
        rules, board=lambda room: replace(room[rules.board], squares="".join(squares.split()))
    )
    assert "You must jump." in ann.text
    assert ann.lit == ["b4", "Resign"]
    assert sum(tag.get("marked", False) for tag in bob.find("Player")) == 1
    ann.press("b4")
    for pick in ("d6", "f8"):
        assert ann.lit == [pick]
        ann.press(pick)
    assert room[rules.board].squares.replace(".", "") == "Rr"
    assert "ann won" in bob.text
    assert not any(tag.get("marked") for tag in bob.find("Player"))
    assert bob.find("Cell")[0]["label"] == "h1"  # White sees the board from the other side.


def test_an_eight_asks_for_a_suit_which_the_next_player_must_follow():
    rules = rules_of("crazy_eights")
    hands = {"ann": rules.Hand((rules.EIGHT, 1)), "bob": rules.Hand((2, 41))}
    room, ann, bob = seated(
        rules,
        hand=lambda room: type(room[rules.hand])(hands),
        table=lambda room: replace(room[rules.table], pile=(13,)),
    )
    assert ann.lit == ["8 of clubs"]
    assert "Name a suit" not in ann.text
    ann.press("8 of clubs")
    assert "Name a suit" in ann.text
    ann.press("hearts")
    assert bob.lit == ["4 of hearts"]
    assert "3 of clubs" not in bob.text
    assert room[rules.table].turn == "bob"


@pytest.mark.parametrize("name", ["draughts", "crazy_eights"])
def test_pressing_whatever_is_lit_reaches_the_end_against_a_bot(name):
    game = rules_of(name).game
    room = TestRoom(game, seed=2, careful=False)
    ann = room.join("ann")
    ann.send(AddBot(next(iter(game.rules.bots))))
    if game.start == "ready":
        ann.send(Start())
    screen, chance = Screen(ann), random.Random(2)
    while room.members.phase == "playing":
        screen.press(chance.choice([name for name in screen.lit if name != "Resign"]))
    assert room.members.phase == "finished"
    room.verify_clients()
