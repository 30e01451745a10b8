import secrets
from dataclasses import fields, replace

from playhall.cli._settings import room_defaults, with_settings
from playhall.cli._shared import DEV_DATA, GameArgument, fail, game_or_fail
from playhall.devtools.dev.sources import folder_of
from playhall.devtools.dev.supervisor import develop
from playhall.server.process.listening import CannotListen
from playhall.settings import Settings
from playhall.storage.interface import StorageError

_PAGES = [field.name for field in fields(Settings) if field.metadata["rich_help_panel"] == "Your site"]


# A log that rolled over would begin with a state that older rules made.
@with_settings(
    "host", "port", "set", "data", "inspector_token", *_PAGES, data=DEV_DATA, log_entries_max=2**53
)
def dev(settings: Settings, game: GameArgument = ".") -> None:
    """Serve a game while you write it: every save shows in open pages, and no state is lost."""
    folder = folder_of(game)
    if folder is None or not any(folder.glob("*.py")):
        game_or_fail(game)
        fail(f"The source of {game} is not in a folder that can be watched.")
    settings = replace(settings, inspector_token=settings.inspector_token or secrets.token_hex(16))
    try:
        develop(game, folder, settings, room_defaults)
    except (CannotListen, StorageError) as error:
        fail(str(error))
