from typing import Annotated

import pytest

from playhall import DeclarationError, Game, Map, Meta, Refused, State, field
from playhall.social import Chat, Polls, Say
from playhall.testing import TestRoom
from tests.social.parlour import chat, game, gather, pile, polls, say, scores, settings, texts


def poll_of(room):
    return room[polls.polling].poll


EFFECTS = {
    "owner Bo": lambda room: room.members.people["Bo"].owner,
    "demote Cy": lambda room: not room.members.people["Cy"].owner,
    "mute Bo": lambda room: chat.is_muted(room, "Bo"),
    "unmute Di": lambda room: not chat.is_muted(room, "Di"),
    "kick Bo": lambda room: "Bo" not in room.members.people,
    "set_score Bo -4": lambda room: scores.of(room, "Bo") == -4,
    "score Bo 4": lambda room: scores.of(room, "Bo") == 4,
    "reset_scores": lambda room: scores.of(room, "Cy") == 0,
    "poll_time 30": lambda room: room[polls.settings].poll_time == 30,
    "rounds 20": lambda room: room[settings].rounds == 20,
    "pace 2": lambda room: room[settings].pace == 2.0,
    "hints on": lambda room: room[settings].hints is True,
    "level medium": lambda room: room[settings].level == "medium",
    "give 4 Bo": lambda room: room[pile].cards == 6,
}


@pytest.mark.parametrize("command", ["set", "poll"])
@pytest.mark.parametrize("typed", EFFECTS)
def test_each_option_works_through_set_and_through_poll(command, typed):
    room, ada, bo, cy, _ = gather("Ada", "Bo", "Cy", "Di")
    for setup in ("owner Cy", "mute Di", "score Cy 2"):
        say(ada, f"/set {setup}")
    assert "Only an owner" in say(bo, f"/set {typed}")
    if command == "poll":
        assert say(ada, f"/poll {typed}") is None
    assert not EFFECTS[typed](room)
    assert say(cy, f"/set {typed}" if command == "set" else "/vote yes") is None
    room.restart()
    assert EFFECTS[typed](room)


@pytest.mark.parametrize(
    ("voters", "votes", "verdict"),
    [
        (1, "", "passed, 1 to 0"),
        (2, "y", "passed, 2 to 0"),
        (2, "n", "failed, 1 to 1"),
        (3, "ny", "passed, 2 to 1"),
        (4, "nn", "failed, 1 to 2"),
        (4, "yy", "passed, 3 to 0"),
        (5, "nyny", "passed, 3 to 2"),
    ],
)
def test_a_poll_closes_as_soon_as_the_result_cannot_change(voters, votes, verdict):
    room, proposer, *others = gather(*"ABCDE"[:voters])
    say(proposer, "/poll rounds 9")
    for voter, vote in zip(others, votes, strict=False):
        assert poll_of(room) is not None
        say(voter, f"/vote {vote}")
    assert poll_of(room) is None
    assert texts(room)[-1] == f"Poll {verdict}: Set rounds to 9."
    assert room[settings].rounds == (9 if "passed" in verdict else 3)


@pytest.mark.parametrize(("vote", "rounds"), [("yes", 9), ("no", 3)])
def test_at_its_deadline_a_poll_needs_more_yes_than_no_across_a_restart(vote, rounds):
    room, ada, bo, *_ = gather(*"ABCDE")
    say(ada, "/poll rounds 9")
    say(bo, f"/vote {vote}")
    room.advance(100)
    room.restart()
    room.advance(19.9)
    assert poll_of(room).question == "Set rounds to 9?"
    room.advance(0.2)
    assert (poll_of(room), room[settings].rounds) == (None, rounds)


def test_one_poll_at_a_time_and_one_vote_each_for_those_present_when_it_opened():
    room, ada, bo, _, _, away = gather("Ada", "Bo", "Cy", "Di", "Away")
    away.disconnect()
    assert "No poll is open" in say(bo, "/vote yes")
    say(ada, "/poll rounds 9")
    away.connect()
    assert "One poll runs at a time" in say(bo, "/poll rounds 2")
    assert "already voted" in say(ada, "/vote yes")
    assert "when it opened" in say(away, "/vote no")
    assert "when it opened" in say(room.join("Late"), "/vote no")
    say(bo, "/vote no")
    bo.leave()
    bo.connect()
    assert "already voted" in say(bo, "/vote no")
    assert (poll_of(room).yes, poll_of(room).no) == (("Ada",), ("Bo",))


def test_a_poll_does_not_wait_for_someone_who_left_or_was_muted():
    room, ada, bo, _ = gather("Ada", "Bo", "Cy")
    say(ada, "/poll rounds 9")
    bo.leave()
    assert poll_of(room) is not None
    say(ada, "/set mute Cy")
    assert room[settings].rounds == 9


