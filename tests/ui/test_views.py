"""Views in Python, read and pressed with no browser."""

import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from playhall import DeclarationError, Game, Leave, PlayerView, Reader, t, ui
from playhall.loading import load_game
from playhall.testing import GameFault, Screen, TestRoom, assert_checks
from playhall.ui.slips import COLORS
from tests.ui import noughts
from tests.ui.noughts import Place

HERE = Path(__file__).parent


@pytest.fixture(params=["listed", "tried"])
def room(request, tmp_path):
    game = noughts.game
    if request.param == "tried":
        (tmp_path / "tried.py").write_text((HERE / "noughts.py").read_text().replace("@game.moves\n", ""))
        game = load_game(str(tmp_path / "tried.py"))
    room = TestRoom(game)
    for name in ("ann", "bob", "eve"):
        room.join(name)
    return room


@pytest.fixture
def gallery():
    room = TestRoom(load_game(str(HERE / "gallery")))
    return Screen(room.join("ann")), Screen(room.join("eve", watch=True))


def drawn(show):
    game = Game("drawn", seats=1)
    game.render(show)
    return Screen(TestRoom(game).join("ann"))


def test_a_game_is_played_by_pressing_what_is_legal(room):
    ann, bob, eve = map(Screen, room.players.values())
    assert (ann.text, bob.text) == ("Your turn", "ann's turn")
    assert (len(ann.lit), bob.lit, eve.lit) == (9, [], [])
    ann.press("row 1, column 1")
    with pytest.raises(AssertionError, match="'X' cannot be pressed now"):
        bob.press("X")
    with pytest.raises(AssertionError, match="not on the screen"):
        bob.press("Resign")
    for screen, place in (
        (bob, "2, column 1"),
        (ann, "1, column 2"),
        (bob, "2, column 2"),
        (ann, "1, column 3"),
    ):
        screen.press(f"row {place}")
    assert (ann.text, eve.text) == ("You won!\nX X X O O", "ann won\nX X X O O")
    room.verify_clients()


def test_one_changed_cell_sends_one_small_patch(room):
    eve = room.players["eve"]
    eve.received.clear()
    Screen(room.players["ann"]).press("row 2, column 2")
    patch = msgspec.json.decode(eve.received)["patch"]
    assert [(path[2:], value) for path, value in patch if path[0] == "playhall_view"] == [
        (["children", 0], {"t": "Turn", "player": "bob"}),
        (["children", 1, "children", 4], {"t": "Cell", "content": "X", "on_click": ["Place", {"cell": 4}]}),
    ]


def test_the_checker_passes_a_game_with_a_view(room):
    assert_checks(room.game, games=3)


def test_the_moves_are_sent_once_whichever_is_declared_first():
    game = Game("late", seats=1)
    game.render(lambda view: ui.Button("Go", Place(0)))

    @game.command
    def place(room, command: Place): ...

    game.moves(Place)
    assert list(game.rules.derived) == ["playhall_view", "playhall_moves"]
    assert Screen(TestRoom(game).join("ann")).lit == ["Go"]


def test_picks_narrow_the_legal_moves_and_send_nothing_until_one_is_left(gallery):
    ann, eve = gallery
    assert ann.lit == ["place 0", "Wave"]
    ann.press("place 0")
    assert ann.lit == ["place 1"]
    ann.press("place 1")
    assert ann.lit == ["place 2", "Done"]
    assert "content" in eve.find("Cell")[0]
    ann.press("Done", "place 1", "place 2", "place 3", "place 3", "place 4")
    assert ann.lit == ["gold", "tin"]
    ann.press("tin")
    assert eve.find("Cell")[4]["content"]["content"] == {"t": "Shape", "kind": "crown"}


def test_a_command_outside_the_list_follows_its_handlers_options(gallery):
    ann, eve = gallery
    assert eve.lit == ["Wave"]
    with pytest.raises(AssertionError, match="no form"):
        eve.submit("Say it", your_word="hi")
    ann.submit("Say it", your_word="hi")
    assert "\nhihi\n" in eve.text


def test_a_list_is_spread_out_and_what_is_absent_keeps_its_place():
    screen = drawn(lambda view: ui.Column(None, False, [], ["a", ["b"]], (n for n in (0, 1))))
    assert screen.find("Column")[0]["children"] == ["", "", "", "a", "b", 0, 1]


@pytest.mark.parametrize("several", [list, set, iter])
def test_it_can_be_the_turn_of_several(several):
    game = Game("at-once", seats=3)

    @game.render
    def show(view):
        return ui.Turn(several(view.seats[1:]), hint="Bid.")

    room = TestRoom(game)
    screens = [Screen(room.join(name)) for name in ("ann", "bob", "cat")]
    assert [screen.text for screen in screens] == ["Waiting for bob and cat", *["Your turn\nBid."] * 2]


def test_nothing_is_drawn_in_the_waiting_room():
    game = Game("pair", seats=2)
    game.render(lambda view: ui.Player(view.seats[1]))
    room = TestRoom(game)
    ann = Screen(room.join("ann"))
    assert ann.text == ""
    room.join("bob")
    assert ann.text == "bob"


