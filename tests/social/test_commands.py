"""Votes, proposals and options as typed commands."""

import pytest

from playhall import Action, Command, Context, Game, Refused, Room, State
from playhall.protocol.schema import game_schema
from playhall.protocol.typescript import typescript
from playhall.social import Chat, PlayhallPropose, PlayhallSetOption, PlayhallVote, Polls, Say
from playhall.testing import TestRoom
from tests.social.parlour import gather, pile, polls, say, settings, texts


def refusal(player, command):
    with pytest.raises(Refused) as caught:
        player.send(command)
    return caught.value.code


def test_a_typed_command_does_what_its_slash_command_does():
    typed, ada, bo = gather("Ada", "Bo")
    ada.send(PlayhallSetOption("pace", (2,)))
    ada.send(PlayhallSetOption("hints", (True,)))
    bo.send(PlayhallPropose("give", (4, bo.id)))
    ada.send(PlayhallVote(1, True))
    said, ada, bo = gather("Ada", "Bo")
    for player, line in ((ada, "set pace 2"), (ada, "set hints on"), (bo, "poll give 4 Bo"), (ada, "vote y")):
        say(player, f"/{line}")
    assert typed.machine.state == said.machine.state
    assert (typed[settings].pace, typed[pile].cards) == (2.0, 6)


@pytest.mark.parametrize("kind", [PlayhallSetOption, PlayhallPropose])
@pytest.mark.parametrize(
    ("option", "values", "code"),
    [
        ("seed", (1,), "unknown_option"),
        ("chat_lines_per_minute", (9999,), "unknown_option"),
        ("rounds", (), "bad_parameter"),
        ("rounds", (21,), "bad_parameter"),
        ("rounds", (2.5,), "bad_parameter"),
        ("rounds", (True,), "bad_parameter"),
        ("level", ("brutal",), "bad_parameter"),
        ("deal", (10**18, "Ada"), "bad_parameter"),
        ("deal", (11, "Ada"), "too_few"),
        ("kick", ("Nobody",), "player_gone"),
    ],
)
def test_values_are_held_to_the_declaration(kind, option, values, code):
    _, ada = gather("Ada")
    assert refusal(ada, kind(option, values)) == code


def test_typed_commands_are_no_way_round_owners_mutes_or_the_rate_limit():
    _, ada, bo, cy = gather("Ada", "Bo", "Cy", settings={"chat_lines_per_minute": 2})
    assert refusal(bo, PlayhallSetOption("rounds", (5,))) == "not_owner"
    cy.send(PlayhallPropose("rounds", (5,)))
    ada.send(PlayhallSetOption("mute", (bo.id,)))
    assert refusal(bo, PlayhallVote(1, True)) == refusal(bo, PlayhallPropose("rounds", (6,))) == "muted"
    ada.send(PlayhallVote(1, False))
    assert refusal(ada, PlayhallSetOption("rounds", (7,))) == "chat_too_fast"


def test_a_late_vote_does_not_count_for_the_next_poll():
    room, ada, bo, cy = gather("Ada", "Bo", "Cy")
    bo.send(PlayhallPropose("rounds", (5,)))
    stalled = PlayhallVote(cy[polls.polling].poll.number, True)
    ada.send(PlayhallVote(1, True))
    room.restart()
    bo.send(PlayhallPropose("kick", (ada.id,)))
    assert refusal(cy, stalled) == "poll_closed"
    assert room[polls.polling].poll.yes == (bo.id,)


def test_a_poll_about_one_round_is_dropped_when_the_next_begins():
    game = Game("rounds", seats=3)
    chat = Chat(game)
    votes = Polls(chat)

    class Table(State):
        round: int = 1

    class Advanced(Action):
        pass

    table = game.common(Table)

    @table.reducer
    def advance(state: Table, action: Advanced) -> Table:
        return Table(state.round + 1)

    @votes.option("Skip this round", about=lambda room: room[table].round)
    def skip(room: Room):
        yield Advanced()

    room = TestRoom(game)
    ada, bo, cy = map(room.join, ("Ada", "Bo", "Cy"))
    bo.send(PlayhallPropose("skip"))
    ada.send(PlayhallSetOption("skip", about=1))
    room.advance(600)
    assert room[table].round == 2
    assert room[chat.log].lines[-1].text == "Poll dropped, since the game has moved on: Skip this round."
    assert (
        refusal(ada, PlayhallSetOption("skip", about=1))
        == refusal(cy, PlayhallPropose("skip", about=1))
        == "moved_on"
    )
    cy.send(PlayhallPropose("skip", about=2))
    room.advance(600)
    assert room[table].round == 3


def test_a_game_keeps_its_own_commands_of_the_same_names():
    game = Game("council", seats=1)
    chat = Chat(game)
    Polls(chat)

    class Vote(Command):
        suspect: str

    class Propose(Command):
        pass

    @game.command
    def accuse(room: Context, command: Vote | Propose):
        yield chat.announce(repr(command))

    room = TestRoom(game)
    ada = room.join("Ada")
    ada.send_json("Vote", {"suspect": "Bo"})
    assert room[chat.log].lines[-1].text == "Vote(suspect='Bo')"
    ada.send(Say("/poll poll_time 30"))
    assert ada.state["poll_settings"] == {"poll_time": 30}
    types = typescript(game_schema(game))
    assert "export interface Vote {\n  suspect: string;\n}" in types
    assert "PlayhallVote: PlayhallVote;" in types
    assert "import " not in types


def test_a_choice_may_come_under_its_listed_name():
    room, ada = gather("Ada")
    ada.send(PlayhallSetOption("hints", ("on",)))
    assert texts(room)[-1] == "Ada decided: Set hints to on."
