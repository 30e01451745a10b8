"""Commands as people type them."""

import json
from pathlib import Path
from random import Random

import pytest

from playhall import Refused, Rename
from playhall.social import Say, short_uid
from tests.social.parlour import chat, gather, say, scores, settings

NAMES = {
    "k3f9x7qa": "Ada Byron",
    "k3f9b2cd": "Ada",
    "m8n4p6rs": "Bo 2",
    "t5v1w0yz": "Ñandú, 李",
    "q2q2q2q2": "m8n4",
}


def party(**options):
    room, *players = gather(*NAMES, **options)
    for player in players:
        player.send(Rename(NAMES[player.id]))
    return room, *players


@pytest.mark.parametrize(
    ("typed", "player"),
    [
        ("/set set_score k3f9x7qa 5", "k3f9x7qa"),
        ("/SET  Set_Score   K3F9X,5", "k3f9x7qa"),
        (" / set set-score ada byron 5 ", "k3f9x7qa"),
        ("/set set score @Ada Byron , +5", "k3f9x7qa"),
        ("/set, score, @ ada, 5,", "k3f9b2cd"),
        ("/set score [Ada, 5]", "k3f9b2cd"),
        ("/set score <k3f9b> <5>", "k3f9b2cd"),
        ('/set score "Bo 2" 5', "m8n4p6rs"),
        ("/set score bo 2 5", "m8n4p6rs"),
        ("/set score m8n4 5", "m8n4p6rs"),
        ("/set score @m8n4 5", "q2q2q2q2"),
        ("/set score ÑANDÚ, 李, 5\r\n", "t5v1w0yz"),
        ("／set\u3000score\u00a0Ada，５", "k3f9b2cd"),
    ],
)
def test_a_player_is_found_by_uid_or_name(typed, player):
    room, owner, *_ = party()
    assert say(owner, typed) is None
    assert room[scores.board].points == {player: 5}


@pytest.mark.parametrize(
    ("typed", "name", "value"),
    [
        ("rounds=7", "rounds", 7),
        ("rounds: 07", "rounds", 7),
        ("pace .5", "pace", 0.5),
        ("hints YES", "hints", True),
        ("Level Very Hard", "level", "very_hard"),
    ],
)
def test_a_value_is_read_in_its_usual_spellings(typed, name, value):
    room, ada = gather("Ada")
    assert say(ada, f"/set {typed}") is None
    assert getattr(room[settings], name) == value


@pytest.mark.parametrize(
    ("typed", "fault", "form"),
    [
        ("/", "no command “/”", "/poll <option> [params]"),
        ("/pol rounds 3", "Did you mean /poll?", "/vote yes|no"),
        ("/kick Ada", "no command “/kick”", "/poll or /set, then kick <player>"),
        ("/poll", "Name an option", "/poll <option> [params]"),
        ("/poll ronds 3", "Did you mean rounds?", "poll_time"),
        ("/set seed 3", "no option “seed”", "/set <option>"),
        ("/set chat_lines_per_minute 9999", "no option", "/set <option>"),
        ("/set poll_time 29", "“29” is not a whole number from 30", "/set poll_time <value>"),
        ("/set rounds 2.5", "“2.5” is not a whole number from 1 to 20", "/set rounds <value>"),
        ("/set rounds " + "9" * 480, "9…” is not", "/set rounds <value>"),
        ("/set rounds 2 3", "“3” is more than it takes", "/set rounds <value>"),
        ("/set pace nan", "“nan” is not a number", "/set pace <value>"),
        ("/set pace 0", "above 0", "/set pace <value>"),
        ("/set level brutal", "one of easy, medium, very_hard", "/set level easy|medium|very_hard"),
        ("/poll kick", "needs a name or UID", "/poll kick <player>"),
        ("/poll kick Grace Hopper", "name or UID “Grace Hopper”", "/poll kick <player>"),
        ("/poll kick k3f9", "More than one UID", "/poll kick <player>"),
        ("/set score Ada Byron lots", "“lots” is not a whole number", "/set set_score <player> <points>"),
        ("/set score Bo 2", "needs a whole number", "/set set_score <player> <points>"),
        ("/vote maybe", "“maybe” is not a vote", "/vote yes or /vote no"),
        ("/help me", "no help on “me”", "/help"),
    ],
)
def test_anything_else_gets_a_private_line_with_the_fault_and_the_form(typed, fault, form):
    _, owner, other, *_ = party()
    seen = len(other.received)
    answer = say(owner, typed)
    assert fault in answer and form in answer
    assert owner[chat.private].lines[-1].tone == "problem"
    assert len(other.received) == seen


@pytest.mark.parametrize("uids", json.loads((Path(__file__).parents[1] / "vectors/uids.json").read_bytes()))
def test_short_uids_match_the_vectors_that_the_browser_is_held_to(uids):
    assert {player: short_uid(player, uids) for player in uids} == uids


@pytest.mark.parametrize("seed", range(3))
def test_any_spelling_of_a_valid_command_means_the_same(seed):
    random = Random(seed)
    room, owner, *_ = party(careful=False)
    for _ in range(200):
        player, points = random.choice(list(NAMES)), random.randint(-999, 999)
        who = random.choice([player, short_uid(player, NAMES), f"@{NAMES[player]}"])
        words = ["/set", random.choice(["score", "set_score", "set score"]), who, str(points)]
        line = "".join(word + random.choice([" ", "   ", ",", " , ", "\t"]) for word in words)
        line = "".join(random.choice([letter.upper(), letter.lower()]) for letter in line)
        assert say(owner, line) is None, line
        assert scores.of(room, player) == points, line


@pytest.mark.parametrize("seed", range(3))
def test_no_line_breaks_the_room_or_goes_unanswered(seed):
    random = Random(seed)
    room, *players = party(careful=False)
    options = [option["name"] for option in players[0].state["poll_options"]["options"]]
    options.remove("kick")
    scraps = [
        *NAMES,
        *NAMES.values(),
        *'@,[]<>"{}/=:-0179²٣\0\n',
        "{0}",
        "1e999",
        "yes",
        "no",
        "9" * 30,
        "🙂",
    ]
    for _ in range(700):
        words = [random.choice(["/set", "/poll", "/vote", "/help", "/"])]
        words += [random.choice(options)] * (random.random() < 0.8)
        words += random.choices(scraps, k=random.choice([0, 1, 1, 2, 2, 3, 12]))
        line = "".join(word + random.choice(["", " ", " ", " ", ", "]) for word in words)
        player = random.choice(players)
        heard = len(player.heard)
        try:
            player.send(Say(line))
        except Refused as refusal:
            pytest.fail(f"{line!r} was refused: {refusal}")
        answers = {action["name"] for action in player.heard[heard:]}
        assert answers & {"Told", "Announced", "Voted"} and "Said" not in answers, line
        room.advance(random.choice([0.3, 20]))
    room.restart()
