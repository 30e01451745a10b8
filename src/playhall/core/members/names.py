"""Players' names and colours: cleaning what is typed, and telling look-alikes apart."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from zlib import crc32

from playhall.core.declare.declarations import PlayerId

NAME_LENGTH_MAX = 24

COLORS = (
    *("#e5484d", "#3e83f8", "#30a46c", "#f59e0b", "#8e4ec6", "#12a5b8"),
    *("#e9578f", "#7c9a1f", "#f76b15", "#5b5bd6", "#a1704f", "#64748b"),
)
_MOODS = (
    *("Bold", "Brisk", "Calm", "Clever", "Cosy", "Daring", "Eager", "Fancy", "Gentle", "Happy"),
    *("Jolly", "Keen", "Lucky", "Merry", "Nimble", "Plucky", "Quiet", "Sly", "Sunny", "Witty"),
)
_ANIMALS = (
    *("Badger", "Bison", "Crane", "Ferret", "Finch", "Fox", "Gecko", "Hare", "Heron", "Koala", "Lemur"),
    *("Lynx", "Mole", "Moose", "Newt", "Otter", "Owl", "Panda", "Puffin", "Seal", "Stoat", "Wren", "Yak"),
)

# Persian, Indic scripts and emoji need the two joiners, so they stay in a name but never distinguish one.
_JOINERS = "\u200c\u200d"
_BLANK_LETTERS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"
# The flag of a region, such as Wales, is a black flag and then its code in invisible tag characters.
_REGION_FLAG = re.compile("(\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f)")
_FLAG_PAIRS = re.compile("[\U0001f1e6-\U0001f1ff]*$")
_SKIN_TONES = "\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"
# Cyrillic and Greek letters that look Latin in either case.
_LOOK_ALIKES = str.maketrans("авекмнорстухіјѕ" + "αβεζηικμνορτυχ", "abekmhopctyxijs" + "abezhikmnoptyx")


def clean_text(text: str) -> str:
    """One line with single spaces, and no control, direction or invisible characters."""
    parts = _REGION_FLAG.split(unicodedata.normalize("NFC", text))
    parts[::2] = ("".join(filter(_is_shown, between_flags)) for between_flags in parts[::2])
    return " ".join("".join(parts).split()).strip(_JOINERS + " ")


def _is_shown(character: str) -> bool:
    return (
        character.isspace()
        or character in _JOINERS
        or not (unicodedata.category(character) in ("Cc", "Cf", "Cs") or character in _BLANK_LETTERS)
    )


def shortened(text: str, length: int) -> str:
    """At most that many characters, ending with a whole emoji or a letter with all its accents."""
    while 0 < length < len(text) and _continues(text, length):
        length -= 1
    return text[:length].rstrip()


def _continues(text: str, index: int) -> bool:
    character = text[index]
    if "\U0001f1e6" <= character <= "\U0001f1ff":  # A country's flag is two of these.
        return (index - len(_FLAG_PAIRS.sub("", text[:index]))) % 2 == 1
    attaches = unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf") or character in _SKIN_TONES
    return attaches or text[index - 1] == "\u200d"


def printable(text: str) -> str:
    """One line, with control, direction and invisible characters spelt out."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


@lru_cache(maxsize=2048)
def name_key(name: str) -> str:
    """Equal for names that a reader would take for the same; empty for one that shows nothing."""
    folded = unicodedata.normalize("NFKC", clean_text(name)).casefold().translate(_LOOK_ALIKES)
    return "".join(
        character
        for character in folded
        if character not in _JOINERS + " " and "VARIATION SELECTOR" not in unicodedata.name(character, "")
    )


def free_name(wanted: str | None, player: PlayerId, taken: Iterable[str]) -> str:
    """The wanted name, or one made from the player's id, numbered if someone has it already."""
    name = shortened(clean_text(wanted or ""), NAME_LENGTH_MAX)
    if not name_key(name):
        number = crc32(player.encode())
        name = f"{_MOODS[number % len(_MOODS)]} {_ANIMALS[number // len(_MOODS) % len(_ANIMALS)]}"
    keys = {name_key(other) for other in taken}
    if name_key(name) not in keys:
        return name
    numbered = (f"{shortened(name, NAME_LENGTH_MAX - 4)} {number}" for number in count(2))
    return next(candidate for candidate in numbered if name_key(candidate) not in keys)


def free_color(player: PlayerId, taken: Iterable[str]) -> str:
    start = crc32(player.encode()) % len(COLORS)
    used = set(taken)
    return next((color for color in COLORS[start:] + COLORS[:start] if color not in used), COLORS[start])
