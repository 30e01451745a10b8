"""One classic connection: its greeting, and the command that each of its messages stands for."""

import re
from collections.abc import Sequence

from playhall import Action, Command, Link, Refused, Rename, Translator
from playhall.games.robots.classic import incoming
from playhall.games.robots.classic.dialects import EarlyDialect, LateDialect, message
from playhall.games.robots.classic.table import Table
from playhall.games.robots.classic.talk import Talk
from playhall.games.robots.rules import Submit
from playhall.games.robots.state import game
from playhall.social import Say

# After n reconnections the page sends everything n + 1 times over, faster than anyone could type it again.
ECHO_SECONDS = 0.2

_NEW_GAME = Say("/set new_game")


@game.translator("/ws/robots/{room}", "/ws/{room}")
class ClassicTranslator(Translator):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._greeted = False
        self._last_request: tuple[incoming.Incoming, float] | None = None
        self._speak(LateDialect(link.room))

    def _speak(self, dialect: EarlyDialect) -> None:
        self._talk = Talk(self.link, dialect)
        self._table = Table(self.link, dialect)

    def opened(self) -> None:
        # Sent once only: the client answers each with a greeting, whose name tells its dialect.
        self.link.send(message("connect_to_server", self.link.room))

    def received(self, text: str) -> None:
        try:
            request = incoming.read(text)
        except Refused as refusal:
            if self._greeted:
                self._talk.tell(refusal.message)
            return
        if self._greeted and request is not None:
            self._serve(request)
        elif isinstance(request, incoming.Greeting):
            self._greeted = True
            if request.early:
                self._speak(EarlyDialect())
            self.link.join()

    def _serve(self, request: incoming.Incoming) -> None:
        match request:
            case incoming.Greeting():
                self._talk.show_users(again=True)
            case incoming.MoveList(moves):
                self._table.try_moves(moves)
            case incoming.KeepAlive():
                self.link.send(message("ping", "pong"))
                self._table.show_clock()  # The client adds a second to its timer with each ping.
            case _ if self._is_echo(request):
                pass
            case incoming.ChatText(msg, text):
                self.link.command(Say(text or msg))
            case incoming.NewGame():
                self.link.command(_NEW_GAME)
            case incoming.Profile(username, nickname, color):
                self._rename((username if nickname is None else nickname).strip(), color.strip())

    def _is_echo(self, request: incoming.Incoming) -> bool:
        last = self._last_request
        if last is not None and last[0] == request and self.link.now - last[1] < ECHO_SECONDS:
            return True
        self._last_request = request, self.link.now
        return False

    def _rename(self, name: str, color: str) -> None:
        if color and not re.fullmatch("#[0-9a-fA-F]{6}", color):
            self._talk.tell("Your colour stays as it is. A colour is written like #5e9fe0.")
            color = ""
        self.link.command(Rename(name or None, color or None))

    def welcomed(self) -> None:
        self._talk.show_users(again=True)
        self._table.show_changes()
        self._talk.catch_up()
        self._talk.tell_rules()

    def updated(self, actions: Sequence[Action]) -> None:
        self._talk.show_users()
        self._talk.relay(actions)
        self._talk.tell_rules()
        self._table.show_changes()

    def answered(self, command: Command, refusal: Refused | None) -> None:
        if refusal is not None:
            self._talk.tell(refusal.message)
            if isinstance(command, Submit):
                self._table.forget_submission()
        # The client does not wait for an answer: it has already shown the new name, or zeroed its clocks.
        if isinstance(command, Rename):
            self._talk.show_users(again=True)
        elif command is _NEW_GAME:
            self._table.show_clock()

    def ended(self, reason: Refused) -> None:
        self._talk.tell(reason.message)
