"""`turns`, with its legal moves listed and sent."""

from collections.abc import Iterable

from turns import Place, board, game

from playhall import PlayerView


@game.moves
def moves(view: PlayerView) -> Iterable[Place]:
    return map(Place, range(9)) if view.seats[view[board].turn % 2] == view.player else ()
