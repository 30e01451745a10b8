"""Making up one game from a seed: who comes and goes, and what they send."""

from collections.abc import Iterator
from random import Random

from playhall.core.declare.context import Context
from playhall.core.declare.declarations import DISPLAY, Command
from playhall.core.declare.derived import move_kinds
from playhall.core.declare.game import Game
from playhall.protocol.schema import Schema
from playhall.testing.checker.inputs import Inputs
from playhall.testing.checker.moves import MovePicker, sending
from playhall.testing.checker.run import Run
from playhall.testing.checker.script import Move
from playhall.testing.checks import Checks

_NAMES = ("ann", "bob", "cat", "dan", "eve", "fay", "gus", "hal")
_PLAYERS_USUAL_MAX = 6
_NEAR_MISS_SHARE = 0.25
_PUT_OFF_MAX = 16  # So many endings in a row mean that there is nothing else to play.


def own_commands(game: Game) -> list[str]:
    """Those that the game and its add-ons declare, but for polls', which chance would never get right."""
    built_in = Game("builtin", seats=1).rules.commands
    return [name for name in game.rules.commands if name not in built_in and not name.startswith("Playhall")]


class Explorer:
    def __init__(self, checks: Checks, schema: Schema, commands: list[str], run: Run, seed: int) -> None:
        self._checks, self._schema, self._commands, self._run = checks, schema, commands, run
        self._game = checks.game
        self._random = random = Random(seed)
        fewest, most = self._game.seats
        self._player_count = random.randint(fewest, max(fewest, min(most, _PLAYERS_USUAL_MAX)))
        self._cast = [*_NAMES, *(f"player{number}" for number in range(9, fewest + 3))][
            : self._player_count + 2
        ]
        self._move_names = {kind.__name__ for kind in move_kinds(self._game.rules)}
        self._picker = MovePicker(random)
        # Calm games get far into the rules, and restless ones meet the odd cases.
        self._unrest = random.choice((0.0, 0.03, 0.1, 0.3))
        self._trial_random = Random(f"trials {seed}")
        self._patient_until = 0.0  # A number of moves.
        self._put_off = 0

    def play(self, moves_max: int) -> None:
        self._patient_until = moves_max * self._trial_random.choice((0.0, 0.3, 0.9, 0.9))
        for move in self._moves():
            move = move._replace(seed=self._random.randrange(10**6))
            for each in filter(None, (self._near_miss(move), move)):
                self._run.play(each)
                if len(self._run.moves) > moves_max:
                    return

    def _moves(self) -> Iterator[Move]:
        random = self._random
        yield Move("create", args=self._room_options())
        room = self._run.room
        if self._game.party:
            yield Move("display")
        for index, player in enumerate(self._cast[: self._player_count]):
            if index and self._game.rules.bots and random.random() < 0.15:
                yield self._add_bot(self._cast[0])
            else:
                yield Move("join", player)
        if random.random() < 0.7:
            yield Move("watch", self._cast[-1])
        while room.members.phase != "finished" or random.random() < 0.85:
            online = [player.id for player in room.players.values() if player.online and player.id != DISPLAY]
            if room.machine.agenda.work and random.random() < 0.6:
                yield Move("work", name=random.choice(list(room.machine.agenda.work)))
            elif not online or random.random() < self._unrest:
                yield self._disturbance(online)
            elif room.members.phase != "playing" and random.random() < 0.6:
                yield self._towards_start(online)
            elif random.random() < 0.08 or not self._commands:
                yield self._wait(until_due=random.random() < 0.25)
            else:
                yield from self._commands_of(online)

    def _room_options(self) -> dict[str, object]:
        game, random = self._game, self._random
        options: dict[str, object] = {}
        if settings := random.choice([{}, *game.presets.values(), *self._checks.settings]):
            options["settings"] = dict(settings)
        if game.queue and random.random() < 0.2:
            options["matched"] = self._cast[: game.seats[0]]
        elif game.table and random.random() < 0.3:
            options["owned"] = False
        return options

    def _disturbance(self, online: list[str]) -> Move:
        random = self._random
        anyone = random.choice(self._cast)
        options = [Move("join", anyone), Move("join", anyone), Move("watch", anyone), Move("restart")]
        options.append(self._wait(until_due=True))
        if online:
            player = random.choice(online)
            options += [Move("drop", player), self._random_command(player, "Rename")]
            options += [Move("send", player, name, {}) for name in ("Leave", "Sit", "Start")]
            if self._game.party:
                options += [Move("display"), Move("send", player, "PlayhallStartNow", {})]
            if self._game.rules.bots:
                options.append(self._add_bot(player))
            bots = [bot for bot, member in self._run.room.members.people.items() if member.bot]
            options += [Move("send", player, "RemoveBot", {"player": bot}) for bot in bots[:1]]
        return random.choice(options)

    def _towards_start(self, online: list[str]) -> Move:
        members = self._run.room.members
        options = [
            Move("join", player) for player in self._cast[: self._player_count] if player not in online
        ]
        for player in online:
            if player in members.seats and not members.people[player].ready:
                options.append(Move("send", player, "Start", {}))
            elif player not in members.seats and len(members.seats) < self._game.seats[0]:
                options.append(Move("send", player, "Sit", {}))
        return self._random.choice(options or [self._wait(until_due=True)])

    def _add_bot(self, player: str) -> Move:
        return Move("send", player, "AddBot", {"level": self._random.choice(list(self._game.rules.bots))})

    def _wait(self, until_due: bool) -> Move:
        room = self._run.room
        deadline = room.machine.agenda.deadline
        if until_due and deadline is not None:
            return Move("wait", args=max(0.0, round(deadline - room.now + 0.001, 3)))
        return Move("wait", args=self._random.choice((0.1, 0.5, 1.0, 3.0)))

    def _commands_of(self, online: list[str]) -> Iterator[Move]:
        random, room = self._random, self._run.room
        if room.members.phase == "playing" and random.random() < 0.75:
            offers = [
                (supply, seat) for supply in self._checks.suppliers for seat in online if seat in room.seats
            ]
            for supply, player in random.sample(offers, len(offers)):
                played = len(self._run.moves)
                supplied = supply(_LiveContext(self._run, player, random))
                for step in [supplied] if isinstance(supplied, Command) else supplied or ():
                    if isinstance(step, Command):
                        yield sending(player, step)
                    else:
                        yield Move("wait", args=float(step))
                if len(self._run.moves) > played:
                    self._put_off = 0
                    return
        # A command that legal moves do not speak for keeps its share of the tries.
        name, legal = random.choice(self._commands), None
        if name in self._move_names and room.members.phase == "playing" and random.random() < 0.75:
            seated = [player for player in online if player in room.seats]
            legal = self._run.stage.listing(lambda: self._picker.pick(room.machine, seated, room.now))
        move = legal or self._random_command(random.choice(online), name)
        if legal and legal.args:  # A move on the board, which may win.
            self._put_off = 0
        elif self._ends_too_soon(move):
            self._put_off += 1
            return
        yield move

    def _ends_too_soon(self, move: Move) -> bool:
        """A command such as Resign is always accepted, so chance alone would never see a late game."""
        room = self._run.room
        patient = len(self._run.moves) < self._patient_until and self._put_off < _PUT_OFF_MAX
        if not patient or room.members.phase != "playing":
            return False
        picker = MovePicker(self._trial_random)
        phase = self._run.stage.listing(lambda: picker.phase_after(room.machine, move, room.now))
        if phase == "playing":
            self._put_off = 0
        return phase == "finished"

    def _near_miss(self, move: Move) -> Move | None:
        """A likely mistake of the player who is about to move. Legal moves never show what a refusal tells.

        The last accepted move is seldom legal again, and gets further into a handler than chance does.
        """
        if not self._checks.secrets or move.name not in self._move_names:
            return None
        room, random = self._run.room, Random(move.seed)
        if random.random() > _NEAR_MISS_SHARE:
            return None
        played = zip(reversed(self._run.moves), reversed(self._run.outcomes), strict=True)
        latest = next((old for old, outcome in played if old.name == move.name and not outcome.refusal), None)
        if latest is None or move.player not in room.seats or room.members.phase != "playing":
            return None
        miss = move._replace(args=latest.args)
        refused = self._run.stage.listing(lambda: MovePicker(random).is_refused(room.machine, miss, room.now))
        return miss if refused else None

    def _random_command(self, player: str, name: str) -> Move:
        inputs = Inputs(self._schema["$defs"], self._random, self._run.room.players[player].state)
        return Move("send", player, name, inputs.draw(self._schema["commands"][name]))


class _LiveContext(Context):
    """Follows the room, so that a supplier of several moves sees what each did."""

    def __init__(self, run: Run, player: str, random: Random) -> None:
        self._room, self.player, self.random = run.room, player, random

    _state = property(lambda self: self._room.machine.state)
    now = property(lambda self: self._room.now)
