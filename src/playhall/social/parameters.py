"""An option's typed parameters, and reading their values from what a player typed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import UNSET
from msgspec import inspect as types

from playhall import DeclarationError, Meta, PlayerId, Reader, Refused, State, replace, require, t
from playhall.social.people import find_member
from playhall.social.words import Wording, joined, quoted, wording_of

Someone: TypeAlias = Annotated[PlayerId, Meta(extra={"member": True})]
"""The type of a parameter that names a member of the room, by UID or by name."""

Culprit: TypeAlias = Annotated[PlayerId, Meta(extra={"member": True, "may_have_left": True})]
"""A member who does not escape a poll by stepping out until it is over."""

Value: TypeAlias = bool | int | float | str

YES_NO = dict.fromkeys(("yes", "y", "on", "true", "1"), True) | dict.fromkeys(
    ("no", "n", "off", "false", "0"), False
)
_NAME_WORDS_MAX = 13  # A name has at most 24 characters, and an `@` may stand apart from it.
_WORD = re.compile(r"[^\s,，]+")
_WRAPPED = re.compile(r'\[(.*)\]|<([^<>]*)>|["“]([^"“”]*)["”]')
# Fifteen digits are as many as a browser holds exactly.
_NUMBER_LIMIT = 10**15
_NUMBERS = {"int": re.compile(r"[+-]?\d{1,15}"), "float": re.compile(r"[+-]?(\d{1,15}(\.\d*)?|\.\d+)")}


class ParameterInfo(State):
    name: str
    kind: Literal["int", "float", "bool", "choice", "player"]
    expects: str  # Such as "a whole number from 30 to 3600".
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()
    phrase: Wording = UNSET  # Of `expects`.


class Parameter:
    def __init__(self, name: str, annotation: Any) -> None:
        self.annotation = annotation
        self._choices: dict[str, Value] = {}
        self._may_have_left = False
        described = self._describe(name)
        self.expects = described.expects  # Still marked.
        self.info = replace(described, expects=str(self.expects), phrase=wording_of(self.expects))
        self.placeholder = "|".join(self.info.choices) or f"<{name}>"

    def _describe(self, name: str) -> ParameterInfo:
        described = types.type_info(self.annotation)
        if isinstance(described, types.Metadata):
            if described.extra and described.extra.get("member"):
                self._may_have_left = described.extra.get("may_have_left", False)
                return ParameterInfo(name, "player", t("a name or UID"))
            described = described.type
        if isinstance(described, types.BoolType):
            self._choices = dict(YES_NO)
            return ParameterInfo(name, "bool", t("on or off"), choices=("on", "off"))
        if isinstance(described, types.LiteralType):
            self._choices = {word_key(str(value)): value for value in _in_declared_order(self.annotation)}
            choices = tuple(map(str, self._choices.values()))
            return ParameterInfo(
                name, "choice", t("one of {choices}", choices=", ".join(choices)), choices=choices
            )
        if isinstance(described, types.IntType | types.FloatType):
            return _describe_number(name, described)
        raise DeclarationError(
            f"Players cannot type a value for `{name}`. Make it an int, float, bool, Literal or Someone."
        )

    def check(self, room: Reader, value: Value) -> Value:
        """The value from a command, as the handler takes it. A choice may come under its listed name."""
        if self.info.kind == "player":
            require(value in room.members.people, "player_gone", "That player has left.")
            return value
        if isinstance(value, str) and value in self.info.choices:
            return self._choices[word_key(value)]
        return self._convert(value, str(value))

    def _convert(self, value: Value, typed: str) -> Value:
        if isinstance(value, str) or abs(value) < _NUMBER_LIMIT:
            with suppress(msgspec.ValidationError):
                converted: Value = msgspec.convert(value, self.annotation)
                return converted
        raise self._unfit(typed)

    def _unfit(self, typed: str) -> Refused:
        return Refused(
            "bad_parameter", t("{typed} is not {expected}.", typed=quoted(typed), expected=self.expects)
        )

    def read(self, room: Reader, typed: str) -> Value:
        try:
            return self._read_bare(room, typed)
        except Refused:
            if unwrapped(typed) in (typed, ""):
                raise
        return self._read_bare(room, unwrapped(typed))

    def _read_bare(self, room: Reader, typed: str) -> Value:
        kind = self.info.kind
        if kind == "player":
            return find_member(room, typed)
        if word_key(typed) in self._choices:
            return self._choices[word_key(typed)]
        if kind in _NUMBERS and _NUMBERS[kind].fullmatch(number := typed.replace("−", "-")):
            return self._convert(int(number) if kind == "int" else float(number), typed)
        raise self._unfit(typed)

    def show(self, room: Reader, value: Value) -> str:
        if self.info.kind == "player":
            member = room.members.people.get(str(value))
            if member is None and not self._may_have_left:
                raise Refused("player_gone", "That player has left.")
            return str(value) if member is None else member.name
        if isinstance(value, bool):
            return t("on") if value else t("off")
        if isinstance(value, str):
            return t(value)
        return _plain(value) if isinstance(value, float) else str(value)


def can_be_typed(annotation: Any) -> bool:
    try:
        Parameter("value", annotation)
    except DeclarationError:
        return False
    return True


def read_values(room: Reader, parameters: Sequence[Parameter], typed: str) -> list[Value]:
    """One value per parameter. A name may hold spaces, commas and digits, so each split is tried."""
    try:
        return _read_words(room, parameters, typed, list(_WORD.finditer(typed)))
    except Refused:
        if unwrapped(typed) == typed:
            raise
    return _read_words(room, parameters, unwrapped(typed), list(_WORD.finditer(unwrapped(typed))))


def _read_words(
    room: Reader, parameters: Sequence[Parameter], typed: str, words: list[re.Match[str]]
) -> list[Value]:
    if not parameters:
        if words:
            surplus = quoted(typed[words[0].start() :])
            raise Refused("bad_parameter", t("{typed} is more than it takes.", typed=surplus))
        return []
    first, *others = parameters
    if not words:
        need = t("It needs {expected} for {parameter}.", expected=first.expects, parameter=first.placeholder)
        raise Refused("bad_parameter", need)
    spaced = first.info.kind in ("player", "choice")
    unread: Refused | None = None
    later: Refused | None = None  # A fault after a value that was read says more than a value that was not.
    longest = min(len(words), _NAME_WORDS_MAX) if spaced else 1
    for count in range(longest, 0, -1):
        try:
            value = first.read(room, typed[words[0].start() : words[count - 1].end()])
        except Refused as refusal:
            if unread is None or count >= len(words) - len(others):
                unread = refusal
            continue
        try:
            return [value, *_read_words(room, others, typed, words[count:])]
        except Refused as refusal:
            later = later or refusal
    raise later or unread or AssertionError("at least one split is tried")


def word_key(typed: str) -> str:
    """Equal for `Reset-Scores`, `reset scores` and `reset_scores`."""
    return re.sub(r"(?<=\w)[\s_-]+", "_", typed.casefold())


def unwrapped(typed: str) -> str:
    """Without the brackets or quotes that people copy from a usage line."""
    match = _WRAPPED.fullmatch(typed)
    return match[match.lastindex or 0].strip() if match else typed


def _in_declared_order(annotation: Any) -> tuple[Value, ...]:
    """msgspec sorts a Literal's values, which would put "hard" before "medium"."""
    literal = annotation.__origin__ if hasattr(annotation, "__metadata__") else annotation
    values: tuple[Value, ...] = literal.__args__
    return values


def _describe_number(name: str, number: types.IntType | types.FloatType) -> ParameterInfo:
    whole = isinstance(number, types.IntType)
    step = 1 if whole else 0
    low = number.ge if number.gt is None else number.gt + step
    high = number.le if number.lt is None else number.lt - step
    parts = [t("a whole number") if whole else t("a number")]
    parts.append(_limits(low, high, not whole and number.gt is not None, not whole and number.lt is not None))
    if number.multiple_of is not None:
        parts.append(t("in steps of {step}", step=_plain(number.multiple_of)))
    return ParameterInfo(name, "int" if whole else "float", joined(" ", parts), low, high)


def _limits(low: float | None, high: float | None, above: bool, below: bool) -> str:
    ends = {name: _plain(end) for name, end in (("low", low), ("high", high)) if end is not None}
    if low is None:
        return "" if high is None else t("below {high}" if below else "up to {high}", **ends)
    if high is None:
        return t("above {low}" if above else "from {low} up", **ends)
    if above:
        return t("above {low} and below {high}" if below else "above {low} and up to {high}", **ends)
    return t("from {low} and below {high}" if below else "from {low} to {high}", **ends)


def _plain(number: float) -> str:
    return f"{number:.15g}"
