"""An easy bot that only takes a win that it is handed, and one that never loses."""

from collections.abc import Iterable
from functools import cache

from playhall import BotView, PlayerView
from playhall.games.tictactoe.rules import Mark, Place, board, game, winning_line

Cells = tuple[Mark | None, ...]


def my_turn(view: PlayerView) -> bool:
    return view[board].turn == view.player


@game.moves(sent=False)
def free_squares(view: PlayerView) -> Iterable[Place]:
    return [Place(cell) for cell, mark in enumerate(view[board].cells) if not mark] if my_turn(view) else ()


def my_mark(view: BotView) -> Mark:
    return "x" if view[board].x == view.player else "o"


def moves(cells: Cells, mark: Mark) -> dict[int, Cells]:
    return {cell: (*cells[:cell], mark, *cells[cell + 1 :]) for cell in range(9) if cells[cell] is None}


@cache
def worth(cells: Cells, mover: Mark) -> int:
    """What the board is worth to the side that just moved, under best play. A quicker win is worth more."""
    if winning_line(cells, mover):
        return 1 + cells.count(None)
    rival: Mark = "o" if mover == "x" else "x"
    return -max((worth(reply, rival) for reply in moves(cells, rival).values()), default=0)


@game.bot("easy", when=my_turn)
def easy(view: BotView) -> Place:
    options = moves(view[board].cells, my_mark(view))
    wins = [cell for cell, cells in options.items() if winning_line(cells, my_mark(view))]
    return Place(view.random.choice(wins or list(options)))


@game.bot("perfect", when=my_turn)
def perfect(view: BotView) -> Place:
    mark = my_mark(view)
    worths = {cell: worth(cells, mark) for cell, cells in moves(view[board].cells, mark).items()}
    return Place(view.random.choice([cell for cell in worths if worths[cell] == max(worths.values())]))
