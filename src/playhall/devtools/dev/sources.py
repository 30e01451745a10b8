"""Where a game's code is, and holding a process and its job workers to one version of it."""

import importlib.util
import sys
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

from playhall.core.declare.game import Game
from playhall.loading import installed_games, load_game

_compile_or_cache = SourceFileLoader.get_code


def folder_of(source: str) -> Path | None:
    """The game's folder, found without importing the game, which may be broken."""
    path, module = Path(source).expanduser(), installed_games().get(source.lower())
    if path.is_file():
        return path.resolve().parent
    if path.is_dir() and (module is None or any(path.glob("*.py"))):
        return path.resolve()
    sys.path.append("")
    with suppress(Exception):
        spec = importlib.util.find_spec(module or source)
        if spec is not None and spec.origin is not None:
            return Path(spec.origin).resolve().parent
    return None


class PinnedSources:
    """The text of each file in a folder, as it was when first imported.

    Cached bytecode would miss a save that keeps a file's size within the same second, and a job worker
    that read the disk would run code that the server has not taken on.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._texts: dict[str, bytes] = {}

    def install(self) -> None:
        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            path = Path(loader.path).resolve()
            if (
                not path.is_relative_to(self._folder)
                or "site-packages" in path.parts[len(self._folder.parts) :]
            ):
                return _compile_or_cache(loader, name)
            if str(path) not in self._texts:
                self._texts[str(path)] = path.read_bytes()
            return compile(self._texts[str(path)], loader.path, "exec", dont_inherit=True)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
        importlib.invalidate_caches()

    def load(self, source: str) -> Game:
        """Runs in a job worker, to which this object is sent."""
        self.install()
        return load_game(source)
