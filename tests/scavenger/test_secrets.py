from playhall import Map
from playhall.games.scavenger.carrying import Drop
from playhall.games.scavenger.state import Wishes, bag, wishes
from tests.scavenger.walks import fetch, island, junk_for, visit_chest


def test_a_newcomer_hears_nothing_of_what_is_carried_or_put_in_the_chest():
    room, ada = island("ada")
    wish = ada[wishes].items[0]
    fetch(room, ada, wish)
    bo = room.join("bo")
    room.restart()
    visit_chest(room, ada)
    assert {"name": "Earned", "args": {"player": "ada", "points": 1}} in bo.heard
    assert wish.name.encode() in ada.received
    assert wish.name.encode() not in bo.received
    assert f'"{wish.id}"'.encode() not in bo.received


def test_others_hear_that_something_was_picked_up_but_not_by_whom():
    room, ada, bo = island("ada", "bo")
    fetch(room, ada, junk_for(room, ada)[0])
    assert all(action == {"name": "PickedUp"} for action in bo.heard if action["name"] == "PickedUp")
    assert {"name": "PickedUp"} in bo.heard


def test_another_wish_list_changes_no_byte_that_a_rival_gets():
    def play(secret):
        room, ada, bo = island("ada", "bo")
        first, second, *others = junk_for(room, ada)
        planted = Wishes(tuple(others[secret : secret + 3]))
        room.machine.state["wishes"] = Map({**room[wishes], "ada": planted})
        fetch(room, ada, first)
        fetch(room, ada, second)
        ada.send(Drop(first.id, 0))
        bo.disconnect()
        bo.connect()
        assert ada[bag].items == (second,)
        ada.leave()
        return bo.received

    assert play(0) == play(4)
