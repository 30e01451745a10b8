"""A classic client's board, robots and clocks. It never moves a robot itself, so each list is played here."""

from playhall import Link, replace
from playhall.games.robots.classic.dialects import EarlyDialect, goals, message
from playhall.games.robots.classic.walls import wall_rows
from playhall.games.robots.puzzle import Move, Puzzle, play
from playhall.games.robots.rules import Submit
from playhall.games.robots.state import current, settings


class Table:
    def __init__(self, link: Link, dialect: EarlyDialect) -> None:
        self._link = link
        self._dialect = dialect
        self._number = 0
        self._puzzle: Puzzle | None = None
        self._clock: tuple[float | None, int] | None = None
        self._queue: tuple[Move, ...] = ()
        self._queue_is_old = False  # It was begun in an earlier round, and the client has yet to clear it.
        self._submitted: tuple[Move, ...] = ()

    def show_changes(self) -> None:
        link, now = self._link, self._link[current]
        if now.puzzle is not None and now.number != self._number:
            self._number, self._puzzle, self._submitted = now.number, now.puzzle, ()
            self._queue_is_old = bool(self._queue)
            link.send(message("update_board", wall_rows(now.puzzle.board.walls)))
            link.send(self._dialect.robots(now.puzzle, now.puzzle.robots))
            link.send(goals(now.puzzle))
            self.show_clock()
            link.send(message("clear_moves_queue"))
        elif now.open and self._clock != (now.deadline, link[settings].countdown_time):
            self.show_clock()

    def show_clock(self) -> None:
        link, now = self._link, self._link[current]
        self._clock = now.deadline, link[settings].countdown_time
        timer = max(0, round(link.now - now.started_at)) if now.open else 0
        if now.deadline is None:
            link.send(
                message("switch_to_timer", {"timer": timer, "countdown": link[settings].countdown_time})
            )
        else:
            countdown = max(0, round(now.deadline - link.now))
            link.send(message("switch_to_countdown", {"timer": timer, "countdown": countdown}))

    def try_moves(self, queue: tuple[Move, ...]) -> None:
        """Never answered with `clear_moves_queue`, which the client would answer with a list, for ever."""
        if self._puzzle is None:
            return
        self._queue_is_old = self._queue_is_old and _follows(queue, self._queue)
        self._queue = queue
        moves, robots, solved = play(self._puzzle, queue)
        self._link.send(self._dialect.robots(self._puzzle, robots))
        # The room refuses a robot that has yet to turn, and so tells the player why nothing happens.
        arrived = solved or play(replace(self._puzzle, must_turn=False), queue).solved
        if arrived and moves and moves != self._submitted:
            self._submitted = moves
            # A list names no round. One that crossed the new puzzle on the wire was meant for the last.
            self._link.command(Submit(self._number - self._queue_is_old, moves))

    def forget_submission(self) -> None:
        self._submitted = ()


def _follows(queue: tuple[Move, ...], before: tuple[Move, ...]) -> bool:
    """Whether one key press, other than the one that clears it, could make this queue of that one."""
    return bool(queue) and (queue in (before, before[:-1]) or queue[:-1] == before)
