"""Chat, scores and polls for any game, in a line each."""

from playhall.social.ballots import (
    PlayhallPropose,
    PlayhallSetOption,
    PlayhallVote,
    Poll,
    PollClosed,
    PollOpened,
    Voted,
)
from playhall.social.chat import Chat, Say
from playhall.social.clock import PlayhallClaim, TurnClock
from playhall.social.lines import Announced, ChatLine, MuteChanged, PrivateLine, Said, SaidToTeam, Told
from playhall.social.parameters import Someone
from playhall.social.people import short_uid
from playhall.social.polls import Polls
from playhall.social.scores import Scores, ScoreSet, ScoresReset

__all__ = [
    "Announced",
    "Chat",
    "ChatLine",
    "MuteChanged",
    "PlayhallClaim",
    "PlayhallPropose",
    "PlayhallSetOption",
    "PlayhallVote",
    "Poll",
    "PollClosed",
    "PollOpened",
    "Polls",
    "PrivateLine",
    "Said",
    "SaidToTeam",
    "Say",
    "ScoreSet",
    "Scores",
    "ScoresReset",
    "Someone",
    "Told",
    "TurnClock",
    "Voted",
    "short_uid",
]
