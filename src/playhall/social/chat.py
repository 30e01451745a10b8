"""`Chat`: the `Say` command, system lines, and the slash commands that other add-ons hang on it."""

import re
from collections.abc import Callable
from inspect import signature
from typing import Annotated, Literal, NamedTuple

from playhall import (
    Action,
    Actions,
    Command,
    Context,
    DeclarationError,
    Game,
    Joined,
    Left,
    Meta,
    OriginNoted,
    OwnerChanged,
    PlayerId,
    PlayhallTakenOver,
    Reader,
    Refused,
    Renamed,
    Room,
    State,
    clean_text,
    field,
    require,
    t,
)
from playhall.social.lines import (
    STORED,
    Announced,
    ChatLog,
    ChatPace,
    ChatPaced,
    ChatSettings,
    MuteChanged,
    MutedOrigins,
    OriginMuteChanged,
    PrivateChat,
    PrivateChatCleared,
    Said,
    SaidToTeam,
    TeamChat,
    Told,
    reduce_log,
    reduce_origins,
    reduce_pace,
    reduce_private,
    reduce_team,
)
from playhall.social.words import joined, quoted, suggestion

LINE_LENGTH_MAX = 500
_TOO_LONG = t("A line has at most {most} characters.", most=LINE_LENGTH_MAX)

SlashHandler = Callable[[Context, str], Actions]
LineHandler = Callable[[Context, str], Actions | None]


class Say(Command):
    # Stray spaces do not count towards a line's length, so the raw text may be longer.
    text: Annotated[str, Meta(max_length=4 * LINE_LENGTH_MAX)]


class ChatCommandInfo(State):
    name: str
    usage: str
    help: str


class _SlashCommand(NamedTuple):
    info: ChatCommandInfo
    handle: SlashHandler
    while_muted: bool