@pytest.mark.parametrize(
    ("make", "remedy"),
    [
        (lambda: None, "must return one element"),
        (lambda: ui.Button("Go", Place), "This is the class Place"),
        (lambda: ui.Card(on_click=print), "on_click takes a command"),
        (lambda: ui.Column(ui.PlayAgain), "Call it to make an element: PlayAgain"),
        (lambda: ui.Cell(Place(1)), "cannot be drawn"),
        (lambda: ui.Cell(on_click=ui.Pick(Place(1), 1)), "takes a command's class"),
        (lambda: ui.Form(Place, given={"cel": 1}), "no field `cel`. Its fields are: cell"),
        (lambda: ui.Row({"ann": 3}), "{'ann': 3} cannot be drawn"),
        (lambda: ui.Player(Place(1)), "ui.Player takes a player's id"),
        (lambda: ui.Player("ann", on_click=Place), "This is the class Place"),
        (lambda: ui.Turn(0), "ui.Turn takes a player's id"),
        (lambda: ui.Card("Q", "heart"), "no suit 'heart'. There are: clubs, diamonds, hearts"),
        (lambda: ui.Shape("disc"), "no shape 'disc'. There are: circle"),
        (lambda: ui.Grid([], columns=0), "at least one column"),
        (lambda: ui.Grid([ui.Piece("pink")], columns=1), "no colour 'pink'"),
        (lambda: ui.Piece("red", ui.Shape("star", "#fc0")), "no colour '#fc0'"),
        (lambda: ui.Hand([ui.Card(1, color="Blue")]), "one of: red, orange"),
        (lambda: ui.Text(t("{name} folds.")), "no value for {name}"),
        (lambda: ui.Button(t("{a}!", a=t("{b} of {c}", b=1)), Place(1)), "no value for {c}"),
        (lambda: ui.Row(ui.Image("sun.svg", "Sun")), "ui.Image needs a folder"),
        (lambda: ui.Component("meter.js"), "ui.Component needs a folder"),
        (lambda: ui.Sidebar(ui.Row(), ui.Chat()), "playhall.social.Chat(game)"),
        (lambda: ui.Poll(), "playhall.social.Polls(game)"),
    ],
)
def test_a_slip_in_a_view_names_the_function_and_the_remedy(make, remedy):
    def show(view):
        return make()

    with pytest.raises(GameFault, match=f"`show` failed.*{re.escape(remedy)}"):
        drawn(show)


def test_a_colour_may_be_that_of_a_player_who_has_left():
    game = Game("kept", seats=2)
    game.render(lambda view: ui.Row(ui.Piece("bob"), ui.Piece("#A0b1c2"), *map(ui.Piece, COLORS)))
    room = TestRoom(game)
    ann, bob = room.join("ann"), room.join("bob")
    bob.send(Leave())
    room.restart()
    assert "bob" not in room.members.people and len(Screen(ann).find("Piece")) == 13


def test_the_named_colours_are_those_that_the_browser_draws():
    source = (HERE.parents[1] / "web/render/draw.tsx").read_text(encoding="utf-8")
    assert tuple(re.findall(r'(\w+): "#\w{6}"', source)) == COLORS


def test_naming_slips_leaves_the_game_itself_lenient():
    game = Game("lenient", seats=1)
    game.render(lambda view: ui.Piece("pink"))
    with pytest.raises(GameFault):
        TestRoom(game).join("ann")
    assert Screen(TestRoom(game, careful=False).join("ann")).text == "pink piece"


def test_a_view_is_declared_once_and_from_a_players_view():
    def peek(room: Reader): ...

    def show(view: PlayerView): ...

    for game, function, remedy in (
        (Game("a", seats=1), peek, "what a player sees"),
        (Game("b", seats=1, view="view.js"), show, "Remove one"),
        (noughts.game, show, "already has"),
    ):
        with pytest.raises(DeclarationError, match=remedy):
            game.render(function)


def test_mypy_strict_accepts_every_element_and_finds_slips(tmp_path, cache):
    slips = ['ui.Button("Go", Place)', 'ui.Card("A", "spade")', "ui.Grid([])", "ui.Pick(Place(1), 1)"]
    head = "from noughts import Place\nfrom playhall import ui\n"
    (tmp_path / "slips.py").write_text(head + "\n".join(slips))
    files = [HERE / "noughts.py", HERE / "gallery/game.py", tmp_path / "slips.py"]
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", cache.mkdir("mypy-projects"), *files]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.findall(r"(\w+\.py:\d+): error", output) == [f"slips.py:{line}" for line in (3, 4, 5, 6)], (
        output
    )


def test_the_docs_name_every_element():
    page = (HERE.parents[1] / "docs/authors/python-views.md").read_text(encoding="utf-8")
    assert [name for name in ui.__all__ if not re.search(rf"`(ui\.)?{name}\b", page)] == []
