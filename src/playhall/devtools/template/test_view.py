from game import game, secret

from playhall.testing import Screen, TestRoom


def test_the_player_on_turn_can_press_the_number_and_win():
    room = TestRoom(game, seed=1)
    ann, bob = Screen(room.join("ann")), Screen(room.join("bob"))
    assert (len(ann.lit), len(bob.lit)) == (100, 0)

    ann.press(str(room[secret].number))

    assert "ann won" in bob.text