def test_a_poll_that_could_not_be_carried_out_is_not_opened_or_says_why():
    room, ada, bo, cy = gather("Ada", "Bo", "Cy")
    assert say(bo, "/poll deal 11 Bo") == "The pile is too small."
    say(bo, "/poll deal 10 Bo")
    assert room[pile].cards == 10
    say(ada, "/set deal 1 Ada")
    say(cy, "/vote yes")
    assert texts(room)[-1] == "Nothing changed. The pile is too small."
    say(bo, "/poll owner Cy")
    cy.leave()
    room.advance(120)
    assert texts(room)[-1] == "Nothing changed. That player has left."


def test_a_kicked_player_is_kept_out_for_ten_minutes():
    room, ada, bo = gather("Ada", "Bo")
    say(ada, "/set kick Bo")
    room.advance(599)
    with pytest.raises(Refused, match="kicked"):
        bo.connect()
    room.advance(1)
    bo.connect()
    assert bo.id in room.members.people


def test_stepping_out_does_not_escape_a_poll():
    room, ada, bo, cy, di = gather("Ada", "Bo", "Cy", "Di")
    for option, target in (("mute", cy), ("kick", di)):
        say(ada, f"/poll {option} {target.id}")
        target.leave()
        say(bo, "/vote yes")
    assert chat.is_muted(room, cy.id)
    with pytest.raises(Refused, match="kicked"):
        di.connect()


def test_the_longest_present_inherits_a_room_whose_owner_is_voted_out():
    room, _, bo, cy = gather("Ada", "Bo", "Cy")
    say(cy, "/poll kick Ada")
    say(bo, "/vote yes")
    assert texts(room)[-2:] == ["Ada left.", "Bo is now an owner."]


def test_a_room_without_owners_runs_on_polls_and_gets_none():
    room, ada = gather("Ada", owned=False)
    assert "/poll rounds 9" in say(ada, "/set rounds 9")
    assert "no owners" in say(ada, "/poll owner Ada")
    say(ada, "/poll rounds 9")
    assert room[settings].rounds == 9


def test_help_and_the_panels_list_follow_from_the_declarations():
    _, ada = gather("Ada")
    listed = {option["name"]: option for option in ada.state["poll_options"]["options"]}
    assert listed.keys() == {typed.split()[0] for typed in EFFECTS} - {"score", "give"} | {"deal"}
    assert listed["level"]["parameters"][0]["choices"] == ["easy", "medium", "very_hard"]
    assert (listed["rounds"]["slice"], listed["rounds"]["parameters"][0]["maximum"]) == ("settings", 20)
    everything = say(ada, "/help")
    assert all(option["usage"] in everything for option in listed.values())
    assert "Speed of play (a number above 0 and up to 4)" in say(ada, "/help PACE")


def test_settings_of_add_ons_share_the_games_names():
    complete = game.complete_settings({"poll_time": 45, "rounds": 2})
    assert (complete["poll_time"], complete["rounds"], complete["level"]) == (45, 2, "easy")
    with pytest.raises(Refused, match=r"no setting named 'round'.*rounds"):
        game.complete_settings({"round": 2})


def test_mistakes_in_declarations_fail_at_once_and_name_the_remedy():
    other = Game("other", seats=1)
    others = Polls(Chat(other))

    class Clash(State):
        poll_time: int = 1

    def kick(room): ...
    def untyped(room, count): ...
    def named(room, name: str): ...
    def counted(room, count: int): ...

    for mistake, remedy in [
        (lambda: other.settings(Clash), "already has a setting"),
        (lambda: others.option("Again")(kick), "already has an option"),
        (lambda: others.option("Count")(untyped), "annotate"),
        (lambda: others.option("Name")(named), "int, float, bool"),
        (lambda: others.option("Count to {number}")(counted), "must name parameters"),
        (lambda: others.option(counted), "Write it as"),
    ]:
        with pytest.raises(DeclarationError, match=remedy):
            mistake()


def test_a_described_setting_that_nobody_could_type_is_not_an_option():
    other = Game("other", seats=1)
    others = Polls(Chat(other))

    class Settings(State):
        motto: Annotated[str, Meta(description="Shown on the board")] = ""

    other.settings(Settings)
    assert "motto" not in [option.name for option in other.rules.slices["poll_options"].kind().options]
    assert others.settings.kind().poll_time == 120


def test_a_setting_can_be_set_beside_one_that_holds_a_map():
    other = Game("other", seats=1)
    Polls(Chat(other))

    class Settings(State, rename="camel"):
        round_count: Annotated[int, Meta(description="How many rounds")] = 1
        card_prices: Map[str, int] = field(default_factory=lambda: Map({"ace": 11}))

    piece = other.settings(Settings)
    room = TestRoom(other)
    room.join("Ada").send(Say("/set roundCount 3"))
    assert room[piece] == Settings(round_count=3)
