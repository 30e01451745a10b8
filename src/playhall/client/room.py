"""One tab in one room: its replicated state, its unanswered commands and its connection."""

import asyncio
import contextlib
from collections.abc import Callable
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Raw

from playhall.client.link import Dial, Link, MessageTooLarge
from playhall.core.declare.codec import decoder, encode, from_json
from playhall.core.declare.declarations import Command, PlayerId, Refused
from playhall.core.declare.derived import MOVES_SLICE
from playhall.core.declare.slices import AnySlice, S
from playhall.core.replicate.replication import HeardAction
from playhall.core.run.receipts import IDS_PER_TAB
from playhall.pacing import Backoff
from playhall.protocol import messages
from playhall.protocol.messages import Hello, checked
from playhall.protocol.replica import JsonState, Prediction, Replica

T = TypeVar("T")
C = TypeVar("C", bound=Command)

PING_SECONDS = 10.0  # A link that stays silent for this long twice is dead.
WELCOME_SECONDS = 60.0  # Twice as long after each that did not come in time.

RECONNECT = Backoff(0.1, 3.0)


class Disconnected(Exception):
    """The connection has ended for good. A command that was waiting may or may not have been applied."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message


class ClientSlice(Generic[T]):
    """State private to this tab. Its reducer sees replicated actions and those given to `dispatch`."""

    def __init__(self, value: T, reduce: Callable[[T, HeardAction], T]) -> None:
        self.value = value
        self.reduce = reduce


class _Pending(NamedTuple):
    message: bytes
    answer: asyncio.Future[None]


class RoomClient:
    """Made by `Client.join`. It reconnects by itself and sends unanswered commands again."""

    def __init__(self, dial: Dial, path: str, hello: Hello, random: Random) -> None:
        self.token = hello.token
        self.connected = False
        self.ended: Disconnected | None = None
        self._dial, self._path, self._hello, self._random = dial, path, hello, random
        self._link: Link | None = None
        self._task: asyncio.Task[None] | None = None
        self._pending: dict[int, _Pending] = {}
        self._replica = Replica()
        self._window = asyncio.Semaphore(IDS_PER_TAB)
        self._sending = asyncio.Lock()
        self._last_id = self._sent_id = 0
        self._longest_sent = b""  # On this link.
        self._slices: list[ClientSlice[Any]] = []
        self._changed = asyncio.Event()
        self._clock_offset = 0.0
        self._pinged_at: float | None = None
        self._heard_at = self._welcome_seconds = 0.0
        self._welcomes_missed = 0

    @property
    def you(self) -> PlayerId:
        return self._replica.you

    @property
    def confirmed(self) -> JsonState:
        """The server's word, without predictions."""
        return self._replica.confirmed

    @property
    def state(self) -> JsonState:
        """This viewer's state as JSON, with the predictions of unanswered commands."""
        return self._replica.state

    def __getitem__(self, piece: AnySlice[S]) -> S:
        """A slice of `state`, checked against its declaration."""
        return self._replica[piece]

    def moves(self, *kinds: type[C]) -> list[C]:
        """This player's legal moves of those types, in a game that has `game.moves`."""
        listed = self.state.get(MOVES_SLICE, {})
        for kind in kinds:
            if kind.__name__ not in listed:
                raise LookupError(
                    f"This game sends no legal moves of the type {kind.__name__}. See `game.moves`."
                )
        return [from_json(args, kind) for kind in kinds for args in listed[kind.__name__]]

    @property
    def now(self) -> float:
        """The room's clock."""
        return asyncio.get_running_loop().time() + self._clock_offset

    def client_slice(self, initial: T, reduce: Callable[[T, HeardAction], T]) -> ClientSlice[T]:
        self._slices.append(ClientSlice(initial, reduce))
        return self._slices[-1]

    def dispatch(self, action: HeardAction) -> None:
        """Give an action to the client slices."""
        for piece in self._slices:
            piece.value = piece.reduce(piece.value, action)
        self._notify()

    async def send(self, command: Command, *, predict: Prediction | None = None) -> None:
        """Return once the command is applied and stored. Raises `Refused` or `Disconnected`."""
        args = _checked_args(command)
        async with self._window:
            if self.ended is not None:
                raise self.ended
            self._last_id += 1
            message = encode(messages.CommandMessage(type(command).__name__, args, self._last_id))
            answer = asyncio.get_running_loop().create_future()
            self._pending[self._last_id] = _Pending(message, answer)
            if predict is not None:
                self._replica.expect(self._last_id, predict)
            self._notify()
            await self._send_pending()
            await answer

    async def send_transient(self, command: Command) -> None:
        """Send a transient command, if there is a connection. It gets no answer."""
        message = encode(messages.CommandMessage(type(command).__name__, _checked_args(command)))
        if self.connected:
            await self._write(message)

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait until the condition holds, looking again at each change. Raises `Disconnected`."""
        while not condition():
            if self.ended is not None:
                raise self.ended
            await self._changed.wait()

    async def open(self) -> None:
        self._task = asyncio.create_task(self._stay_connected(await self._dial(self._path)))
        await self.until(lambda: self.you)

    async def close(self) -> None:
        """Go offline. To give up the seat at once, send `Leave` first."""
        self._end(Disconnected("closed", "This client was closed."))
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _stay_connected(self, link: Link | None) -> None:
        failures = 0
        try:
            while self.ended is None:
                with contextlib.suppress(OSError):
                    failures = 0 if await self._converse(link or await self._dial(self._path)) else failures
                link, failures = None, failures + 1
                if self.ended is None:
                    await asyncio.sleep(RECONNECT.seconds(failures + 1, self._random))
        except Exception as error:
            self._end(Disconnected("client_error", repr(error)))

    async def _converse(self, link: Link) -> bool:
        """Talk until the link is lost, and say whether a welcome came."""
        self._link, self._pinged_at, self._longest_sent = link, None, b""
        watchdog = asyncio.create_task(self._watch(link))
        try:
            await link.send(checked(msgspec.structs.replace(self._hello, token=self.token)))
            while (data := await link.receive()) is not None:
                was_connected = self.connected
                self._handle(messages.decode_server_message(data))
                if self.connected and not was_connected:
                    self._sent_id = 0
                    await self._send_pending()
            return self.connected
        except MessageTooLarge:
            # Sent again, it would close every new link too, and hold up the commands behind it.
            for number, pending in list(self._pending.items()):
                if pending.message is self._longest_sent:
                    self._handle(messages.Refusal(number, "too_large", "That is too long to send."))
            return self.connected
        finally:
            watchdog.cancel()
            self.connected, self._link = False, None
            self._notify()
            await link.close()

    async def _watch(self, link: Link) -> None:
        """A message shows only once it has all come, so a large one on a slow link looks like silence."""
        now = asyncio.get_running_loop().time
        began = self._heard_at = now()
        self._welcome_seconds = 0.0
        while True:
            await asyncio.sleep(PING_SECONDS)
            patience = 1.5 * PING_SECONDS + 2 * self._welcome_seconds
            if not self.connected:
                patience = WELCOME_SECONDS * 2**self._welcomes_missed
                self._welcome_seconds = now() - began
            if now() - self._heard_at > patience:
                break
            self._pinged_at = self._pinged_at or now()
            await self._write(
                encode(messages.Ping())
            )  # Also so that the server does not take this end for dead.
        self._welcomes_missed += not self.connected
        await link.close()

    def _handle(self, message: messages.ServerMessage) -> None:
        local_time = self._heard_at = asyncio.get_running_loop().time()
        match message:
            case messages.Welcome():
                self._replica.welcome(message.state, message.you)
                self.token = message.token
                # The name was for joining; the room knows of any later change.
                self._hello = Hello(self._hello.tab, watch=self._hello.watch)
                self._clock_offset = message.at - local_time
                self.connected, self._welcomes_missed = True, 0
            case messages.Update():
                self._replica.update(message.patch)
                for action in message.actions:
                    self.dispatch(action)
            case messages.Ack() | messages.Refusal() if message.id in self._pending:
                self._replica.settle(message.id)
                answer = self._pending.pop(message.id).answer
                if not answer.done() and isinstance(message, messages.Refusal):
                    answer.set_exception(Refused(message.code, message.message))
                elif not answer.done():
                    answer.set_result(None)
            case messages.Pong() if self._pinged_at is not None:
                self._clock_offset = message.at - (self._pinged_at + local_time) / 2
                self._pinged_at = None
            case messages.Bye(retry=False):
                self._end(Disconnected(message.code, message.message))
        self._notify()

    async def _send_pending(self) -> None:
        async with self._sending:  # Ids must leave in order.
            while self.connected and (
                unsent := [number for number in self._pending if number > self._sent_id]
            ):
                self._sent_id = unsent[0]
                await self._write(self._pending[unsent[0]].message)

    async def _write(self, message: bytes) -> None:
        if self._link is not None:
            self._longest_sent = max(self._longest_sent, message, key=len)
            with contextlib.suppress(OSError):  # The reading side notices, and reconnects.
                await self._link.send(message)

    def _end(self, reason: Disconnected) -> None:
        self.ended = self.ended or reason
        for pending in self._pending.values():
            if not pending.answer.done():
                pending.answer.set_exception(self.ended)
        self._pending.clear()
        self._replica.drop_predictions()
        self._notify()

    def _notify(self) -> None:
        self._changed.set()
        self._changed.clear()


def _checked_args(command: Command) -> Raw:
    args = encode(command)
    try:
        decoder(type(command))(args)
    except msgspec.ValidationError as error:
        raise Refused("bad_arguments", f"The args of {type(command).__name__}: {error}") from None
    return Raw(args)
