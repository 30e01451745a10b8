"""Short UIDs, and finding the member whom a typed UID or name stands for."""

from collections.abc import Iterable

from playhall import PlayerId, Reader, Refused, name_key, t
from playhall.social.words import quoted

UID_LENGTH_MIN = 4


def short_uid(player: PlayerId, everyone: Iterable[PlayerId]) -> str:
    """The shortest start of the id, from four characters up, that nobody else's shares in any letter case."""
    others = [other.lower() for other in everyone if other != player]
    for length in range(UID_LENGTH_MIN, len(player)):
        start = player[:length].lower()
        if not any(other.startswith(start) for other in others):
            return player[:length]
    return player


def find_member(room: Reader, typed: str) -> PlayerId:
    """A UID goes before a name, so that nobody can hide behind another's; after `@` it is the reverse."""
    people = room.members.people
    bare = typed.removeprefix("@").strip()
    keys = [name_key(bare), name_key(typed)]
    by_name = [player for key in keys for player, member in people.items() if name_key(member.name) == key]
    uid = bare.removeprefix("#")
    by_uid = [uid] if uid in people else [player for player in people if player.lower() == uid.lower()]
    if not by_uid and len(uid) >= UID_LENGTH_MIN:
        by_uid = [player for player in people if player.lower().startswith(uid.lower())]
    if by_name and (typed.startswith("@") or len(by_uid) != 1 or not _is_whole_uid(room, by_uid[0], uid)):
        return by_name[0]
    if len(by_uid) > 1:
        raise Refused("bad_parameter", t("More than one UID starts with {typed}.", typed=quoted(uid)))
    if not by_uid:
        raise Refused("bad_parameter", t("Nobody here has the name or UID {typed}.", typed=quoted(typed)))
    return by_uid[0]


def _is_whole_uid(room: Reader, player: PlayerId, typed: str) -> bool:
    return typed.lower() in (player.lower(), short_uid(player, room.members.people).lower())
