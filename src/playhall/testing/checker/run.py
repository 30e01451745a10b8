"""Playing moves in a test room, while watching what its handlers yield and draw."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, TypeVar
from zlib import crc32

from playhall.agents.search import search_in
from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import Action, Addressed, Refused
from playhall.core.declare.game import Game
from playhall.core.declare.rules import BotRule
from playhall.core.declare.slices import RoomState
from playhall.core.run.mistakes import blame, strictly
from playhall.core.run.work import Answer, Work
from playhall.testing.checker.freezing import verify_survives_restart
from playhall.testing.checker.moves import as_listed
from playhall.testing.checker.samples import verify_samples
from playhall.testing.checker.script import Move, skips_steps
from playhall.testing.checker.watchdog import at_most
from playhall.testing.room import GameFault, TestRoom

Drawn = TypeVar("Drawn")
MOVE_CPU_SECONDS_MAX = 2.0


class Chance(Random):
    """Counts its draws, and takes those that `redrawn` numbers from another source."""

    def __init__(self, seed: int, redrawn: dict[int, int]) -> None:
        super().__init__(seed)
        self.draws = 0
        self._redrawn = redrawn

    def random(self) -> float:
        return self._draw(super().random(), Random.random)

    def getrandbits(self, k: int, /) -> int:
        return self._draw(super().getrandbits(k), lambda other: other.getrandbits(k))

    def _draw(self, usual: Drawn, draw: Callable[[Random], Drawn]) -> Drawn:
        seed = self._redrawn.get(self.draws)
        self.draws += 1
        return usual if seed is None else draw(Random(seed))


@dataclass
class Outcome:
    """What one move did."""

    edit: Callable[[Action], Action] | None = None
    redrawn: dict[int, int] = field(default_factory=dict)
    played: bool = True  # False where the move had no meaning, as for a player who is not there.
    refusal: Refused | None = None
    actions: list[Action] = field(default_factory=list)
    answer: Answer | None = None  # A bot's.
    draws: int = 0
    after: tuple[RoomState, float] = ({}, 0.0)  # The state and the time.
    received: dict[str, bytes] = field(default_factory=dict)

    def marks(self) -> tuple[int, int]:
        """Checksums of the actions, and of the state."""
        return crc32(encode(self.actions)), crc32(encode(self.after[0]))


class Stage:
    """A copy of a game whose handlers report each action to the move being played."""

    def __init__(self, game: Game) -> None:
        self.outcome = Outcome()
        self.move_seconds_max = MOVE_CPU_SECONDS_MAX
        self.answers: dict[tuple[Work, int], Answer | None] = {}  # A script is played many times.
        self.can_list_moves = True  # Until trying them is seen to take too long.
        self.game = copy(game)
        rules = self.game.rules = copy(game.rules)
        rules.commands, rules.server_commands = _copies(rules.commands), _copies(rules.server_commands)
        for command in (*rules.commands.values(), *rules.server_commands.values()):
            command.handle = self._watch(command.handle)
        rules.timers = [timer._replace(handle=self._watch(timer.handle)) for timer in rules.timers]
        if rules.tick is not None and rules.tick.handle is not None:
            rules.tick = rules.tick._replace(handle=self._watch(rules.tick.handle))
        rules.bots = {level: _hurried(bot) for level, bot in rules.bots.items()}
        rules.actions = _copies(rules.actions)
        for action in rules.actions.values():
            action.hooks = [self._watch(hook) for hook in action.hooks]

    def listing(self, find: Callable[[], Drawn]) -> Drawn | None:
        """Look for legal moves. A handler that never ends is left for a move that is played to show."""
        try:
            with at_most(self.move_seconds_max):
                return find() if self.can_list_moves else None
        except GameFault as fault:
            self.can_list_moves = fault.kind != "endless"
        except Exception:
            pass  # From `@game.moves`, or a state that does not fit its type: play reports both.
        return None

    def _watch(self, handle: Callable[..., Any]) -> Callable[..., Any]:
        def watched(room: Any, *arguments: Any) -> Any:
            # A move that is only tried draws from elsewhere, and is no part of the game.
            return (reported if isinstance(room.random, Chance) else handle)(room, *arguments)

        def reported(*arguments: Any) -> Iterator[Any]:
            actions = strictly(handle(*arguments))
            for yielded in actions:
                addressed = type(yielded) is Addressed
                action = yielded.action if addressed else yielded
                if self.outcome.edit is not None:
                    action = self.outcome.edit(action)
                self.outcome.actions.append(action)
                try:
                    yield yielded._replace(action=action) if addressed else action
                except TypeError as error:
                    blame(actions, error)

        return watched


class _Room(TestRoom):
    def __init__(self, stage: Stage, move: Move, check_purity: bool) -> None:
        self._stage = stage
        super().__init__(stage.game, seed=move.seed, run_jobs=False, careful=check_purity, **move.args)

    def _fork_chance(self) -> tuple[Random, Random]:
        return self.chance, self._work_seeds  # Each move seeds them afresh, and copying is slow.

    def _chance(self, seed: int) -> Random:
        self.chance = Chance(seed, self._stage.outcome.redrawn)
        return self.chance

    def _perform(self, work: Work, seed: int) -> Answer | None:
        key = work, seed if work.bot else 0
        if key not in self._stage.answers:
            try:
                self._stage.answers[key] = super()._perform(work, seed)
            except Exception as error:
                raise GameFault(f"`{work.name}` failed: {type(error).__name__}: {error}") from error
        if work.bot:
            self._stage.outcome.answer = self._stage.answers[key]
        return self._stage.answers[key]


class Run:
    """One game in progress. With `check_purity`, reducers and clients are verified at each move."""

    room: _Room

    def __init__(self, stage: Stage, check_purity: bool, forkable: bool = False) -> None:
        self.stage = stage
        self._check_purity = check_purity
        self._forkable = forkable
        self._rooms_before: dict[int, _Room] = {}
        self.moves: list[Move] = []
        self.outcomes: list[Outcome] = []

    def play(self, move: Move, outcome: Outcome | None = None) -> Outcome:
        work = self.room.machine.agenda.work.get(move.name) if move.kind == "work" else None
        with at_most(self.stage.move_seconds_max + (work.seconds if work else 0)):
            return self._play(move, outcome or Outcome())

    def _play(self, move: Move, outcome: Outcome) -> Outcome:
        self.stage.outcome = outcome
        self.moves.append(move)
        self.outcomes.append(outcome)
        if move.kind == "create":
            try:
                self.room = _Room(self.stage, move, self._check_purity)
            except Refused as refusal:
                raise GameFault(f"The room could not be created: {refusal}") from refusal
            outcome.draws, outcome.after = self.room.chance.draws, (self.room.machine.state, 0.0)
            return outcome
        room = self.room
        if self._forkable:
            self._rooms_before[len(self.moves) - 1] = room.fork()
        room.reseed(move.seed)
        try:
            outcome.played = self._act(move)
        except Refused as refusal:
            outcome.refusal, outcome.actions = refusal, []
        except GameFault:
            outcome.played, outcome.actions, outcome.answer = False, [], None
            raise
        finally:
            outcome.draws, outcome.after = room.chance.draws, (room.machine.state, room.now)
        for player in room.players.values():
            outcome.received[player.id] = bytes(player.received)
            player.received.clear()
            player.heard.clear()
        if self._check_purity and outcome.played and outcome.refusal is None:
            room.verify_clients()
            verify_samples(room.machine, room.now, move.seed)
        return outcome

    def _act(self, move: Move) -> bool:
        room = self.room
        player = room.players.get(move.player)
        online = player if player is not None and player.online else None
        match move.kind:
            case "join" | "watch" if not online:
                room.join(move.player, watch=move.kind == "watch")
            case "display":
                room.display()
            case "drop" if online:
                online.disconnect()
            case "send" if online:
                with as_listed(room.machine, move) if self._check_purity else nullcontext():
                    online.send_json(move.name, move.args)
            case "wait":
                room.advance(move.args, stalled=skips_steps(room.game, move))
            case "work" if move.name in room.machine.agenda.work:
                room.finish_job(move.name)
            case "restart":
                if self._check_purity:
                    verify_survives_restart(room, self._accepted())
                room.restart()
            case _:
                return False
        return True

    def _accepted(self) -> list[Move]:
        return [
            move
            for move, outcome in zip(self.moves, self.outcomes, strict=True)
            if move.kind == "send" and outcome.played and not outcome.refusal
        ]

    def fork(self, index: int) -> "Run":
        """Another game, which is where this one was before that move."""
        twin = Run(self.stage, check_purity=False)
        if index:
            twin.room = self._rooms_before[index].fork()
            twin.room.machine.check_purity = False
        return twin

    def story(self) -> bytes:
        """Equal for two runs in which the same things happened."""
        return encode([(each.actions, str(each.refusal)) for each in self.outcomes])


def _hurried(bot: BotRule) -> BotRule:
    """A check needs a search bot's moves to be quick and repeatable, and not to be good."""
    search = search_in(bot.choose)
    return bot if search is None else bot._replace(choose=replace(search, playouts=1).choose)


def _copies(table: dict[Any, Any]) -> dict[Any, Any]:
    return {key: copy(rule) for key, rule in table.items()}
