import pytest

from playhall import Refused, Sit
from playhall.games.scavenger import game
from playhall.games.scavenger.carrying import Drop
from playhall.games.scavenger.rounds import RESULTS_SECONDS, Hunt
from playhall.games.scavenger.state import bag, current_round, ground, position, scores, settings, wishes
from playhall.games.scavenger.supply import all_items
from playhall.social import Say
from playhall.testing import TestHall, TestRoom
from tests.scavenger.walks import fetch, island, junk_for, visit_chest, walk


def score(room, player):
    fetch(room, player, next(item for item in player[wishes].items if item.id in room[ground].items))
    visit_chest(room, player)


def finish_phase(room):
    room.advance(room[current_round].deadline - room.now + 0.001)


@pytest.mark.parametrize(("round_time", "board"), [(120, [("bo", 1)]), (121, [])])
def test_a_round_of_the_usual_length_counts_for_the_best_round_board(round_time, board):
    hall = TestHall(game)
    room = hall.room(settings={"round_time": round_time}, careful=False)
    _, bo = room.join("ada"), room.join("bo")
    score(room, bo)
    finish_phase(room)
    (result,) = hall.results
    assert (result.replay, result.players["bo"].won) == ("/replay/scavenger/room-1/round/1", True)
    assert result.players["ada"].place == 2
    assert [(entry.name, entry.value) for entry in hall.leaderboard("best-round").entries] == board


def test_the_most_points_win_and_the_next_round_starts_afresh():
    room, ada, bo = island("ada", "bo", careful=True)
    score(room, bo)
    fetch(room, ada, junk_for(room, ada)[0])
    old_items = set(all_items(room))
    finish_phase(room)
    assert (room[current_round].phase, room[current_round].winners) == ("results", ("bo",))
    assert ada.state["chat_log"]["lines"][-1]["text"] == "bo won round 1 with 1 point."
    room.advance(RESULTS_SECONDS)
    assert (room[current_round].number, room[current_round].points, ada[bag].items) == (2, {}, ())
    assert len(set(all_items(room)) - old_items) == len(room[ground].items) == 15
    assert set(ada[wishes].items) < set(all_items(room))
    assert scores.of(room, "bo") == 1


def test_equal_points_share_the_round():
    room, ada, bo = island("ada", "bo")
    score(room, ada)
    score(room, bo)
    finish_phase(room)
    assert room[current_round].winners == ("ada", "bo")


def test_nothing_is_picked_up_dropped_or_scored_after_the_whistle():
    room, ada = island("ada")
    wish = ada[wishes].items[0]
    fetch(room, ada, wish)
    finish_phase(room)
    visit_chest(room, ada)
    walk(room, ada, next(iter(room[ground].items.values())).spot)
    assert (ada[bag].items, room[current_round].points) == ((wish,), {})
    with pytest.raises(Refused, match="no_round"):
        ada.send(Drop(wish.id, 0))


def test_a_latecomer_gets_a_place_and_a_wish_list():
    room, _ = island("ada")
    room.advance(30)
    bo = room.join("bo")
    assert len(bo[wishes].items) == 3
    assert position(room, "bo") != position(room, "ada")
    assert room[current_round].number == 1


def test_a_round_that_nobody_plays_is_the_last_until_someone_asks():
    room, ada = island("ada")
    with pytest.raises(Refused, match="not_resting"):
        ada.send(Hunt())
    room.advance(100_000)
    assert (room[current_round].number, room.machine.agenda.deadline) == (1, None)
    ada.send(Hunt())
    assert (room[current_round].phase, room[current_round].number) == ("hunting", 2)


def test_an_empty_room_sets_no_timer_and_wakes_for_the_next_player():
    room, ada = island("ada")
    score(room, ada)
    ada.disconnect()
    room.advance(game.grace_seconds)
    assert room.machine.agenda.deadline is None
    room.join("bo")
    assert (room[current_round].number, room[current_round].deadline) == (2, room.now + 900)


def test_no_round_begins_while_everyone_is_offline():
    room, ada = island("ada")
    score(room, ada)
    finish_phase(room)
    ada.disconnect()
    room.advance(RESULTS_SECONDS + 1)
    assert room[current_round].phase == "resting"
    ada.connect()
    assert room[current_round].phase == "hunting"


def test_a_spectator_starts_no_round_until_they_sit_down():
    room = TestRoom(game)
    cy = room.join("cy", watch=True)
    assert room[current_round].number == 0
    cy.send(Sit())
    assert len(cy[wishes].items) == 3


@pytest.mark.parametrize("verb", ["set", "poll"])
def test_round_time_and_item_count_are_options_for_the_next_round(verb):
    room, ada, bo = island("ada", "bo")
    for option in ("round_time 45", "Item Count, 30"):
        ada.send(Say(f"/{verb} {option}"))
        if verb == "poll":
            bo.send(Say("/vote yes"))
        room.advance(40)
    assert len(all_items(room)) == 15
    finish_phase(room)
    ada.send(Hunt())
    assert (room[current_round].deadline, len(all_items(room))) == (room.now + 45, 30)


def test_options_keep_to_their_ranges():
    room, ada = island("ada")
    ada.send(Say("/set item_count 61"))
    assert room[settings].item_count == 15
    assert "60" in ada.state["private_chat"]["lines"][-1]["text"]
