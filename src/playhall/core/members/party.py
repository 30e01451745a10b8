"""What `Game(party=True)` adds to the rules: an owner who need not wait for everyone."""

from playhall.core.declare.context import Context
from playhall.core.declare.declarations import Actions, Command
from playhall.core.members.membership import Membership


class PlayhallStartNow(Command):
    """An owner starts the game, or a rematch, although not everyone is ready."""


def add_party(membership: Membership) -> None:
    def start_now(room: Context, command: PlayhallStartNow) -> Actions:
        yield from membership.start_without_waiting(room)

    membership.game.rules.party = True
    membership.game.rules.add_command(start_now, spectators=True, anytime=True, transient=False)
