"""Calling a method in another process, with its arguments and its result checked against its annotations.

The caller writes `call(Admin.kick, game, room, who, seconds)`, which mypy checks, and sends it by whatever
way it has. The other end has a `Dispatcher`, which runs only methods that are marked `@remote`.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from inspect import getmembers, signature
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, get_type_hints

import msgspec

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import Refused

P = ParamSpec("P")
R = TypeVar("R")
Method = TypeVar("Method", bound=Callable[..., Awaitable[Any]])

_REMOTE: set[Callable[..., Awaitable[Any]]] = set()


def remote(method: Method) -> Method:
    """Let other processes call this method. Its name and parameters are then part of a wire format."""
    _REMOTE.add(method)
    return method


@dataclass(frozen=True)
class Call(Generic[R]):
    """It travels as `name` and `encoded_arguments()`, or whole where there is pickle."""

    method: Callable[..., Awaitable[R]]
    arguments: tuple[Any, ...]

    @property
    def name(self) -> str:
        return self.method.__name__

    def encoded_arguments(self) -> bytes:
        return encode(self.arguments)

    def read_result(self, answer: bytes) -> R:
        result: R = decoder(get_type_hints(self.method)["return"])(answer)
        return result

    async def on(self, target: object) -> R:
        """Run it in this process."""
        return await self.method(target, *self.arguments)


def call(method: Callable[Concatenate[Any, P], Awaitable[R]], *args: P.args, **kwargs: P.kwargs) -> Call[R]:
    if kwargs:
        raise TypeError("The arguments of a call go by position.")
    return Call(method, args)


class Dispatcher:
    """Answers calls to the `@remote` methods of some objects."""

    def __init__(self, *targets: object) -> None:
        self._methods: dict[str, tuple[Callable[..., Awaitable[Any]], Any]] = {}
        for target in targets:
            self.add(target)

    def add(self, target: object) -> None:
        for name, method in getmembers(type(target), lambda member: callable(member) and member in _REMOTE):
            self._methods[name] = partial(method, target), _arguments_of(method)

    async def answer(self, name: str, arguments: bytes) -> bytes:
        """The result as JSON. Raises `Refused`, or what the method raises."""
        if name not in self._methods:
            raise Refused("unknown_call", f"This server does not offer {name[:64]!r}.")
        method, kind = self._methods[name]
        try:
            decoded = decoder(kind)(arguments)
        except msgspec.DecodeError as error:
            raise Refused("bad_arguments", f"The arguments of {name}: {error}") from None
        return encode(await method(*msgspec.structs.astuple(decoded)))


def _arguments_of(method: Callable[..., Any]) -> type[msgspec.Struct]:
    """The type of a JSON array of them, which may leave out those that have defaults."""
    hints, (_, *parameters) = get_type_hints(method), signature(method).parameters.values()
    fields = [
        (each.name, hints[each.name], msgspec.NODEFAULT if each.default is each.empty else each.default)
        for each in parameters
    ]
    return msgspec.defstruct(method.__name__, fields, array_like=True, forbid_unknown_fields=True)
