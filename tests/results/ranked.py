"""For servers alone to import: it stops the window from widening, so that no match depends on time."""

from math import inf

import playhall
from playhall.hall.matching import rules

rules.WINDOW_PER_SECOND, rules.ANYONE_AFTER_SECONDS = 0, inf


class Settings(playhall.State):
    crowded: bool = False


game = playhall.Game("ranked", seats=(2, 4), queue=True)
game.settings(Settings, presets={"Full table": {"crowded": True}})
game.results().ratings()
game.queue_for(near_ratings=True)
game.queue_for("Full table", fill_seconds=3600)


@game.on
def forfeit(room: playhall.Room, action: playhall.Left):
    if room.members.phase == "playing":
        yield playhall.Finished(room.seats)
