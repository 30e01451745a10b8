from playhall.cli._settings import check_cluster_flags, room_defaults, with_settings
from playhall.cli._shared import Sources, fail, game_or_fail
from playhall.loading import installed_games
from playhall.server.process import running
from playhall.server.process.listening import CannotListen
from playhall.server.process.logs import configure_logs
from playhall.server.process.nodes import NodeFailed, Supervisor, supervise
from playhall.settings import Settings
from playhall.storage.interface import StorageError


@with_settings()
def serve(settings: Settings, games: Sources = None) -> None:
    """Serve games, and a lobby for them."""
    check_cluster_flags(settings)
    loaded = list({game_or_fail(source): None for source in games or installed_games().values()})
    if len({game.name for game in loaded}) < len(loaded):
        fail(f"Two of these games have the same name: {', '.join(game.name for game in loaded)}.")
    defaults = room_defaults(settings, loaded)
    configure_logs(settings.log_format)

    def run_node(settings: Settings, parent: Supervisor | None = None) -> None:
        running.run_loop(running.serve(loaded, settings, defaults, parent))

    try:
        if settings.workers == 1:
            run_node(settings)
        else:
            supervise(settings, run_node)
    except (StorageError, CannotListen, NodeFailed) as error:
        fail(str(error))
