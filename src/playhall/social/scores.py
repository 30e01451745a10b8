"""`Scores`: points per player, which outlast a reconnect and a long absence."""

from playhall import Action, Actions, Game, Joined, Left, PlayerId, Reader, Room, State, replace

ABSENT_SCORES_MAX = 200


class Scoreboard(State):
    points: dict[PlayerId, int] = {}  # Without those who have none.
    absent: tuple[PlayerId, ...] = ()  # Who left with points, longest ago first.


class ScoreSet(Action):
    player: PlayerId
    points: int


class ScoresReset(Action):
    pass


class ScoreShelved(Action):
    """Keeps a departed player's points for their return, for as long as there is room."""

    player: PlayerId


def reduce_scores(state: Scoreboard, action: ScoreSet | ScoresReset | ScoreShelved | Joined) -> Scoreboard:
    if isinstance(action, ScoresReset):
        return Scoreboard()
    if isinstance(action, ScoreSet):
        points = {**state.points, action.player: action.points}
        return replace(state, points={player: score for player, score in points.items() if score})
    absent = tuple(player for player in state.absent if player != action.player)
    if isinstance(action, Joined):
        return replace(state, absent=absent)
    absent = (*absent, action.player)
    forgotten, absent = absent[:-ABSENT_SCORES_MAX], absent[-ABSENT_SCORES_MAX:]
    return Scoreboard({who: score for who, score in state.points.items() if who not in forgotten}, absent)


class Scores:
    """Adds a scoreboard to a game: `scores = Scores(game)`."""

    def __init__(self, game: Game) -> None:
        game.add_on("playhall.scores", owns=(Scoreboard, ScoreSet, ScoresReset, ScoreShelved))
        self.board = game.common(Scoreboard)
        self.board.reducer(reduce_scores)
        game.on(self._shelve_if_absent)

    def of(self, room: Reader, player: PlayerId) -> int:
        return room[self.board].points.get(player, 0)

    def award(self, room: Reader, player: PlayerId, points: int = 1) -> Action:
        """Add to a score, or take from it: `yield scores.award(room, winner)`."""
        return ScoreSet(player, self.of(room, player) + points)

    def _shelve_if_absent(self, room: Room, action: Left | ScoreSet) -> Actions:
        if action.player not in room.members.people and self.of(room, action.player):
            yield ScoreShelved(action.player)
