"""Writing to a classic client. The two dialects differ in how they shape squares, users and chat."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeAlias

from playhall import PlayerId, replace
from playhall.games.robots.board import COLORS
from playhall.games.robots.puzzle import Move, Puzzle, play
from playhall.games.robots.solver import DIRECTIONS, SIDE

Message: TypeAlias = dict[str, Any]


class User(NamedTuple):
    id: PlayerId
    name: str
    color: str
    score: int = 0
    owner: bool = False
    muted: bool = False


def message(action: str, content: object = "") -> Message:
    return {"action": action, "content": content}


def goals(puzzle: Puzzle) -> Message:
    content = [
        {
            "pos": _point(goal.square),
            "symbol": goal.color.capitalize() + goal.shape.capitalize(),
            "active": goal == puzzle.target,
        }
        for goal in puzzle.board.goals
    ]
    return message("update_goals", content)


def _point(square: int) -> dict[str, int]:
    return {"x": square % SIDE, "y": square // SIDE}


class EarlyDialect:
    """Dialect A, of March 2020."""

    def robots(self, puzzle: Puzzle, squares: tuple[int, ...]) -> Message:
        moved = replace(puzzle, robots=squares)
        content = [
            {
                "pos": self._square(square),
                "color": color,
                "moves": [way for way in DIRECTIONS if play(moved, [Move(color, way)]).moves],
            }
            for color, square in zip(COLORS, squares, strict=True)
        ]
        return message("update_robots", content)

    def you(self, user: User) -> Message:
        return message("update_user", self._user(user))

    def scoreboard(self, users: Sequence[User]) -> Message:
        return message("update_scoreboard", [self._user(user) for user in users])

    def player_line(self, user: User, text: str) -> Message:
        return message("update_chat", {"user": self._user(user), "msg": text, "kind": 0})

    def system_line(self, text: str, *, private: bool) -> Message:
        return message(
            "update_chat", {"user": self._user(User("", "System", "#808080")), "msg": text, "kind": 1}
        )

    def _square(self, square: int) -> object:
        return _point(square)

    def _user(self, user: User) -> Message:
        marks = {"is_admin": user.owner, "is_muted": user.muted}
        return {"username": user.name, "color": user.color, "score": user.score, **marks}


class LateDialect(EarlyDialect):
    """Dialect B, the client's last version."""

    def __init__(self, room: str) -> None:
        self._room = room

    def scoreboard(self, users: Sequence[User]) -> Message:
        return message("update_scoreboard", {user.id: self._user(user) for user in users})

    def player_line(self, user: User, text: str) -> Message:
        return message("player_chat_new_message", {**self._line(text), "user": self._user(user)})

    def system_line(self, text: str, *, private: bool) -> Message:
        action = "system_chat_to_player_new_message" if private else "system_chat_new_message"
        return message(action, self._line(text))

    def _square(self, square: int) -> object:
        return square

    def _user(self, user: User) -> Message:
        return {**super()._user(user), "username": user.id, "nickname": user.name, "team": 0}

    def _line(self, text: str) -> Message:
        return {
            "room_name": self._room,
            "message": text,
            "timestamp": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        }
