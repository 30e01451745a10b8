"""What runs in one fixed step, as `ticks.py` declares it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from playhall.core.declare.context import BotView
from playhall.core.declare.declarations import Actions, Command
from playhall.core.declare.slices import PrivateSlice

Missing: TypeAlias = Literal["wait", "repeat", "blank"]


class TickRule(NamedTuple):
    handle: Callable[[Any], Actions | None] | None  # None where inputs alone need the steps.
    hz: int
    send_hz: int


class PredictedStep(NamedTuple):
    body: PrivateSlice[Any]
    step: Callable[[Any, Any, float], None]
    draft: type  # The body's fields, mutable.
    source: str | None  # Its module's text. None if browsers have a step in JavaScript.


class SteeringBot(NamedTuple):
    steer: Callable[[BotView], Command]
    every_seconds: float


@dataclass
class InputRule:
    name: str
    blank: Command
    missing: Missing
    rewind_seconds: float
    receipts: PrivateSlice[Any]
    predicted: PredictedStep | None = None
    bots: dict[str, SteeringBot] = field(default_factory=dict)
