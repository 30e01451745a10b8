"""Noticing a game that declares seats which nobody can take."""

from playhall.core.declare.game import Game


def unreachable_seats(game: Game) -> str | None:
    """The advice, if the game starts as soon as the fewest are there and then lets nobody in."""
    fewest, most = game.seats
    waits_for_its_own_condition = any(timer.name == "start_if_ready" for timer in game.rules.timers)
    if fewest == most or game.start != "auto" or game.late_join or waits_for_its_own_condition:
        return None
    return (
        f"seats=({fewest}, {most}) seats only {fewest}: the game starts as soon as that many are there, and "
        'whoever comes later watches. Add start="ready" to wait for them, or late_join=True to let them in.'
    )
