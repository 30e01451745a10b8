"""`playhall rooms`: the host's commands. They go through the server if one is running."""

from typing import Annotated

import typer

from playhall.calls import call
from playhall.cli._admin import WHERE, AsJson, GameName, RoomName, ask_admin, print_rows, stored_form
from playhall.cli._settings import with_settings
from playhall.cli._shared import fail
from playhall.cli._verify import verify
from playhall.hall.admin import Admin
from playhall.server.http.addresses import UNKNOWN, group
from playhall.settings import Settings

rooms = typer.Typer(no_args_is_help=True, help="List, verify and delete rooms; kick and ban players.")


rooms.command()(verify)


@rooms.command("list")
@with_settings(*WHERE)
def list_rooms(
    settings: Settings,
    game: Annotated[str | None, typer.Argument(callback=stored_form, help="Only this game's.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the rooms: the busiest first, then the latest."""
    print_rows(
        ask_admin(settings, call(Admin.rooms, game)),
        as_json,
        f"No rooms of a game named {game!r}." if game else "No rooms.",
    )


@rooms.command()
@with_settings(*WHERE)
def show(settings: Settings, game: GameName, room: RoomName, as_json: AsJson = False) -> None:
    """List a room's members, with their ids and addresses."""
    print_rows(ask_admin(settings, call(Admin.members, game, room)), as_json, "Nobody is in it.")


@rooms.command()
@with_settings(*WHERE)
def delete(settings: Settings, game: GameName, room: RoomName) -> None:
    """Delete a room and its log for good, and turn out whoever is in it."""
    ask_admin(settings, call(Admin.delete, game, room))
    print(f"Deleted {game}/{room}")


@rooms.command()
@with_settings(*WHERE)
def release(settings: Settings, game: GameName, room: RoomName) -> None:
    """Let back a room that was set aside because its code hung."""
    ask_admin(settings, call(Admin.release, game, room))
    print(f"Released {game}/{room}")


@rooms.command()
@with_settings(*WHERE)
def slow(settings: Settings, as_json: AsJson = False) -> None:
    """List the rooms that have held up the running server, or were slowed."""
    print_rows(ask_admin(settings, call(Admin.slow_rooms)), as_json, "No room has been slow.")


@rooms.command()
@with_settings(*WHERE)
def kick(
    settings: Settings,
    game: GameName,
    room: RoomName,
    player: Annotated[str, typer.Argument(help="An id or a name.")],
    minutes: Annotated[int, typer.Option(min=0, max=10**7, help="How long they must stay out.")] = 10,
) -> None:
    """Remove a player from one room."""
    kicked = ask_admin(settings, call(Admin.kick, game, room, player.strip(), minutes * 60))
    print(f"Kicked {kicked} from {game}/{room}")


@rooms.command()
@with_settings(*WHERE)
def ban(
    settings: Settings,
    who: Annotated[str, typer.Argument(help="A player's id or name, or an IP address.")],
    days: Annotated[float | None, typer.Option(max=36_500, help="How long. Default: for good.")] = None,
    address: Annotated[bool, typer.Option("--address", help="Ban the player's addresses too.")] = False,
) -> None:
    """Bar a player or an address from the whole server."""
    if days is not None and not days > 0:
        fail("--days takes a number above 0.")
    if (network := group(who.strip())) != UNKNOWN:
        banned = ask_admin(settings, call(Admin.ban_address, network, days))
    else:
        banned = ask_admin(settings, call(Admin.ban_player, who.strip(), days, address))
    print(f"Banned {' and '.join(banned)}")


@rooms.command()
@with_settings(*WHERE)
def unban(settings: Settings, who: Annotated[str, typer.Argument(help="An id or an IP address.")]) -> None:
    """Lift a ban."""
    network = group(who.strip())
    subject = who.strip().lower() if network == UNKNOWN else network
    ask_admin(settings, call(Admin.unban, subject))
    print(f"Lifted the ban on {subject}")


@rooms.command()
@with_settings(*WHERE)
def bans(settings: Settings, as_json: AsJson = False) -> None:
    """List the bans in force."""
    print_rows(ask_admin(settings, call(Admin.bans)), as_json, "No bans.")
