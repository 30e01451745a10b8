"""An ordinary room may begin with the daily puzzle of an earlier day, and never with today's."""

from datetime import date

from playhall import Actions, Configured, Created, PlayhallDayBegan, Refused, Room, t
from playhall.games.robots.dealer import first_board
from playhall.games.robots.dealing import shuffled
from playhall.games.robots.state import Shuffled, chat, current, deck, game, settings, today

FIRST_DAY = date(2020, 1, 1)  # Each day further back costs a hash.


@game.on
def check_day(room: Room, action: Created) -> Actions:
    if given := room[settings].day:
        try:
            day = date.fromisoformat(given.strip())
        except ValueError:
            raise Refused(
                "bad_day", t("A day is written like 2031-05-17, not {typed}.", typed=repr(given))
            ) from None
        if day < FIRST_DAY:
            raise Refused("bad_day", t("The daily puzzles go back to {day}.", day=FIRST_DAY))
        if day.isoformat() != given:
            yield Configured({"day": day.isoformat()})


@game.on
def choose_first_puzzle(room: Room, action: PlayhallDayBegan) -> Actions:
    """A room learns the date only after it is made, so it is too late to refuse."""
    day, asked = room[settings].day, room[deck].asked
    if room[current].number > 0 or room[settings].daily:
        return
    if day and day < action.day:
        yield Shuffled(room[today].seed_of(day), day=day)
    # Anyone can write a code for a board that they have seen, and then ask for hints.
    elif day or (asked and asked.board.walls == first_board(action.seed).walls):
        yield Configured({"day": ""})
        yield shuffled(room)
        yield chat.announce(t("A daily puzzle can be practised once its day is over. Here is another."))
