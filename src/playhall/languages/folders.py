"""Which catalogues a folder holds. This needs no Babel, which a server for English readers never loads."""

import re
from contextlib import suppress
from pathlib import Path, PurePath

OURS = Path(__file__).parents[1] / "locales"
TEMPLATE = "messages.pot"
ENGLISH = "en"
PSEUDO = "en-XA"  # The tag that browsers and phones also use for accented, lengthened English.

_TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?", re.ASCII)


def language_tag(typed: str) -> str | None:
    """The form pt-BR for pt_BR, pt-br and the like. None for what names no language."""
    found = _TAG.fullmatch(typed.strip().lower().replace("_", "-"))
    if found is None:
        return None
    language, script, region = found.groups("")
    return "-".join(part for part in (language, script.title(), region.upper()) if part)


def broader_tags(tag: str) -> list[str]:
    """The tag and those that it falls back on: pt-BR, then pt."""
    parts = tag.split("-")
    return ["-".join(parts[:length]) for length in range(len(parts), 0, -1)]


def catalogues_in(folder: PurePath) -> dict[str, Path]:
    """By language. For the pseudo-language, that is the template."""
    found = {}
    with suppress(OSError):
        for path in sorted(Path(folder).iterdir()):
            if path.name == TEMPLATE:
                found[PSEUDO] = path
            elif path.suffix.lower() == ".po" and (tag := language_tag(path.stem)):
                found[tag] = path
    return found
