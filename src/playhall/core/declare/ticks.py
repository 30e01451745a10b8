"""Declaring a fixed step: the tick's handler, the players' inputs, and the step that browsers predict."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import msgspec

from playhall.core.declare.context import BotView, Context
from playhall.core.declare.declarations import Command, DeclarationError, State
from playhall.core.declare.dispatch import CommandRule
from playhall.core.declare.portable import portable_source
from playhall.core.declare.rules import BotRule, Rules, checked_decoder, parameter_types
from playhall.core.declare.slices import PrivateSlice
from playhall.core.declare.stepping import InputRule, Missing, PredictedStep, SteeringBot, TickRule

HZ_MAX = 120
REWIND_SECONDS_MAX = 2.0
_DEFAULT_TICK = TickRule(None, 30, 30)

InputT = TypeVar("InputT", bound=Command)
_FLAT = (
    msgspec.inspect.FloatType,
    msgspec.inspect.IntType,
    msgspec.inspect.BoolType,
    msgspec.inspect.StrType,
)


class PlayhallInput(State):
    """What became of a player's inputs. It reaches them in one update with what those inputs did."""

    taken: int = 0  # The number of the last one that a step consumed.
    waiting: int = 0


def add_tick(rules: Rules, handle: Callable[[Any], Any], hz: int, send_hz: int | None) -> None:
    parameter_types(handle, "room")
    if rules.tick is not None and rules.tick.handle is not None:
        raise DeclarationError(f"This game already has the tick `{rules.tick.handle.__name__}`. Merge them.")
    if type(hz) is not int or not 1 <= hz <= HZ_MAX:
        raise DeclarationError(f"`hz` is a whole number from 1 to {HZ_MAX}, not {hz!r}.")
    if send_hz is not None and (type(send_hz) is not int or not 1 <= send_hz <= hz):
        raise DeclarationError(f"`send_hz` is a whole number from 1 to `hz`, which is {hz}, not {send_hz!r}.")
    rules.tick = TickRule(handle, hz, send_hz or min(hz, _DEFAULT_TICK.send_hz))


class Inputs(Generic[InputT]):
    """What `game.inputs` returns. A tick reads the inputs themselves with `room.inputs`."""

    def __init__(self, rules: Rules, kind: type[InputT], missing: Missing, rewind_seconds: float) -> None:
        if not (isinstance(kind, type) and issubclass(kind, Command)):
            raise DeclarationError(f"An input is a subclass of Command, not {kind!r}.")
        name = kind.__name__
        if rules.inputs is not None:
            raise DeclarationError(
                f"This game's input is {rules.inputs.name}. Give that the fields of {name}."
            )
        if name in rules.commands:
            raise DeclarationError(f"{name} has a handler. An input has none: a tick reads it.")
        if missing not in ("wait", "repeat", "blank"):
            raise DeclarationError(f'`missing` is "wait", "repeat" or "blank", not {missing!r}.')
        if not 0 <= rewind_seconds <= REWIND_SECONDS_MAX:
            raise DeclarationError(
                f"`rewind_seconds` is from 0 to {REWIND_SECONDS_MAX}, not {rewind_seconds}."
            )
        decode = checked_decoder(kind)
        try:
            blank = decode(b"{}")
        except msgspec.ValidationError as error:
            raise DeclarationError(
                f"Give every field of {name} a default, for a player who does nothing: {error}"
            ) from None
        receipts = PrivateSlice(PlayhallInput, "private", transient=True)
        rules.add_slice(receipts)
        rules.commands[name] = CommandRule(name, kind, decode, _read_by_the_tick, False, False, True)
        rules.tick = rules.tick or _DEFAULT_TICK
        self._rules = rules
        self._rule = rules.inputs = InputRule(name, blank, missing, rewind_seconds, receipts)

    def predict(
        self, body: PrivateSlice[Any], step: Callable[[Any, InputT, float], None], *, javascript: bool = False
    ) -> None:
        """Before each tick, run `step(body, input, dt)` on every seated player's copy of that slice.

        The step changes the body's fields in place. Browsers run it too, so its module imports only math,
        and is public. With `javascript`, the view brings a step of its own, and this one stays here.
        """
        if self._rule.predicted is not None:
            raise DeclarationError("This game already has a predicted step. Call both from one.")
        if not (isinstance(body, PrivateSlice) and body.transient):
            raise DeclarationError("A predicted step moves a slice from game.private(Body, transient=True).")
        for kind in (body.kind, type(self._rule.blank)):
            _require_flat(kind)
        code = getattr(step, "__code__", None)
        if code is None or code.co_argcount != 3:
            raise DeclarationError("Write a predicted step as `def step(body, steer, dt)`.")
        source = None if javascript else portable_source(step)
        # A mutable twin, since a browser has no frozen classes to give the step.
        draft = msgspec.defstruct(body.kind.__name__, body.kind.__struct_fields__, gc=False)
        self._rule.predicted = PredictedStep(body, step, draft, source)

    def bot(
        self, level: str, *, every_seconds: float = 0.1
    ) -> Callable[[Callable[[BotView], InputT]], Callable[[BotView], InputT]]:
        """Offer a bot that steers. The function picks an input, which is held until it is asked again.

        It runs inside the tick, so it must be quick.
        """

        def declare(steer: Callable[[BotView], InputT]) -> Callable[[BotView], InputT]:
            parameter_types(steer, "view")
            if level in self._rule.bots:
                raise DeclarationError(f"This game already has a bot of the level {level!r}. Rename one.")
            self._rule.bots[level] = SteeringBot(steer, every_seconds)
            self._rules.bots.setdefault(level, BotRule(level, _no_turn, _no_turn, 0.0, 0.0))
            return steer

        return declare


def _read_by_the_tick(room: Context, command: Command) -> None:
    pass


def _no_turn(view: BotView) -> None:
    pass


def _require_flat(kind: type) -> None:
    info: Any = msgspec.inspect.type_info(kind)
    for field in info.fields:
        if (
            not isinstance(field.type, (*_FLAT, msgspec.inspect.LiteralType))
            or field.name != field.encode_name
        ):
            raise DeclarationError(
                f"{kind.__name__}.{field.name} goes through a predicted step, so it must be a float, int, "
                "bool or str under its own name. Split it up, or keep it in another slice."
            )
