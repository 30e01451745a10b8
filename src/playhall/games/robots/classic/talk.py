"""A classic client's scoreboard and chat. All that it has no display for becomes a system line."""

from collections.abc import Sequence

from playhall import Action, Joined, Link, PlayerId, members
from playhall.games.robots.classic.dialects import EarlyDialect, User
from playhall.games.robots.puzzle import Move
from playhall.games.robots.state import RoundEnded, Solved, chat, current, polls, scores, settings
from playhall.social import Announced, Said, Told, Voted, short_uid

HISTORY_LINES = 10  # The early client never scrolls its chat, so more would hide all that follows.


class Talk:
    def __init__(self, link: Link, dialect: EarlyDialect) -> None:
        self._link = link
        self._dialect = dialect
        self._users: dict[PlayerId, User] = {}
        self._last_line_id = 0
        self._round_told = 0

    def tell(self, text: str, *, private: bool = True) -> None:
        for line in text.splitlines():
            self._link.send(self._dialect.system_line(line, private=private))

    def show_users(self, *, again: bool = False) -> None:
        """Send what has changed; or, `again`, all of it, to undo what the client showed by itself."""
        link, shown = self._link, self._users
        points, muted = link[scores.board].points, link[chat.log].muted
        self._users = {
            player: User(player, who.name, who.color, points.get(player, 0), who.owner, player in muted)
            for player, who in link[members].people.items()
        }
        you = self._users.get(link.player)
        if you is not None and (again or you != shown.get(link.player)):
            link.send(self._dialect.you(you))
        if again or self._users != shown:
            link.send(self._dialect.scoreboard(list(self._users.values())))

    def catch_up(self) -> None:
        """The lines that this client has not had, who is who, and the open poll."""
        link = self._link
        missed = [line for line in link[chat.log].lines if line.id > self._last_line_id]
        for line in missed[-HISTORY_LINES:]:
            if line.player is None:
                self.tell(line.text, private=False)
            else:
                self._say(line.player, line.name, line.color, line.text)
        self._last_line_id = link[chat.log].last_id
        name, uid = self._users[link.player].name, self._uid(link.player)
        self.tell(f"You are {name}, with the UID {uid}. Type /help for polls and settings.")
        if others := [user for user in self._users.values() if user.id != link.player]:
            self.tell(
                f"Also here: {', '.join(f'{user.name} (UID {self._uid(user.id)})' for user in others)}."
            )
        if link[settings].daily:
            self.tell(
                "This room has the daily puzzle, which this client cannot show. Open the server's own page."
            )
        if poll := link[polls.polling].poll:
            self.tell(f"A poll is open: {poll.question} {self._tally()}")

    def tell_rules(self) -> None:
        """Once a round, since the client draws the same goal under any rules."""
        now = self._link[current]
        if now.puzzle is not None and now.number != self._round_told:
            self._round_told = now.number
            if now.puzzle.any_robot or now.puzzle.must_turn:
                self.tell(f"Round {now.number}: {now.puzzle.task}")

    def relay(self, actions: Sequence[Action]) -> None:
        link = self._link
        for action in actions:
            match action:
                case Said(player, name, color, text):
                    self._say(player, name, color, text)
                case Announced(text):
                    self.tell(text, private=False)
                case Told(text=text):
                    self.tell(text)
                case Voted(player, yes) if player in self._users:
                    vote = f"{self._users[player].name} votes {'yes' if yes else 'no'}."
                    self.tell(f"{vote} {self._tally()}".rstrip(), private=False)
                case Solved(standing) if standing.player == link.player:
                    # The chat announces a new lead by itself.
                    if (standings := link[current].standings) and standings[0] != standing:
                        self.tell(f"You solved it in {standing.moves} moves, but {standings[0].name} leads.")
                case RoundEnded(result):
                    if result.moves:
                        self.tell(f"The best solution: {_spelled(result.moves)}.", private=False)
                    if len(result.moves) != len(result.optimal):
                        self.tell(f"The shortest solution: {_spelled(result.optimal)}.", private=False)
        for action in actions:
            if isinstance(action, Joined):
                self.tell(f"{action.member.name} has the UID {self._uid(action.player)}.", private=False)
        self._last_line_id = link[chat.log].last_id

    def _say(self, player: PlayerId, name: str, color: str, text: str) -> None:
        self._link.send(self._dialect.player_line(self._users.get(player, User(player, name, color)), text))

    def _uid(self, player: PlayerId) -> str:
        return short_uid(player, self._users)

    def _tally(self) -> str:
        poll = self._link[polls.polling].poll
        if poll is None:
            return ""
        seconds = max(0, round(poll.deadline - self._link.now))
        return f"Yes {len(poll.yes)}, no {len(poll.no)}, of {len(poll.voters)} voters. {seconds} s left."


def _spelled(moves: Sequence[Move]) -> str:
    return ", ".join(f"{move.color} {move.direction}" for move in moves)
