"""The game's slices, the actions that change them, and who sees which."""

from typing import Annotated

from playhall import Action, Game, Meta, PlayerId, State, replace
from playhall.games.robots.board import SYMBOLS, Color
from playhall.games.robots.dealer import Difficulty
from playhall.games.robots.puzzle import Move, Puzzle
from playhall.social import Chat, Polls, Scores

game = Game(
    "robots",
    seats=(1, 64),
    title="Rickety Robots",
    summary="Robots slide until they hit something. Race to find the shortest way to the goal.",
    view="dist/view.js",
    locales="locales",
    late_join=True,
    table=True,
    grace_seconds=180,
)


class Settings(State):
    countdown_time: Annotated[int, Meta(ge=1, le=3600, description="Seconds to beat the first solution")] = 60
    puzzles_before_new_board: Annotated[
        int, Meta(ge=1, le=len(SYMBOLS), description="Puzzles on each board")
    ] = 10
    min_moves: Annotated[
        int, Meta(ge=0, le=100, description="Moves that a one-robot solution needs to score")
    ] = 0
    difficulty: Annotated[Difficulty, Meta(description="How long the shortest solution is")] = "any"
    practice: bool = False
    puzzle: Annotated[str, Meta(max_length=200)] = ""  # The code of a shared puzzle to begin with.
    any_robot: Annotated[bool, Meta(description="Any robot may take the goal, from the next puzzle")] = False
    must_turn: Annotated[
        bool, Meta(description="The robot that takes the goal must turn, from the next puzzle")
    ] = False
    daily: bool = False  # The room has today's puzzle, and no rounds.
    day: Annotated[str, Meta(max_length=40)] = ""  # An earlier day whose puzzle to begin with.

    @property
    def follows_player(self) -> bool:
        return self.practice and self.difficulty == "any"


class Standing(State):
    """A player's best solution, as the others know it."""

    player: PlayerId
    name: str
    moves: int
    robots: int
    scores: bool

    @property
    def rank(self) -> tuple[bool, int, int]:
        """Lower is better."""
        return not self.scores, self.moves, -self.robots


class Round(State):
    number: int = 0
    puzzle: Puzzle | None = None
    open: bool = False  # False while the next puzzle is being found. The robots show where it will start.
    resting: bool = False  # In practice, the next round waits until it is asked for.
    played: tuple[int, ...] = ()  # The goals that this board has had, the present one included.
    started_at: float = 0.0  # Still to come while the last round's winning moves are played.
    deadline: float | None = None
    standings: tuple[Standing, ...] = ()  # The best first.


class Result(State):
    number: int
    puzzle: Puzzle
    code: str
    best: Standing | None
    moves: tuple[Move, ...]  # Those of `best`.
    optimal: tuple[Move, ...]


class Review(State):
    last: Result | None = None


class Notebook(State):
    """What one player knows of this round and the others do not."""

    best: tuple[Move, ...] = ()
    hint_length: int | None = None
    hint_robots: tuple[Color, ...] = ()
    hint_moves: tuple[Move, ...] = ()


class Line(State):
    """One player's moves in the last round, beside the shortest solutions."""

    round: int = 0
    moves: tuple[Move, ...] = ()
    examined: bool = False
    kept: int | None = None  # How many of the first moves lie on a shortest solution, if that is known.
    shortest: tuple[Move, ...] = ()  # One that begins with those.


class Skill(State):
    """How hard practice is. Level 1 has puzzles of two or three moves, and each level adds one."""

    level: int = 1


class Deal(State):
    key: str  # Of the search that found it.
    puzzle: Puzzle
    optimal: tuple[Move, ...]


class Deck(State):
    optimal: tuple[Move, ...] = ()
    seed: str = ""
    new_board: bool = False
    asked: Puzzle | None = None
    ready: tuple[Deal, ...] = ()
    day: str = ""


class Shuffled(Action):
    """Says how the next puzzle is to be found."""

    seed: str
    new_board: bool = False
    asked: Puzzle | None = None
    day: str = ""  # It is that day's puzzle, and the seed is that day's.


class Prepared(Action):
    deal: Deal


class Dealt(Action):
    number: int
    puzzle: Puzzle
    at: float


class AnswerKept(Action):
    optimal: tuple[Move, ...]


