"""Finding marked text in Python and JavaScript, and bringing a folder's catalogues up to date with it."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog

from playhall.core.declare.game import Game
from playhall.core.declare.phrases import PLACEHOLDER
from playhall.languages.catalogues import (
    BadCatalogue,
    forms_of,
    locale_of,
    read_catalogue,
    write_catalogue,
)
from playhall.languages.declared import declared_text
from playhall.languages.folders import PSEUDO, TEMPLATE, catalogues_in

_SCRIPTS = (".js", ".mjs", ".jsx", ".ts", ".tsx")
_SKIPPED_FOLDERS = ("node_modules", "__pycache__", "dist", "tests")
_TESTS = re.compile(r"test_.*\.py|.*\.test\.\w+")

# Calls whose text reaches players, with the position and the name of that argument.
_TEXT_ARGUMENTS = {
    "t": (0, ""),
    "Refused": (1, "message"),
    "Refusal": (2, "message"),
    "require": (2, "message"),
    "command": (1, "help"),
    "option": (0, "deed"),
}

# Babel's own lexer loses its way in JSX and in nested html`` templates, so calls are found by their shape.
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`)"""
_SCRIPT_CALL = re.compile(rf"(?<![\w$.])(?:t\(\s*({_STRING})|tn\(\s*({_STRING})\s*,\s*({_STRING}))\s*(.)")
_ESCAPE = re.compile(r"\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(.))", re.DOTALL | re.IGNORECASE)
_COMMENT_LINE = re.compile(r"[ \t]*(//|/?\*)")
_SCRIPT_CONTEXT = re.compile(rf"\s*\{{[^{{}}]*?\bcontext:\s*({_STRING})")


class Found(NamedTuple):
    line: int
    forms: tuple[str, ...]  # One, or two for a plural. Empty if the text is put together as the code runs.
    context: str = ""
    given: frozenset[str] | None = None  # The names of its values, where the call shows them all.


def source_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if _holds_sources(Path(parent, name)))
        for path in (Path(parent, name) for name in sorted(names)):
            if path.suffix in (".py", *_SCRIPTS) and not _TESTS.fullmatch(path.name):
                yield path


def _holds_sources(folder: Path) -> bool:
    skipped = folder.name.startswith(".") or folder.name in _SKIPPED_FOLDERS
    return not skipped and not (folder / "pyvenv.cfg").exists()


def extract(files: Iterable[Path], root: Path) -> tuple[Catalog, list[str]]:
    """The template for those files, and the places whose text cannot be translated as it is written."""
    template, warnings = Catalog(), []
    for path in files:
        place = path.relative_to(root).as_posix()
        try:
            source = path.read_text(encoding="utf-8-sig")
            in_source = _in_python(source) if path.suffix == ".py" else _in_script(source)
            found = sorted(in_source, key=lambda each: each[:3])
        except (OSError, SyntaxError, UnicodeError) as error:
            raise BadCatalogue(f"Cannot read {path}: {error}") from None
        for line, forms, context, given in found:
            if given is not None:
                missing = sorted({*PLACEHOLDER.findall(" ".join(forms))} - given)
                warnings += [f"{place}, line {line}: no value is given for {{{name}}}." for name in missing]
            if not forms:
                warnings.append(f'{place}, line {line}: to translate this, write it as t("… {{name}} …").')
            elif forms[0]:
                template.add(
                    forms if len(forms) > 1 else forms[0], locations=[(place, line)], context=context or None
                )
    return template, warnings


def add_declared(template: Catalog, game: Game, ours: Catalog) -> None:
    """What `ours` has, such as the options of every poll, is translated there."""
    for text in declared_text(game):
        if text and text not in ours:
            template.add(text)


def _in_python(source: str) -> Iterator[Found]:
    deeds: set[ast.expr] = set()  # A poll option's text gets its values when someone proposes it.
    for call in ast.walk(ast.parse(source)):
        if not isinstance(call, ast.Call):
            continue
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        contexts = (text for each in call.keywords if each.arg == "context" for text in _literals(each.value))
        context = next(contexts, "") if name in ("t", "tn") else ""
        keywords = frozenset(each.arg or "**" for each in call.keywords)
        given = keywords if name in ("t", "tn") and "**" not in keywords and call not in deeds else None
        if name == "option":
            deeds.update(call.args)
        if name == "tn":
            forms = tuple(text for argument in call.args[:2] for text in _literals(argument))
            yield Found(call.lineno, forms if len(forms) == 2 and all(forms) else (), context, given)
        elif name in _TEXT_ARGUMENTS:
            position, keyword = _TEXT_ARGUMENTS[name]
            named = (each.value for each in call.keywords if keyword and each.arg == keyword)
            for argument in [*call.args[position : position + 1], *named]:
                for text in _literals(argument):
                    yield Found(argument.lineno, (text,) if text else (), context, given)


