"""Finding a game by its installed name, or as a file, a folder or a module."""

import importlib
import importlib.util
import sys
from difflib import get_close_matches
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from zlib import crc32

from playhall.core.declare.game import Game

_FOLDER_ENTRIES = ("__init__.py", "game.py", "rules.py")
_ADOPTED = "variable:"  # Then a module's name or a script's path, a dot, and the variable that has the game.
_MAIN = ("__main__", "__mp_main__")
_loaded: dict[str, Game] = {}


class GameNotFound(Exception):
    pass


def installed_games() -> dict[str, str]:
    """Module names by game name: the bundled games, and any other in the `playhall.games` group."""
    return {point.name: point.module for point in entry_points(group="playhall.games")}


def load_game(source: str) -> Game:
    """The one `Game` that the source makes. Errors in the game's own code pass through."""
    if source not in _loaded and source.startswith(_ADOPTED):
        place, _, name = source.removeprefix(_ADOPTED).rpartition(".")
        holder = import_path(Path(place)) if Path(place).is_absolute() else importlib.import_module(place)
        _loaded[source] = adopt_game(getattr(holder, name))
    if source not in _loaded:
        path = Path(source).expanduser()
        installed = installed_games()
        is_code = path.is_file() or any((path / entry).is_file() for entry in _FOLDER_ENTRIES)
        if is_code or (path.is_dir() and source.lower() not in installed):
            module, found_by = import_path(path.resolve()), str(path.resolve())
        else:
            found_by = installed.get(source.lower(), source)
            module = _import_module(found_by, list(installed))
        games = {id(value): value for value in vars(module).values() if isinstance(value, Game)}
        if len(games) != 1:
            raise GameNotFound(f"{source} must make exactly one Game(...), and it makes {len(games)}.")
        (game,) = games.values()
        game.source = found_by
        _loaded[source] = game
    return _loaded[source]


def adopt_game(game: Game) -> Game:
    """Note how a job's worker can find a game that the host's own code has imported."""
    holders = [
        (module_name, name)
        for module_name, module in list(sys.modules.items())
        for name, value in list(getattr(module, "__dict__", {}).items())
        if value is game
    ]
    if game.source is None and holders:
        # Any will do, but one with the game's own state spares each worker the import of a whole site.
        own = {piece.kind.__module__ for piece in game.rules.slices.values()}
        place, name = max(holders, key=lambda holder: (holder[0] not in _MAIN, holder[0] in own))
        if place in _MAIN:  # A worker has a main module of its own.
            main = sys.modules[place]
            place = main.__spec__.name if main.__spec__ else getattr(main, "__file__", "")
        game.source = f"{_ADOPTED}{place}.{name}" if place else None
    return game


def _import_module(name: str, installed: list[str]) -> ModuleType:
    if all(part.isidentifier() for part in name.split(".")) and not name.endswith(".py"):
        if "" not in sys.path:
            sys.path.append("")
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
    close = get_close_matches(name.lower(), installed, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"Installed games: {', '.join(sorted(installed))}."
    raise GameNotFound(f"There is no game, file, folder or module named {name!r}. {hint}")


def import_path(path: Path) -> ModuleType:
    if path.is_dir():
        names = (*_FOLDER_ENTRIES, f"{path.name}.py")
        entry = next((path / name for name in names if (path / name).is_file()), None)
        if entry is None:
            raise GameNotFound(f"{path} has no {', '.join(names[:-1])} or {names[-1]}.")
        path = entry
    if path.suffix != ".py":
        raise GameNotFound(f"{path} is not a Python file.")
    named = path.parent if path.name == "__init__.py" else path.with_suffix("")
    if str(named.parent) not in sys.path:
        sys.path.append(str(named.parent))
    # Its natural name lets the game's other files import it, unless something else has that name.
    name = named.name
    natural = importlib.util.find_spec(name) if name.isidentifier() and name != "__main__" else None
    if natural is None or natural.origin is None or Path(natural.origin).resolve() != path:
        name = f"playhall_game_{crc32(bytes(path)):08x}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None and spec.loader is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