class Chat:
    """Adds chat to a game: `chat = Chat(game)`. Everyone in the room may talk, at any time.

    Given the function that tells a player's `team`, `/team` speaks to that team alone.
    """

    def __init__(self, game: Game, *, team: Callable[[Reader, PlayerId], str | None] | None = None) -> None:
        self.game = game
        game.add_on("playhall.chat", owns=STORED)
        self.settings = game.settings(ChatSettings, host_only=True)
        self.log = game.common(ChatLog, off_record=True)
        self.private = game.private(PrivateChat, off_record=True)
        self._pace = game.server(ChatPace)
        self._origins = game.server(MutedOrigins)
        self._origins.reducer(reduce_origins)
        self.log.reducer(reduce_log)
        self.private.reducer(reduce_private)
        self._pace.reducer(reduce_pace)
        self._commands: dict[str, _SlashCommand] = {}
        self._interceptors: list[LineHandler] = []
        self.help_topics: list[Callable[[str], str | None]] = []  # Each explains a topic, or all for "".

        class ChatCommands(State):
            commands: tuple[ChatCommandInfo, ...] = field(default_factory=self._command_infos)

        # Being transient it is never stored, so an old room offers the commands of today's code.
        game.common(ChatCommands, transient=True)
        game.command(spectators=True, anytime=True)(self._say)
        game.on(self._note_membership)
        game.on(self._lift_mutes_at_emptied_table)
        game.on(self._note_new_name)
        game.on(self._mute_by_origin)
        self.command("help", "Show what you can type here", while_muted=True)(self._help)
        if team is not None:
            self._team_of = team
            game.private(TeamChat, team=team, off_record=True).reducer(reduce_team)
            self.command("team", "Say something to your team alone", usage="<text>")(self._say_to_team)

    def announce(self, text: str) -> Action:
        """A system line for everyone: `yield chat.announce("Round two!")`."""
        return Announced(text)

    def tell(
        self, room: Reader, player: PlayerId, text: str, *, tone: Literal["info", "problem"] = "info"
    ) -> Action:
        """A system line for one player: `yield chat.tell(room, player, "Psst.")`."""
        return Told(player, room[self.log].last_id, text, tone)

    def pace(self, room: Context) -> Action:
        """Count a command as a line of its sender's: `yield chat.pace(room)`. Refuses past the rate limit."""
        if (paced := self._spend_allowance(room, room.player)) is None:
            raise Refused("chat_too_fast", "You are chatting too fast. Wait a moment.")
        return paced

    def is_muted(self, room: Reader, player: PlayerId) -> bool:
        return player in room[self.log].muted

    def set_muted(self, room: Reader, player: PlayerId, muted: bool) -> Actions:
        """`yield from chat.set_muted(room, player, True)`."""
        yield MuteChanged(player, muted)
        if (origin := room.origin_of(player)) is not None:
            yield OriginMuteChanged(origin, muted)

    def command(
        self, name: str, help: str, *, usage: str = "", while_muted: bool = False
    ) -> Callable[[SlashHandler], SlashHandler]:
        """Handle `/name`, given the rest of the line. A refusal before the first yield is a private line."""
        if not re.fullmatch("[a-z_]+", name) or name in self._commands:
            raise DeclarationError(f"A chat command needs a new name made of a-z and _, unlike {name!r}.")

        def declare(handle: SlashHandler) -> SlashHandler:
            info = ChatCommandInfo(name, f"/{name} {usage}".rstrip(), str(help))
            self._commands[name] = _SlashCommand(info, handle, while_muted)
            return handle

        return declare

    def intercept(self, handle: LineHandler) -> LineHandler:
        """See each public line first. If the function yields anything, that happens in the line's place."""
        if not callable(handle) or len(signature(handle).parameters) != 2:
            raise DeclarationError("Put @chat.intercept on `def ...(room, text)`.")
        self._interceptors.append(handle)
        return handle

    def _command_infos(self) -> tuple[ChatCommandInfo, ...]:
        return tuple(command.info for command in self._commands.values())

    def _say(self, room: Context, command: Say) -> Actions:
        yield self.pace(room)
        text = clean_text(command.text)
        require(text, "empty_line", "Type something first.")
        require(len(text) <= LINE_LENGTH_MAX, "line_too_long", _TOO_LONG)
        if typed := re.fullmatch(r"[/／] ?(\w*)[ ,:]*(.*)", text):
            try:
                found = self._find(typed[1])
                if not found.while_muted:
                    self._require_voice(room)
                actions = begin(found.handle(room, typed[2]))
            except Refused as refusal:
                yield self.tell(room, room.player, t(refusal.marked), tone="problem")
            else:
                yield from actions
            return
        self._require_voice(room)
        for intercept in self._interceptors:
            actions = iter(intercept(room, text) or ())
            if (first := next(actions, None)) is not None:
                yield first
                yield from actions
                return
        member = room.members.people[room.player]
        yield Said(room.player, member.name, member.color, text)

    def _say_to_team(self, room: Context, text: str) -> Actions:
        team, member = self._team_of(room, room.player), room.members.people[room.player]
        if team is None:
            raise Refused("no_team", "You are in no team.")
        require(text, "empty_line", "Type what to say after /team.")
        yield SaidToTeam(team, room[self.log].last_id, room.player, member.name, member.color, text)

    def _require_voice(self, room: Context) -> None:
        require(not self.is_muted(room, room.player), "muted", "You are muted in this room.")

    def _spend_allowance(self, room: Room, player: PlayerId) -> Action | None:
        """A minute's worth of lines may come at once; the allowance then refills evenly."""
        cost_seconds = 60 / room[self.settings].chat_lines_per_minute
        rested_at = max(room.now, room[self._pace].rested_at.get(player, 0.0)) + cost_seconds
        # Half a line of slack keeps rounding from refusing the last line that is allowed.
        allowed = rested_at - room.now < 60 + cost_seconds / 2
        return ChatPaced(player, room.now, rested_at) if allowed else None

    def _find(self, typed: str) -> _SlashCommand:
        name = typed.casefold()
        if name in self._commands:
            return self._commands[name]
        forms = ", ".join(info.usage for info in self._command_infos())
        listing = [suggestion(name, self._commands, "/"), t("Type {commands}.", commands=forms)]
        hint = (name and self._explain(name)) or joined(" ", listing)
        raise Refused(
            "unknown_chat_command",
            t("There is no command {typed}. {hint}", typed=quoted("/" + typed), hint=hint),
        )

    def _explain(self, topic: str) -> str:
        return joined("\n", (explain(topic) or "" for explain in self.help_topics))

    def _help(self, room: Context, topic: str) -> Actions:
        wanted = topic.lstrip("/").casefold()
        listed = [
            joined(" – ", [info.usage, t(info.help)])
            for info in self._command_infos()
            if wanted in ("", info.name)
        ]
        text = joined("\n", [*listed, self._explain(wanted)])
        unknown = t("There is no help on {typed}. Type /help for all of it.", typed=quoted(topic))
        require(text, "unknown_topic", unknown)
        yield self.tell(room, room.player, text)

    def _note_new_name(self, room: Room, action: Renamed) -> Actions:
        """It counts as a line of chat, or names would be a way round mutes and the rate limit."""
        if action.old_name in ("", action.name) or self.is_muted(room, action.player):
            return
        if paced := self._spend_allowance(room, action.player):
            yield from (
                paced,
                Announced(t("{old} is now called {name}.", old=action.old_name, name=action.name)),
            )

    def _mute_by_origin(self, room: Room, action: OriginNoted) -> Actions:
        """Such a guest's id is unmuted on leaving, or their reconnections would crowd out other mutes."""
        muted = action.origin in room[self._origins].origins
        if muted != self.is_muted(room, action.player):
            yield MuteChanged(action.player, muted)

    def _lift_mutes_at_emptied_table(self, room: Room, action: Joined) -> Actions:
        """Those who voted for them have all gone, and a public table has no owner to lift them."""
        members = room.members
        others = (member for player, member in members.people.items() if player != action.player)
        if not (members.owned or members.matched) and all(member.bot for member in others):
            yield from (MuteChanged(player, False) for player in room[self.log].muted)
            yield from (OriginMuteChanged(origin, False) for origin in room[self._origins].origins)

    def _note_membership(
        self, room: Room, action: Joined | Left | OwnerChanged | PlayhallTakenOver
    ) -> Actions:
        match action:
            case PlayhallTakenOver(_, name, bot):
                yield Announced(
                    t("{name} left, and a bot plays on." if bot else "{name} is back.", name=name),
                    notice=True,
                )
            case Joined(_, member):
                yield Announced(t("{name} joined.", name=member.name))
            case Left(player, name):
                yield Announced(t("{name} left.", name=name))
                if room[self.private, player].lines:
                    yield PrivateChatCleared(player)
            case OwnerChanged(player, owner) if player in room.members.people:
                name = room.members.people[player].name
                yield Announced(
                    t("{name} is now an owner." if owner else "{name} is no longer an owner.", name=name)
                )


def begin(actions: Actions | None) -> Actions:
    """Run a handler up to its first action, so that it refuses while nothing has changed yet."""
    rest = iter(actions or ())
    first = next(rest, None)

    def resumed() -> Actions:
        if first is not None:
            yield first
            yield from rest

    return resumed()
