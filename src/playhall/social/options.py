"""The things that `/set` and `/poll` can do, declared by handlers or derived from settings."""

import inspect
import re
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import UNSET

from playhall import Actions, Configured, DeclarationError, Game, Reader, Refused, Room, Slice, State, t
from playhall.social.ballots import Subject
from playhall.social.parameters import Parameter, ParameterInfo, Value, can_be_typed, read_values, word_key
from playhall.social.words import Wording, joined, quoted, suggestion, wording_of

OptionHandler = Callable[..., Actions | None]
About = Callable[[Reader], Subject]

_NAME_WORDS_MAX = 6


class OptionInfo(State):
    name: str
    aliases: tuple[str, ...]
    usage: str
    help: str
    parameters: tuple[ParameterInfo, ...]
    slice: str | None  # For a setting, the slice that holds its value.
    phrase: Wording = UNSET  # Of `help`.


class Option:
    def __init__(
        self,
        name: str,
        deed: str,
        parameters: Sequence[Parameter],
        handle: OptionHandler,
        aliases: Sequence[str] = (),
        help: str | None = None,
        slice_name: str | None = None,
        about: About | None = None,
        fixed: Mapping[str, str] | None = None,
    ) -> None:
        self.name = name
        self.parameters = parameters
        self.handle = handle
        self._deed = str(deed)
        self._fixed = dict(fixed or {})  # What else the deed names.
        self._about = about
        try:
            general = self._worded({part.info.name: f"<{part.info.name}>" for part in parameters})
        except (KeyError, IndexError, ValueError, AttributeError):
            raise DeclarationError(f"The braces in {deed!r} must name parameters of `{name}`.") from None
        usage = " ".join([name, *(part.placeholder for part in parameters)])
        infos = tuple(part.info for part in parameters)
        self._help = t(help) if help else general
        self.info = OptionInfo(
            name, tuple(aliases), usage, str(self._help), infos, slice_name, wording_of(self._help)
        )

    def _worded(self, values: Mapping[str, str]) -> str:
        """A deed that uses more of `str.format` than names is not translated."""
        english = self._deed.format(**self._fixed, **values)
        marked = t(self._deed, **self._fixed, **values)
        return marked if marked == english else english

    def about(self, room: Reader) -> Subject:
        return None if self._about is None else self._about(room)

    def has_moved_on(self, room: Reader, seen: Subject) -> bool:
        return seen is not None and self._about is not None and seen != self._about(room)

    def check(self, room: Reader, values: Sequence[Value]) -> tuple[Value, ...]:
        if len(values) != len(self.parameters):
            raise Refused(
                "bad_parameter", t("Give one value for each parameter: {usage}", usage=self.info.usage)
            )
        return tuple(part.check(room, value) for part, value in zip(self.parameters, values, strict=True))

    def deed(self, room: Reader, values: Sequence[Value]) -> str:
        """What it would do, such as "Mute Ada". Refuses if a player whom it names has left."""
        pairs = zip(self.parameters, values, strict=True)
        return self._worded({part.info.name: part.show(room, value) for part, value in pairs})

    def explain(self) -> str:
        notes = [part.expects for part in self.parameters if part.info.kind in ("int", "float")]
        notes += [t("also “{alias}”", alias=alias) for alias in self.info.aliases]
        line = joined(" – ", [self.info.usage, self._help])
        return t("{line} ({notes})", line=line, notes=joined("; ", notes)) if notes else line


class Options:
    """A game's options by name. Settings are picked up late, since they may be declared after the polls."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._by_word: dict[str, Option] = {}
        self._settings_seen = 0

    def declare(
        self, handle: OptionHandler, deed: str, aliases: Sequence[str], about: About | None = None
    ) -> None:
        name = handle.__name__
        hints = typing.get_type_hints(handle, include_extras=True)
        names = list(inspect.signature(handle).parameters)
        if not names or not hints.keys() >= set(names[1:]):
            raise DeclarationError(
                f"Write it as `def {name}(room, ...)`, and annotate each further parameter."
            )
        self._add_new_settings()
        parameters = [Parameter(part, hints[part]) for part in names[1:]]
        self._add(Option(name, deed, parameters, handle, aliases, about=about))

    def __iter__(self) -> Iterator[Option]:
        self._add_new_settings()
        return iter(sorted(dict.fromkeys(self._by_word.values()), key=lambda one: one.info.slice is not None))

    def get(self, word: str) -> Option | None:
        self._add_new_settings()
        return self._by_word.get(word_key(word))

    def read(self, room: Reader, command: str, typed: str) -> tuple[str, tuple[Value, ...]]:
        """The option and values in the rest of a `/set` or `/poll` line. A refusal gives the right form."""
        words = list(re.finditer(r"[^\s,，:=]+", typed))[:_NAME_WORDS_MAX]
        # The longest name wins, or "reset scores" would be read as "reset".
        for word in reversed(words):
            if option := self.get(typed[words[0].start() : word.end()]):
                try:
                    rest = typed[word.end() :].lstrip(" ,:=")
                    return option.name, tuple(read_values(room, option.parameters, rest))
                except Refused as refusal:
                    form = t("Type {command}", command=f"/{command} {option.info.usage}")
                    raise Refused(refusal.code, joined(" ", [t(refusal.marked), form])) from None
        fault = [t("Name an option.")]
        if words:
            first = words[0][0]
            fault = [t("There is no option {typed}.", typed=quoted(first)), suggestion(first, self._by_word)]
        names = ", ".join(option.name for option in self)
        form = t("Type /{command} <option> [params], with one of: {names}.", command=command, names=names)
        raise Refused("unknown_option", joined(" ", [*fault, form]))

    def _add(self, option: Option) -> None:
        for word in (option.name, *option.info.aliases):
            if self._by_word.setdefault(word_key(word), option) is not option:
                raise DeclarationError(f"This game already has an option named `{word}`. Rename one.")

    def _add_new_settings(self) -> None:
        for piece in self._game.settings_slices[self._settings_seen :]:
            for setting in msgspec.structs.fields(piece.kind):
                described = msgspec.inspect.type_info(setting.type)
                extras = getattr(described, "extra_json_schema", None) or {}
                for_players = "description" in extras and setting.encode_name not in self._game.host_settings
                if for_players and can_be_typed(setting.type):
                    self._add(self._setting_option(piece, setting, extras["description"]))
            self._settings_seen += 1

    def _setting_option(self, piece: Slice[Any], setting: msgspec.structs.FieldInfo, help: str) -> Option:
        name = setting.encode_name

        def configure(room: Room, value: Value) -> Actions:
            # The slice may have rules of its own that tie one setting to another.
            names = (each.encode_name for each in msgspec.structs.fields(piece.kind))
            present = dict(zip(names, msgspec.structs.astuple(room[piece]), strict=True))
            self._game.complete_settings(present | {name: value})
            yield Configured({name: value})

        parameters = [Parameter("value", setting.type)]
        deed, fixed = t("Set {setting} to {value}"), {"setting": t(name.replace("_", " "))}
        return Option(name, deed, parameters, configure, (), help, piece.name, fixed=fixed)
