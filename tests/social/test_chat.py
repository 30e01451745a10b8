import pytest

from playhall import DeclarationError, Game, Refused, Rename
from playhall.core.declare.codec import encode
from playhall.games import tictactoe
from playhall.social import Chat, Say
from playhall.social.lines import LINES_MAX
from playhall.social.scores import ABSENT_SCORES_MAX
from playhall.testing import TestRoom
from tests.social.parlour import chat, gather, say, scores, texts


def refusal(player, text):
    with pytest.raises(Refused) as caught:
        player.send(Say(text))
    return caught.value.code


def test_spectators_and_players_chat_before_and_during_a_game_and_newcomers_read_it():
    room = TestRoom(tictactoe.game)
    room.join("Ada").send(Say("anyone?"))
    room.join("Bo")
    room.join("Cy").send(Say("<b>just</b> watching"))
    lines = room.join("Di").state["chat_log"]["lines"]
    assert [(line["name"], line["text"]) for line in lines if line["player"]] == [
        ("Ada", "anyone?"),
        ("Cy", "<b>just</b> watching"),
    ]
    assert lines[-1]["text"] == "Di joined."


def test_a_line_is_cleaned_and_holds_500_characters():
    room, ada = gather("Ada")
    say(ada, "\ufeff two\r\n  words\x1b\u202e ")
    say(ada, f"  {'🙂' * 500}  ")
    assert texts(room)[-2:] == ["two words", "🙂" * 500]
    assert refusal(ada, "x" * 501) == "line_too_long"
    assert refusal(ada, "x" * 100_000) == "bad_arguments"
    assert refusal(ada, " \u200b\t") == "empty_line"


def test_a_private_line_reaches_one_player_and_outlasts_a_restart():
    room, ada, bo, cy = gather("Ada", "Bo", "Cy")
    say(ada, "/set deal 2 Bo")
    room.restart()
    assert [line["text"] for line in bo.state["private_chat"]["lines"]] == ["You got 2 cards."]
    assert b"You got" not in ada.received + cy.received


def test_the_rate_limit_is_per_player_refills_and_can_be_set():
    room, ada, bo = gather("Ada", "Bo", settings={"chat_lines_per_minute": 7})
    for _ in range(7):
        say(ada, "hi")
    assert refusal(ada, "hi") == refusal(ada, "/help") == "chat_too_fast"
    say(bo, "hi")
    ada.leave()
    ada.connect()
    assert refusal(ada, "hi") == "chat_too_fast"
    room.advance(60 / 7)
    say(ada, "again")
    assert refusal(ada, "hi") == "chat_too_fast"


def test_a_mute_stops_chat_polls_and_votes_and_outlasts_leaving():
    room, ada, bo, _ = gather("Ada", "Bo", "Cy")
    say(ada, "/set mute Bo")
    bo.leave()
    room.advance(86_400)
    bo.connect()
    say(ada, "/poll rounds 5")
    assert refusal(bo, "hello") == "muted"
    assert "muted" in say(bo, "/poll unmute Bo")
    assert "muted" in say(bo, "/vote no")
    say(ada, "/set unmute Bo")
    say(bo, "hello")
    assert texts(room)[-1] == "hello"


def test_a_new_name_is_announced_unless_its_player_may_not_chat():
    room, ada, bo = gather("Ada", "Bo", settings={"chat_lines_per_minute": 2})
    say(ada, "/set mute Bo")
    for player, change in ((ada, Rename(color="#123456")), (bo, Rename("Boo")), (ada, Rename("Ада"))):
        player.send(change)
    ada.send(Rename("Too soon"))
    assert texts(room)[-2:] == ["Ada decided: Mute Bo.", "Ada is now called Ада."]
    assert [member.name for member in room.members.people.values()] == ["Too soon", "Boo"]


def test_scores_outlast_a_reconnect_and_a_long_absence():
    room, ada, bo = gather("Ada", "Bo")
    say(ada, "/set deal 3 Bo")
    bo.disconnect()
    room.advance(3600)
    assert bo.id not in room.members.people
    bo.connect()
    assert bo.state["scoreboard"] == {"points": {"Bo": 3}, "absent": []}


def test_state_stops_growing_however_many_pass_through(monkeypatch):
    monkeypatch.setattr("playhall.social.lines.MUTES_MAX", 50)
    room, ada = gather("Ada", careful=False)
    say(ada, "/set score Ada 9")
    sizes = []
    for number in range(1000, 1000 + 2 * ABSENT_SCORES_MAX + 1):
        guest = room.join(f"guest{number}")
        say(guest, "hello")
        say(guest, "/oops")
        say(ada, f"/set score {guest.id} 1")
        say(ada, f"/set mute {guest.id}")
        guest.leave()
        room.advance(10)
        sizes.append(len(encode(room.machine.snapshot().state)))
    assert sizes[-1] < sizes[ABSENT_SCORES_MAX + 10] * 1.01  # Line ids gain a digit.
    assert len(room[chat.log].lines) == LINES_MAX
    assert scores.of(room, ada.id) == 9


def test_a_game_adds_a_slash_command_of_its_own():
    game = Game("dice", seats=1)
    talk = Chat(game)

    @talk.command("roll", "Roll a die")
    def roll(room, typed):
        yield talk.announce(f"Rolled {typed}")

    room = TestRoom(game)
    ada = room.join("Ada")
    for text in ("/ROLL high", "/help", "/poll kick Ada"):
        ada.send(Say(text))
    assert room[talk.log].lines[-1].text == "Rolled high"
    listed, unknown = (line.text for line in ada[talk.private].lines)
    assert "/roll – Roll a die" in listed
    assert unknown == "There is no command “/poll”. Did you mean /roll? Type /help, /roll."
    with pytest.raises(DeclarationError, match="new name"):
        talk.command("roll", "Again")
