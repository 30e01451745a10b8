"""Reading and writing PO files, and what a browser gets of one."""

import gettext
import io
import re
import string
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, read_po, write_po

from playhall.core.declare.phrases import PLACEHOLDER
from playhall.languages.folders import PSEUDO

Translation: TypeAlias = str | dict[str, str]  # A plural has a form for each of CLDR's categories.

# Babel drops a string's first and last characters without looking whether they are quotes.
_LINE = re.compile(r'#.*|(msg\w+(\[\d+\])?\s*)?".*"')
_COUNTS = (*range(200), 1_000_000)  # They meet every category that a whole number can be in.
_ACCENTED = str.maketrans(string.ascii_letters, "áƀçðéƒĝĥíĵķļɱñöþɋŕšţüṽŵẋýžÅƁÇÐÉƑĜĤÎĴĶĻṀÑÖÞɊŔŠŢÛṼŴẊÝŽ")


class BadCatalogue(Exception):
    """The message names the file and the remedy."""


def locale_of(tag: str) -> Locale:
    try:
        return Locale.parse(tag, sep="-")
    except (UnknownLocaleError, ValueError):
        raise BadCatalogue(f"No language has the tag {tag!r}. Tags look like es, de and pt-BR.") from None


def read_catalogue(path: Path, tag: str) -> Catalog:
    try:
        lines = [line.strip() for line in path.read_text(encoding="utf-8-sig").split("\n")]
    except OSError as error:
        raise BadCatalogue(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise BadCatalogue(f"{path} is not in UTF-8. Save it in that encoding.") from None
    for number, line in enumerate(lines, 1):
        if line and not _LINE.fullmatch(line):
            raise BadCatalogue(f'{path}, line {number}: PO has lines like msgstr "…", unlike {line!r:.80}.')
    try:
        return read_po(lines, None if tag == PSEUDO else locale_of(tag), abort_invalid=True)
    except PoFileError as error:
        raise BadCatalogue(f"{path}, line {error.lineno + 1}: {error.line!r:.80} is out of place.") from None
    except (BadCatalogue, ValueError, LookupError) as error:
        raise BadCatalogue(f"{path}: {error}") from None


def write_catalogue(path: Path, catalogue: Catalog) -> None:
    """Without line numbers, which would change the file with every edit of the game."""
    written = io.BytesIO()
    catalogue.charset = "utf-8"
    for message in catalogue:
        # Babel takes any "% s" for a placeholder, and translators' tools would then demand it.
        message.flags.discard("python-format")
    write_po(written, catalogue, width=110, include_lineno=False)
    path.write_bytes(written.getvalue())


def forms_of(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text or ("",))


def is_translated(message: Message) -> bool:
    return all(forms_of(message.string)) and not message.fuzzy


def mistakes(path: Path, catalogue: Catalog) -> Iterator[str]:
    """Translations that are not used, although they look finished."""
    for message in catalogue:
        forms = forms_of(message.string)
        if any(forms) and not all(forms) and not message.fuzzy:
            yield (
                f"{path}, line {message.lineno}: fill in msgstr[{forms.index('')}] too, even if it is "
                "the same as another form. Until then this shows in English."
            )
        elif message.id and is_translated(message) and (unknown := _unknown_placeholders(message)):
            yield f"{path}, line {message.lineno}: the English has no {{{min(unknown)}}}. Use its names."


def translations(path: Path, tag: str) -> tuple[dict[str, Translation], list[str]]:
    """A file's finished translations by their English, and its mistakes."""
    catalogue = read_catalogue(path, tag)
    messages = [message for message in catalogue if message.id]
    if tag == PSEUDO:
        return {_key(message): _pseudo_translation(message) for message in messages}, []
    indexes = _plural_indexes(path, catalogue, locale_of(tag))
    found: dict[str, Translation] = {}
    for message in messages:
        if is_translated(message) and not _unknown_placeholders(message):
            forms = forms_of(message.string)
            plural = {category: forms[min(index, len(forms) - 1)] for category, index in indexes.items()}
            found[_key(message)] = plural if message.pluralizable else forms[0]
    return found, list(mistakes(path, catalogue))


def _key(message: Message) -> str:
    """As gettext joins a context to its text."""
    english = forms_of(message.id)[0]
    return f"{message.context}\x04{english}" if message.context else english


def _unknown_placeholders(message: Message) -> set[str]:
    known = {*PLACEHOLDER.findall(" ".join(forms_of(message.id))), *["count"] * message.pluralizable}
    return set(PLACEHOLDER.findall(" ".join(forms_of(message.string)))) - known


def _plural_indexes(path: Path, catalogue: Catalog, locale: Locale) -> dict[str, int]:
    """A PO file numbers its forms by a formula of its own. A browser knows them by their categories."""
    try:
        index_of = gettext.c2py(catalogue.plural_expr)
        indexes = {locale.plural_form(count): max(0, index_of(count)) for count in reversed(_COUNTS)}
    except (ValueError, ZeroDivisionError) as error:
        raise BadCatalogue(f"{path}: the formula in Plural-Forms cannot be used: {error}.") from None
    return {"other": catalogue.num_plurals - 1, **indexes}


def _pseudo_translation(message: Message) -> Translation:
    forms = [_pseudo(form) for form in forms_of(message.id)]
    return {"one": forms[0], "other": forms[1]} if message.pluralizable else forms[0]


def _pseudo(english: str) -> str:
    """Accented, so that unmarked text stands out, and about as much longer as German is."""
    parts = re.split(r"(\{\w+\})", english)
    parts[::2] = [re.sub("[aeiou]", r"\g<0>\g<0>", part).translate(_ACCENTED) for part in parts[::2]]
    return "".join(parts)
