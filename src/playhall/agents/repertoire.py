"""Which of a game's commands are moves for a bot to pick among."""

from functools import cache
from random import Random

from playhall.agents.opening import RulesFault, Table, Unplayable, is_authors, player_ids, require_turns
from playhall.core.declare.context import PlayerView
from playhall.core.declare.declarations import Command
from playhall.core.declare.finite import every_command
from playhall.core.declare.game import Game
from playhall.core.run.trial import accepted_moves

# More than a live room tries, since no other room waits: enough for any two squares of a large board.
TRIED_PER_COMMAND_MAX = 20_000

_Values = dict[type[Command], tuple[Command, ...]]


def lists_moves(game: Game) -> bool:
    return game.rules.moves is not None and game.rules.moves.list_moves is not None


def playing_kinds(game: Game) -> tuple[type[Command], ...]:
    """Those that the game names, or else its own that only seated players send, during play."""
    if game.rules.moves is not None:
        return game.rules.moves.kinds
    return tuple(
        rule.kind
        for rule in game.rules.commands.values()
        if is_authors(rule.kind) and not (rule.anytime or rule.spectators or rule.transient)
    )


@cache
def tried_moves(game: Game) -> tuple[Command, ...]:
    """The candidates, in a game that does not list its moves."""
    values = {kind: every_command(kind, TRIED_PER_COMMAND_MAX) or () for kind in playing_kinds(game)}
    aside = _ignoring_turns(game, values) if game.rules.moves is None else ()
    return tuple(command for kind in values if kind not in aside for command in values[kind])


@cache
def _tried_kinds(game: Game) -> frozenset[type[Command]]:
    return frozenset(map(type, tried_moves(game)))


def choices(game: Game, view: PlayerView) -> tuple[Command, ...]:
    if game.rules.moves is not None:
        return view.moves
    kinds = _tried_kinds(game)
    return tuple([move for move in view.moves if type(move) in kinds])


def knows_moves(game: Game) -> bool:
    """Beside a command that cannot be tried, Pass and Resign alone are no way to play."""
    if lists_moves(game):
        return True
    return any(kind.__struct_fields__ or not untried_kinds(game) for kind in _tried_kinds(game))


@cache
def untried_kinds(game: Game) -> tuple[str, ...]:
    """The commands for play that have too many values, in a game that does not list its moves."""
    kinds = () if lists_moves(game) else playing_kinds(game)
    return tuple(kind.__name__ for kind in kinds if every_command(kind, TRIED_PER_COMMAND_MAX) is None)


def require_moves(game: Game) -> None:
    require_turns(game)
    if not knows_moves(game):
        kinds = ", ".join(untried_kinds(game))
        why = f"there are too many values of {kinds} to try" if kinds else "it has no command for play"
        raise Unplayable(
            f"The legal moves of {game.title} are not known: {why}. "
            "Bound the fields of its commands, or list the moves with @game.moves."
        )


def _ignoring_turns(game: Game, values: _Values) -> list[type[Command]]:
    """Commands such as Resign: they have no fields, and all may send them while one player is on turn.

    Taken for moves, they would put everyone on turn at all times, some with nothing to do but give up.
    """
    bare = [kind for kind in values if not kind.__struct_fields__]
    players = player_ids(game.seats[0])
    if not bare or len(players) < 2:
        return []
    table = Table(game, Random(0), run_jobs=False)
    try:
        table.start(players, {})
    except (Unplayable, RulesFault):
        return []  # Whoever starts a game to play it is told.
    state = table.machine.state
    senders = {
        kind: sum(bool(accepted_moves(game.rules, state, player, table.now, commands)) for player in players)
        for kind, commands in values.items()
    }
    has_turns = any(0 < count < len(players) for count in senders.values())
    return [kind for kind in bare if has_turns and senders[kind] == len(players)]
