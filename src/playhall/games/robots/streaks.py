"""What outlasts a daily puzzle's room: each player's clock, best and streak, and the day's board."""

from datetime import date, timedelta

from playhall import PlayerId, Result, State, replace
from playhall.games.robots.state import game, settings

DAYS_KEPT = 8  # Today, and the week that the page lists.


class Effort(State):
    """One player's day. Without `moves`, they have seen the puzzle and not solved it."""

    seen_unix: float
    moves: int | None = None
    seconds: int = 0  # From first seeing the puzzle to the solution of that length.

    def beats(self, other: "Effort") -> bool:
        if self.moves is None or other.moves is None:
            return self.moves is not None
        return (self.moves, self.seconds) < (other.moves, other.seconds)


class Diary(State):
    days: dict[str, Effort] = {}
    last_solved: str = ""
    streak: int = 0  # Days in a row, up to `last_solved`.
    longest: int = 0
    solved: int = 0

    def streak_on(self, day: str) -> int:
        """A streak lasts until a whole day has gone by unsolved."""
        yesterday = (date.fromisoformat(day) - timedelta(days=1)).isoformat()
        return self.streak if self.last_solved in (day, yesterday) else 0


def moves_and_seconds(result: Result[Effort], player: PlayerId) -> tuple[float, float] | None:
    effort = result.details
    return None if effort.moves is None else (effort.moves, effort.seconds)


results = game.results(Effort)
results.leaderboard(
    "daily",
    best=moves_and_seconds,
    period="day",
    lowest_first=True,
    title="Daily puzzle",
    columns=("Moves", "Time"),
    preset="Daily puzzle",
)
diaries = results.profiles(Diary, when=lambda room: room[settings].daily)


@diaries.reducer
def write_diary(diary: Diary, result: Result[Effort], player: PlayerId) -> Diary:
    day, effort = result.day, result.details
    known = diary.days.get(day)
    # The first sight stands, so a second room does not restart the clock.
    if known is not None and not effort.beats(known):
        return diary
    diary = replace(diary, days=dict([*(diary.days | {day: effort}).items()][-DAYS_KEPT:]))
    if effort.moves is None or (known is not None and known.moves is not None):
        return diary
    streak = diary.streak_on(day) + 1
    longest = max(streak, diary.longest)
    return replace(diary, last_solved=day, streak=streak, longest=longest, solved=diary.solved + 1)
