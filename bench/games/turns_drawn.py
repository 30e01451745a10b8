"""`turns`, with a view in Python. Its legal moves are found by trying."""

from turns import Place, board, game

from playhall import PlayerView, ui


@game.render
def show(view: PlayerView) -> ui.Element:
    state = view[board]
    squares = [ui.Cell(mark, on_click=Place(cell)) for cell, mark in enumerate(state.cells)]
    return ui.Column(ui.Turn(view.seats[state.turn % 2]), ui.Grid(squares, columns=3), ui.PlayAgain())