def _literals(node: ast.expr) -> Iterator[str]:
    """Each text that the expression may be. An f-string gives an empty one."""
    match node:
        case ast.Constant(value=str(text)) if text:
            yield text
        case ast.IfExp(body=body, orelse=other):
            yield from (*_literals(body), *_literals(other))
        case ast.JoinedStr():
            yield ""


def _in_script(source: str) -> Iterator[Found]:
    line, counted = 1, 0
    for call in _SCRIPT_CALL.finditer(source):
        line, counted = line + source.count("\n", counted, call.start()), call.start()
        if _COMMENT_LINE.match(source, source.rfind("\n", 0, call.start()) + 1):
            continue
        *literals, following = filter(None, call.groups())
        whole = following in ",)" and not any(text[0] == "`" and "${" in text for text in literals)
        context = _SCRIPT_CONTEXT.match(source, call.end()) if following == "," else None
        forms = tuple(_unquoted(text) for text in literals) if whole else ()
        given = frozenset[str]() if following == ")" else None
        yield Found(line, forms, _unquoted(context[1]) if context else "", given)


def _unquoted(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        digits = escape[1] or escape[2] or escape[3]
        return chr(int(digits, 16)) if digits else {"n": "\n", "t": "\t", "\n": ""}.get(escape[4], escape[4])

    # An emoji may be written as two escapes.
    return _ESCAPE.sub(character, literal[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def merged_templates(paths: Iterable[Path]) -> Catalog:
    merged = Catalog()
    for path in paths:
        for message in read_catalogue(path, PSEUDO):
            if message.id:
                merged.add(message.id, locations=message.locations, context=message.context)
    return merged


def update_folder(
    folder: Path, template: Catalog, project: str, new_tags: Iterable[str], keep_obsolete: bool = True
) -> list[Path]:
    """Write the template and each catalogue. A translation whose English is gone stays as a comment."""
    paths = catalogues_in(folder)
    # All are read before any is written.
    catalogues = {tag: read_catalogue(path, tag) for tag, path in paths.items()}
    earlier = catalogues.pop(PSEUDO, None)
    unchanged = earlier is not None and _english(earlier) == _english(template)
    template.creation_date = earlier.creation_date if earlier and unchanged else datetime.now(UTC)
    for tag in new_tags:
        if tag not in catalogues:
            catalogues[tag] = _named(Catalog(locale_of(tag), fuzzy=False), project)
            paths[tag] = folder / f"{tag.replace('-', '_')}.po"
    folder.mkdir(parents=True, exist_ok=True)
    write_catalogue(folder / TEMPLATE, _named(template, project))
    for tag, catalogue in catalogues.items():
        _update(catalogue, template)
        if not keep_obsolete:
            catalogue.obsolete.clear()
        write_catalogue(paths[tag], catalogue)
    return [paths[tag] for tag in catalogues]


def _update(catalogue: Catalog, template: Catalog) -> None:
    for key, message in list(catalogue.obsolete.items()):
        english = forms_of(message.id)[0], message.context
        if template.get(*english) and not catalogue.get(*english):  # It is back.
            catalogue[message.id] = catalogue.obsolete.pop(key)
    catalogue.update(template, no_fuzzy_matching=True)
    catalogue.obsolete = {key: old for key, old in catalogue.obsolete.items() if any(forms_of(old.string))}


def _english(catalogue: Catalog) -> set[tuple[str, ...]]:
    return {(message.context or "", *forms_of(message.id)) for message in catalogue}


def _named(catalogue: Catalog, project: str) -> Catalog:
    """Without Babel's placeholders for people and addresses."""
    catalogue.project, catalogue.header_comment = project, f"# The text that players read in {project}."
    catalogue.version = catalogue.msgid_bugs_address = catalogue.last_translator = ""
    catalogue.language_team = ""
    catalogue.revision_date = catalogue.creation_date
    return catalogue