class NotebooksCleared(Action):
    pass


class Noted(Action):
    player: PlayerId
    notebook: Notebook


class Solved(Action):
    standing: Standing


class StandingRenamed(Action):
    player: PlayerId
    name: str


class LineNoted(Action):
    player: PlayerId
    line: Line


class LevelChanged(Action):
    level: int


class Disqualified(Action):
    player: PlayerId


class TimerRestarted(Action):
    at: float


class CountdownStarted(Action):
    deadline: float


class RoundEnded(Action):
    result: Result
    robots: tuple[int, ...]
    rest: bool
    next_at: float = 0.0  # The next round starts no sooner.


class DayEnded(Action):
    """Reveals the daily puzzle of a day that is over."""

    day: str
    result: Result


class Resumed(Action):
    pass


RoundAction = (
    Dealt | Solved | StandingRenamed | Disqualified | TimerRestarted | CountdownStarted | RoundEnded | Resumed
)

settings = game.settings(
    Settings, presets={"Daily puzzle": {"daily": True}, "Practice alone": {"practice": True}}
)
today = game.today()
current = game.common(Round)
review = game.common(Review)
notebooks = game.private(Notebook)
lines = game.private(Line)
skill = game.common(Skill)
deck = game.server(Deck)
chat = Chat(game)
scores = Scores(game)
polls = Polls(chat, scores)
game.rounds(number=lambda room: room[current].number, playing=lambda room: room[current].open)


@current.reducer
def update_round(state: Round, action: RoundAction) -> Round:
    match action:
        case Dealt(number, puzzle, at):
            played = state.played if state.puzzle and state.puzzle.board == puzzle.board else ()
            played = tuple(dict.fromkeys((*played, puzzle.goal)))
            return Round(number, puzzle, open=True, played=played, started_at=at)
        case Solved(standing):
            others = (other for other in state.standings if other.player != standing.player)
            # The sort is stable, so the earlier of two equals stays ahead.
            return replace(state, standings=tuple(sorted((*others, standing), key=lambda each: each.rank)))
        case StandingRenamed():
            return replace(state, standings=tuple(_renamed(each, action) for each in state.standings))
        case Disqualified(player):
            rest = tuple(other for other in state.standings if other.player != player)
            return replace(state, standings=rest, deadline=state.deadline if rest else None)
        case TimerRestarted(at):
            return replace(state, started_at=at)
        case CountdownStarted(deadline):
            return replace(state, deadline=deadline)
        case RoundEnded(result, robots, resting, next_at):
            puzzle = replace(result.puzzle, robots=robots)
            return Round(state.number, puzzle, resting=resting, played=state.played, started_at=next_at)
        case Resumed():
            return replace(state, resting=False)


@review.reducer
def keep_result(state: Review, action: RoundEnded | DayEnded | StandingRenamed) -> Review:
    if not isinstance(action, StandingRenamed):
        return Review(action.result)
    if state.last is None or state.last.best is None:
        return state
    return Review(replace(state.last, best=_renamed(state.last.best, action)))


def _renamed(standing: Standing, action: StandingRenamed) -> Standing:
    return replace(standing, name=action.name) if standing.player == action.player else standing


@notebooks.reducer
def write_notebook(state: Notebook, action: Noted) -> Notebook:
    return action.notebook


@notebooks.reducer_for_all
def clear_notebook(state: Notebook, action: NotebooksCleared) -> Notebook:
    return Notebook()


@lines.reducer
def write_line(state: Line, action: LineNoted) -> Line:
    return action.line


@lines.reducer_for_all
def clear_line(state: Line, action: NotebooksCleared) -> Line:
    return Line()


@skill.reducer
def set_level(state: Skill, action: LevelChanged) -> Skill:
    return Skill(action.level)


@deck.reducer
def update_deck(state: Deck, action: Shuffled | Prepared | AnswerKept) -> Deck:
    match action:
        case Shuffled(seed, new_board, asked, day):
            return Deck(state.optimal, seed, new_board, asked, day=day)
        case Prepared(deal):
            # The first was found for the start squares, where the robots stay if the round is skipped.
            return replace(state, ready=(*state.ready[:1], deal))
        case AnswerKept(optimal):
            return replace(state, optimal=optimal)
