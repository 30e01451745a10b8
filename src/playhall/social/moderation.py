"""The options that every game with polls has: owners, mutes, kicks and scores."""

from collections.abc import Sequence
from typing import Annotated

from playhall import Actions, Kicked, Meta, OwnerChanged, PlayerId, Reader, Room, require, t
from playhall.social.chat import Chat
from playhall.social.options import Options
from playhall.social.parameters import Culprit, Someone, Value
from playhall.social.scores import ScoreSet, ScoresReset

KICK_SECONDS = 600.0  # The option's text names it too.


def needs_a_second(room: Reader, player: PlayerId, option: str, values: Sequence[Value]) -> bool:
    """Whether this player would take the room from those who run it, which one Yes is too few for."""
    members = room.members
    if option == "owner":
        return values[0] == player
    if option not in ("kick", "mute", "demote") or values[0] == player:
        return False
    return members.people[str(values[0])].owner or (members.casual and values[0] == members.creator)


def declare_moderation(options: Options, chat: Chat) -> None:
    def owner(room: Room, player: Someone) -> Actions:
        member = room.members.people[player]
        require(room.members.owned, "no_owners", "This room has no owners. It runs on polls.")
        require(member.bot is None, "bot", "A bot cannot be an owner.")
        require(not member.owner, "no_change", t("{name} is already an owner.", name=member.name))
        yield OwnerChanged(player, True)

    def demote(room: Room, player: Someone) -> Actions:
        member = room.members.people[player]
        require(member.owner, "no_change", t("{name} is not an owner.", name=member.name))
        yield OwnerChanged(player, False)

    def mute(room: Room, player: Culprit) -> Actions:
        require(not chat.is_muted(room, player), "no_change", "That player is already muted.")
        yield from chat.set_muted(room, player, True)

    def unmute(room: Room, player: Someone) -> Actions:
        name = room.members.people[player].name
        require(chat.is_muted(room, player), "no_change", t("{name} is not muted.", name=name))
        yield from chat.set_muted(room, player, False)

    def kick(room: Room, player: Culprit) -> Actions:
        yield Kicked(player, KICK_SECONDS)

    options.declare(owner, t("Make {player} an owner"), ())
    options.declare(demote, t("Remove {player} as an owner"), ())
    options.declare(mute, t("Mute {player}"), ())
    options.declare(unmute, t("Unmute {player}"), ())
    options.declare(kick, t("Kick {player} for 10 minutes"), ())


def declare_scoring(options: Options) -> None:
    def set_score(
        room: Room, player: Someone, points: Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
    ) -> Actions:
        yield ScoreSet(player, points)

    def reset_scores(room: Room) -> Actions:
        yield ScoresReset()

    options.declare(set_score, t("Set the score of {player} to {points}"), ("score",))
    options.declare(reset_scores, t("Reset all scores to 0"), ())
