"""`Polls`: owners set options, everyone proposes and votes, and slash lines are read into those commands."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from playhall import (
    Actions,
    Context,
    DeclarationError,
    Left,
    Phrase,
    Reader,
    Refused,
    Room,
    State,
    field,
    require,
    t,
)
from playhall.social.ballots import (
    PlayhallPropose,
    PlayhallSetOption,
    PlayhallVote,
    Poll,
    PollClosed,
    Polling,
    PollOpened,
    PollSettings,
    Voted,
    reduce_polling,
)
from playhall.social.chat import Chat, begin
from playhall.social.lines import Announced
from playhall.social.moderation import declare_moderation, declare_scoring, needs_a_second
from playhall.social.options import About, Option, OptionHandler, OptionInfo, Options
from playhall.social.parameters import YES_NO, Value
from playhall.social.scores import Scores
from playhall.social.words import joined, quoted

HandlerT = TypeVar("HandlerT", bound=OptionHandler)


class Polls:
    """Lets players run the room from the chat: `polls = Polls(chat, scores)`.

    Each setting that has a description is an option. `scores` adds the options that change scores.
    """

    def __init__(self, chat: Chat, scores: Scores | None = None) -> None:
        if not isinstance(chat, Chat):
            raise DeclarationError("Polls are typed in the chat. Write Polls(chat), after chat = Chat(game).")
        game = chat.game
        self._chat = chat
        self._options = Options(game)
        declare_moderation(self._options, chat)
        if scores is not None:
            declare_scoring(self._options)
        game.add_on("playhall.polls", owns=(PollSettings, Polling, PollOpened, Voted, PollClosed))
        self.settings = game.settings(PollSettings)
        self.polling = game.common(Polling)
        self.polling.reducer(reduce_polling)

        class PollOptions(State):
            options: tuple[OptionInfo, ...] = field(default_factory=self._option_infos)

        game.common(PollOptions, transient=True)
        game.timer(self._deadline, anytime=True)(self._close_poll)
        game.on(self._recount)
        game.command(spectators=True, anytime=True)(self._handle)
        form = "<option> [params]"
        chat.command("poll", "Put a change to the vote", usage=form)(self._read_poll)
        chat.command("vote", "Vote in the open poll", usage="yes|no")(self._read_vote)
        chat.command("set", "Make a change at once, as an owner", usage=form, while_muted=True)(
            self._read_set
        )
        chat.help_topics.append(self._explain)

    def option(
        self, deed: str, *, aliases: Sequence[str] = (), about: About | None = None
    ) -> Callable[[HandlerT], HandlerT]:
        """Declare an option named after the handler, whose parameters after `room` are the option's.

        `deed` says what it does, as in "Give {player} {cards} cards". Refuse before the first yield:
        the handler is also run that far, and no further, to see whether a poll is worth opening.
        `about` tells what it would apply to, such as the round's number. A poll lapses when that changes.
        """
        if not isinstance(deed, str) or isinstance(aliases, str):
            raise DeclarationError('Write it as @polls.option("What it does", aliases=["another_name"]).')

        def declare(handle: HandlerT) -> HandlerT:
            self._options.declare(handle, deed, aliases, about)
            return handle

        return declare

    def _option_infos(self) -> tuple[OptionInfo, ...]:
        # The game's own settings matter more to players than the length of a poll.
        infos = (option.info for option in self._options)
        return tuple(sorted(infos, key=lambda info: info.slice == self.settings.name))

    def _explain(self, topic: str) -> str | None:
        if topic in ("", "poll", "set"):
            return joined("\n", [t("Options:"), *(option.explain() for option in self._options)])
        option = self._options.get(topic)
        return None if option is None else t("Type /poll or /set, then {form}", form=option.explain())

    def _read_set(self, room: Context, typed: str) -> Actions:
        command = PlayhallSetOption(*self._options.read(room, "set", typed))
        owner = room.members.people[room.player].owner
        require(
            owner, "not_owner", t("Only an owner can use /set. Ask the room with /poll {typed}", typed=typed)
        )
        return self._set(room, command)

    def _read_poll(self, room: Context, typed: str) -> Actions:
        return self._propose(room, PlayhallPropose(*self._options.read(room, "poll", typed)))

    def _read_vote(self, room: Context, typed: str) -> Actions:
        yes = YES_NO.get(typed.strip(".!, ").casefold())
        if yes is None:
            fault = (
                t("{typed} is not a vote.", typed=quoted(typed)) if typed else t("Say which way you vote.")
            )
            raise Refused("bad_vote", joined(" ", [fault, t("Type /vote yes or /vote no.")]))
        return self._vote(room, PlayhallVote(room[self.polling].last_number, yes))

    def _handle(self, room: Context, command: PlayhallSetOption | PlayhallPropose | PlayhallVote) -> Actions:
        """Each writes in the chat, so it is held to the same pace and mutes as its slash command."""
        yield self._chat.pace(room)
        if isinstance(command, PlayhallSetOption):
            yield from self._set(room, command)
            return
        require(not self._chat.is_muted(room, room.player), "muted", "You are muted in this room.")
        yield from (
            self._vote(room, command) if isinstance(command, PlayhallVote) else self._propose(room, command)
        )

    def _chosen(
        self, room: Reader, command: PlayhallSetOption | PlayhallPropose
    ) -> tuple[Option, tuple[Value, ...]]:
        option = self._options.get(command.option)
        if option is None:
            raise Refused("unknown_option", t("There is no option {typed}.", typed=quoted(command.option)))
        require(not option.has_moved_on(room, command.about), "moved_on", "The game has moved on since.")
        return option, option.check(room, command.values)

    def _set(self, room: Context, command: PlayhallSetOption) -> Actions:
        member = room.members.people[room.player]
        require(member.owner, "not_owner", "Only an owner can do that. Put it to the vote.")
        option, values = self._chosen(room, command)
        if room.player in room.members.stand_ins and values[:1] == (room.members.creator,):
            contested = needs_a_second(room, room.player, option.name, values)
            require(not contested, "stand_in", "You only stand in for them. Put it to the vote.")
        deed = option.deed(room, values)
        actions = begin(option.handle(room, *values))
        yield Announced(t("{name} decided: {deed}.", name=member.name, deed=deed), notice=True)
        yield from actions
        yield from self._close_if_decided(room)

    def _propose(self, room: Context, command: PlayhallPropose) -> Actions:
        option, values = self._chosen(room, command)
        # A poll outlives its deadline only if its option's handler failed. It must not block all others.
        if (running := room[self.polling].poll) and running.deadline >= room.now:
            busy = t("One poll runs at a time. The open one is: {deed}?", deed=_deed_of(running))
            raise Refused("poll_running", busy)
        begin(option.handle(room, *values))
        people, deed = room.members.people, option.deed(room, values)
        poll = Poll(
            question=f"{deed}?",
            option=option.name,
            values=values,
            proposer=room.player,
            opened_at=room.now,
            deadline=room.now + room[self.settings].poll_time,
            voters=tuple(
                player
                for player, member in people.items()
                if member.online and member.bot is None and not self._chat.is_muted(room, player)
            ),
            number=room[self.polling].last_number + 1,
            about=option.about(room),
            yes_min=2 if needs_a_second(room, room.player, option.name, values) else 1,
            deed=Phrase.of(deed),
        )
        require(
            len(poll.voters) >= poll.yes_min, "lone_voter", "That takes two votes, and only you can vote."
        )
        yield PollOpened(poll)
        name = people[room.player].name
        yield Announced(t("{name} asks: {deed}? Type /vote yes or /vote no.", name=name, deed=deed))
        yield Voted(room.player, True)
        yield from self._close_if_decided(room)

    def _vote(self, room: Context, command: PlayhallVote) -> Actions:
        poll, player = room[self.polling].poll, room.player
        if poll is None:
            raise Refused("no_poll", "No poll is open. Start one with /poll <option> [params]")
        require(command.poll == poll.number, "poll_closed", "That poll is over, and another has opened.")
        require(player in poll.voters, "not_a_voter", "Only those who could vote when it opened may vote.")
        require(player not in poll.yes + poll.no, "already_voted", "You have already voted in this poll.")
        yield Voted(player, command.yes)
        yield from self._close_if_decided(room)

    def _deadline(self, room: Reader) -> float | None:
        poll = room[self.polling].poll
        if poll is None:
            return None
        return poll.opened_at if self._has_lapsed(room, poll) else poll.deadline

    def _has_lapsed(self, room: Reader, poll: Poll) -> bool:
        option = self._options.get(poll.option)
        return option is not None and option.has_moved_on(room, poll.about)

    def _recount(self, room: Room, action: Left) -> Actions:
        yield from self._close_if_decided(room)

    def _close_if_decided(self, room: Room) -> Actions:
        poll = room[self.polling].poll
        if poll is None:
            return
        awaited = {*poll.voters} - {*poll.yes, *poll.no, *room[self._chat.log].muted}
        open_votes = sum(player in room.members.people for player in awaited)
        lead = len(poll.yes) - len(poll.no)
        short = poll.yes_min - len(poll.yes)
        if (lead > open_votes and short <= 0) or lead + open_votes <= 0 or short > open_votes:
            yield from self._close_poll(room)

    def _close_poll(self, room: Room) -> Actions:
        poll = room[self.polling].poll
        if poll is None:
            return
        deed = _deed_of(poll)
        if self._has_lapsed(room, poll):
            yield PollClosed(False)
            yield Announced(t("Poll dropped, since the game has moved on: {deed}.", deed=deed), notice=True)
            return
        ahead = len(poll.yes) > len(poll.no)
        passed = ahead and len(poll.yes) >= poll.yes_min
        tally = {"yes": len(poll.yes), "no": len(poll.no), "deed": deed}
        if passed:
            verdict = t("Poll passed, {yes} to {no}: {deed}.", **tally)
        elif ahead:
            verdict = t(
                "Poll failed, {yes} to {no}, as it takes {least} votes: {deed}.", least=poll.yes_min, **tally
            )
        else:
            verdict = t("Poll failed, {yes} to {no}: {deed}.", **tally)
        yield PollClosed(passed)
        yield Announced(verdict, notice=True)
        if passed:
            try:
                actions = self._begin_carrying_out(room, poll)
            except Refused as refusal:
                yield Announced(t("Nothing changed. {reason}", reason=t(refusal.marked)), notice=True)
            else:
                yield from actions

    def _begin_carrying_out(self, room: Room, poll: Poll) -> Actions:
        option = self._options.get(poll.option)
        if option is None or len(option.parameters) != len(poll.values):
            raise Refused("unknown_option", "The game no longer has that option.")
        option.deed(room, poll.values)
        return begin(option.handle(room, *poll.values))


def _deed_of(poll: Poll) -> str:
    return poll.question.removesuffix("?") if poll.deed is None else poll.deed.text
