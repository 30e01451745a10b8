"""Finding leaks: play a game twice with a secret changed, and compare what each viewer gets."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from operator import itemgetter
from random import Random
from typing import Any, TypeAlias

import msgspec

from playhall.core.declare.codec import from_json, to_json
from playhall.core.declare.context import Reader, Room
from playhall.core.declare.declarations import DISPLAY, Action
from playhall.core.declare.derived import MOVES_SLICE, move_kinds
from playhall.testing.checker.inputs import leaves
from playhall.testing.checker.moves import moves_in
from playhall.testing.checker.run import Outcome, Run
from playhall.testing.checker.script import Move, Variation
from playhall.testing.checks import Secret
from playhall.testing.room import GameFault

REROLLS_TO_BE_SURE = 1000
REROLLS_WHILE_SHORTENING = 40
_REROLLS_THAT_COUNT_MIN = 8
_REROLLED_SHARE = 0.25
_OCCURRENCES_PER_GAME_MAX = 5
_BEFORE_REFUSALS_MAX = 3  # Of those occurrences.
_BEFORE_ANY_HANDLER = ("bad_arguments", "not_seated", "not_started", "finished")
_TRIES_FOR_SAME_HINT = 40
_HEAD_BYTES = 50

_Place: TypeAlias = tuple[int, int, Any]  # A move's index, which of its carriers, and that carrier.


class Leak(GameFault):
    def __init__(self, secret: Secret, message: str) -> None:
        super().__init__(message, "leak")
        self.secret = secret


def carriers(secret: Secret, move: Move, outcome: Outcome) -> list[Any]:
    """The actions, or the accepted command, that brought this secret in."""
    if issubclass(secret.kind, Action):
        return [action for action in outcome.actions if type(action) is secret.kind]
    accepted = move.name == secret.kind.__name__ and outcome.played and outcome.refusal is None
    return [from_json(move.args, secret.kind)] if move.kind == "send" and accepted else []


def values_of(secret: Secret, carrier: Any) -> dict[str, Any]:
    return {name: to_json(getattr(carrier, name)) for name in secret.fields}


def values_in(secret: Secret, run: Run) -> list[dict[str, Any]]:
    played = zip(run.moves, run.outcomes, strict=True)
    return [values_of(secret, each) for move, outcome in played for each in carriers(secret, move, outcome)]


def variations(
    secret: Secret, run: Run, samples: list[dict[str, Any]], random: Random
) -> Iterator[tuple[int, Variation]]:
    """Ways to change a few occurrences of the secret, each with the index of its move."""
    places = [
        (index, nth, carrier)
        for index, move in enumerate(run.moves)
        for nth, carrier in enumerate(carriers(secret, move, run.outcomes[index]))
    ]
    samples = samples + [values_of(secret, carrier) for _, _, carrier in places]
    rerolled = random.random() < _REROLLED_SHARE and issubclass(secret.kind, Action)
    random.shuffle(places)
    for index, nth, carrier in _worth_varying(places, run):
        real, outcome = values_of(secret, carrier), run.outcomes[index]
        for _ in range(_TRIES_FOR_SAME_HINT if secret.hint else 1):
            if secret.vary is None:
                values = _other_values(real, samples, random)
            else:
                room = Room(outcome.after[0])
                room.now, room.random = outcome.after[1], random
                values = values_of(secret, secret.vary(room, carrier))
            if values and values != real and _keeps_hint(secret, outcome, carrier, values):
                yield index, Variation(secret, nth, real, values)
                break
        if rerolled and outcome.draws:
            rerolled = False
            yield index, Variation(secret, nth, real, rerolls=REROLLS_TO_BE_SURE)


def _worth_varying(places: list[_Place], run: Run) -> list[_Place]:
    """Most secrets are over before a refusal could tell them, so a few are chosen for the rarest ones."""
    refused: dict[str, list[int]] = {}
    for index, outcome in enumerate(run.outcomes):
        if outcome.refusal and outcome.refusal.code not in _BEFORE_ANY_HANDLER:
            refused.setdefault(outcome.refusal.code, []).append(index)
    chosen: dict[tuple[int, int], _Place] = {}
    for *_, last in sorted(refused.values(), key=len):
        asker = run.moves[last].player
        others = [place for place in places if place[0] < last and getattr(place[2], "player", "") != asker]
        if others and len(chosen) < _BEFORE_REFUSALS_MAX:
            latest = max(others, key=itemgetter(0))
            chosen[latest[:2]] = latest
    chosen |= {place[:2]: place for place in places}
    return list(chosen.values())[:_OCCURRENCES_PER_GAME_MAX]


def _args_with(carrier: Any, values: dict[str, Any]) -> dict[str, Any]:
    json_names = {field.name: field.encode_name for field in msgspec.structs.fields(carrier)}
    return {**to_json(carrier), **{json_names[name]: value for name, value in values.items()}}


def _keeps_hint(secret: Secret, outcome: Outcome, carrier: Any, values: dict[str, Any]) -> bool:
    try:
        other = secret.hint and from_json(_args_with(carrier, values), secret.kind)
    except msgspec.ValidationError:
        return False
    return _same_hint(secret, (outcome, carrier), (outcome, other))


def _same_hint(secret: Secret, *games: tuple[Outcome, Any]) -> bool:
    """Two games that differ in what viewers are meant to learn cannot be compared."""
    if secret.hint is None:
        return True
    one, other = (secret.hint(Reader(outcome.after[0]), carrier) for outcome, carrier in games)
    return bool(one == other)


def _other_values(values: Any, samples: list[Any], random: Random) -> Any:
    """Values of the same shape, since how many cards one holds is seldom secret; made of real ones."""
    alike = [sample for sample in samples if sample != values and _shape(sample) == _shape(values)]
    if alike:
        return random.choice(alike)
    pool = leaves(random.sample(samples, min(len(samples), 20)))

    def mixed(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {name: mixed(part, name) for name, part in value.items()}
        if isinstance(value, list):
            return [mixed(part, key) for part in value]
        return random.choice(
            [leaf for at, leaf in pool if at == key and type(leaf) is type(value)] or [value]
        )

    return next((other for _ in range(5) if (other := mixed(values, "")) != values), None)


def _shape(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shape(part) for key, part in value.items()}
    return [_shape(part) for part in value] if isinstance(value, list) else value is None


class Comparison:
    """A game that was played, beside its twin from one move on. `play` raises `Leak`."""

    def __init__(self, real: Run, index: int, variation: Variation) -> None:
        self._real, self._variation, self._secret = real, variation, variation.secret
        self._knowing: set[str] = set()
        self.index = index  # Of the move that it has come to.
        self.compared = False

    def play(self) -> None:
        move, outcome = self._real.moves[self.index], self._real.outcomes[self.index]
        found = carriers(self._secret, move, outcome)
        if self._variation.nth >= len(found):
            return
        self._carrier = found[self._variation.nth]
        if self._secret.hidden_from is None:
            owner = getattr(self._carrier, "player", "") if isinstance(self._carrier, Action) else move.player
            self._knowing.add(owner)
        if self._revealed(outcome, after=self._carrier):
            return
        if self._variation.values is None:
            self._reroll(move, outcome)
        elif self._still_fits():
            self._replace(move, outcome, self._variation.values)

    def _still_fits(self) -> bool:
        """Shortening can change the secret, and three dice in place of five would be a leak of our making."""
        now, then = values_of(self._secret, self._carrier), self._variation.real
        return bool(now == then if self._secret.vary else _shape(now) == _shape(then))

    def _replace(self, move: Move, real: Outcome, values: dict[str, Any]) -> None:
        """Give the secret other values, and follow both games for as long as it is hidden."""
        kind, nth, seen = self._secret.kind, self._variation.nth, count()
        args = _args_with(self._carrier, values)
        twin = self._real.fork(self.index)
        try:
            other = from_json(args, kind)
            if issubclass(kind, Action):
                edit = Outcome(lambda action: other if type(action) is kind and next(seen) == nth else action)
                varied = twin.play(move, edit)
            else:
                varied = twin.play(move._replace(args=args))
        except (GameFault, msgspec.ValidationError):
            return  # The made-up values may be ones that the rules could never meet.
        if varied.refusal or self._revealed(varied, after=other):
            return
        while _same_hint(self._secret, (real, self._carrier), (varied, other)):
            hidden = self._hidden_from((real, self._carrier), (varied, other))
            # Someone who knows the secret may act on it, and what they choose to do is no leak.
            own_affair = move.player not in hidden and (real.refusal is None) != (varied.refusal is None)
            if own_affair or real.answer != varied.answer:
                return
            if real.draws != varied.draws:
                return  # Each later draw of this move would differ, which tells a viewer nothing.
            self.compared |= bool(hidden)
            told = [viewer for viewer in hidden if real.received.get(viewer) != varied.received.get(viewer)]
            # Moves that are sent are among those bytes. Others reach only bots and Python views.
            if bool(told) == (MOVES_SLICE in self._real.stage.game.rules.derived):
                self._compare_moves(told or hidden, real, varied, other)
            for viewer in told:
                got, would = real.received[viewer], varied.received.get(viewer, b"")
                raise Leak(
                    self._secret,
                    f"{self._secret} reaches {viewer} in the last step.\n"
                    f"With {self._carrier!r:.200}, {viewer} gets\n  {_excerpt(got, would)}\n"
                    f"With {other!r:.200}, {viewer} gets\n  {_excerpt(would, got)}",
                )
            self.index += 1
            if (self.compared and not hidden) or self.index == len(self._real.moves):
                return
            move, real = self._real.moves[self.index], self._real.outcomes[self.index]
            try:
                varied = twin.play(move)
            except GameFault:
                return
            if self._revealed(real) or self._revealed(varied):
                return

    def _compare_moves(self, viewers: list[str], real: Outcome, varied: Outcome, other: Any) -> None:
        stage, table = self._real.stage, Reader(real.after[0]).members
        rules, seated = stage.game.rules, [viewer for viewer in viewers if viewer in table.seats]
        if not (seated and table.phase == "playing" and move_kinds(rules)):
            return
        lists = stage.listing(lambda: [moves_in(rules, *game.after, seated) for game in (real, varied)])
        for viewer, *both in zip(seated, *lists, strict=True) if lists else ():
            if both[0] != both[1]:
                got, would = (repr(list(moves)).encode() for moves in both)
                raise Leak(
                    self._secret,
                    f"{viewer}'s legal moves give {self._secret} away after the last step.\n"
                    f"With {self._carrier!r:.200}, they are\n  {_excerpt(got, would)}\n"
                    f"With {other!r:.200}, they are\n  {_excerpt(would, got)}",
                )

    def _reroll(self, move: Move, real: Outcome) -> None:
        """Vary the chance behind the secret, which finds a handler that tells its own copy of the value.

        One shuffle may deal both hidden and open cards, so it is a leak only if no other outcome
        leaves the viewer's bytes alone.
        """
        random, differences = Random(move.seed), Counter[str]()
        suspects, example = self._hidden_from((real, self._carrier)), {}
        secret_values = values_of(self._secret, self._carrier)
        for attempt in range(self._variation.rerolls):
            if not suspects or not real.draws or (attempt > 20 + 4 * real.draws and not differences):
                return
            draws = random.sample(range(real.draws), min(real.draws, random.choice((1, 1, 2, real.draws))))
            try:
                twin = self._real.fork(self.index)
                varied = twin.play(move, Outcome(redrawn={draw: random.getrandbits(32) for draw in draws}))
            except GameFault:
                continue
            others = carriers(self._secret, move, varied)[self._variation.nth :]
            if not others or values_of(self._secret, others[0]) == secret_values:
                continue
            if not _same_hint(self._secret, (real, self._carrier), (varied, others[0])):
                continue
            self.compared = True
            for viewer in list(suspects):
                if real.received.get(viewer) == varied.received.get(viewer):
                    suspects.remove(viewer)
                else:
                    differences[viewer] += 1
                    example[viewer] = varied.received.get(viewer, b"")
        for viewer in suspects:
            if differences[viewer] >= _REROLLS_THAT_COUNT_MIN:
                raise Leak(
                    self._secret,
                    f"{self._secret} reaches {viewer} in the last step: every other outcome of chance that "
                    f"changes it also changes what {viewer} gets.\n"
                    f"With {self._carrier!r:.200}, {viewer} gets\n"
                    f"  {_excerpt(real.received.get(viewer, b''), example[viewer])}",
                )

    def _revealed(self, outcome: Outcome, after: object = None) -> bool:
        start = next((index for index, action in enumerate(outcome.actions) if action is after), 0)
        return any(isinstance(action, self._secret.until) for action in outcome.actions[start:])

    def _hidden_from(self, *games: tuple[Outcome, Any]) -> list[str]:
        """The members who may know the secret in none of these games; and the display, which they all see."""
        rooms = [(Reader(outcome.after[0]), carrier) for outcome, carrier in games]
        viewers = [
            who for who in games[0][0].received if all(who in room.members.people for room, _ in rooms)
        ]
        if rule := self._secret.hidden_from:
            self._knowing |= {who for who in viewers for room, each in rooms if not rule(room, each, who)}
        elif isinstance(self._carrier, Action) and (team := getattr(self._carrier, "team", None)):
            for reducer in self._real.room.game.rules.actions[self._secret.kind].reducers:
                if team_of := reducer.slice.team_of:
                    self._knowing |= {
                        who for who in viewers for room, _ in rooms if team_of(room, who) == team
                    }
        hidden = [viewer for viewer in viewers if viewer not in self._knowing]
        displayed = (hidden or rule is None) and DISPLAY in games[0][0].received
        return [*hidden, DISPLAY] if displayed else hidden


def _excerpt(got: bytes, other: bytes) -> str:
    """How a viewer's bytes begin, which says what they are, and the part around the first difference."""
    same = next((index for index in range(len(got)) if got[index : index + 1] != other[index : index + 1]), 0)
    start, end = same - 40, same + 40
    parts = [got[:_HEAD_BYTES], got[start:end]] if start > _HEAD_BYTES else [got[: max(end, 100)]]
    text = "…".join(part.decode(errors="replace") for part in parts)
    return text + "…" * (len(got) > max(end, 100)) or "nothing"
