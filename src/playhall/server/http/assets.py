"""Which files of a folder may be served: the built library, and each game's view."""

import hashlib
import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

# JSON and text are left out: a view often lies beside the rules, and such files may hold the answers.
CONTENT_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".mp3": "audio/mpeg",
    ".ogg": "audio/ogg",
    ".wav": "audio/wav",
    ".woff2": "font/woff2",
    ".wasm": "application/wasm",
    ".glb": "model/gltf-binary",
}
LICENCES = "licences.txt"
FOLDER_ENTRIES_MAX = 5000


def content_type(name: str) -> str | None:
    return "text/plain; charset=utf-8" if name == LICENCES else CONTENT_TYPES.get(Path(name).suffix.lower())


def web_files(folder: Path) -> dict[str, Path]:
    """Every file that may be served from a folder, by its address there.

    A request is looked up in this, and never joined to a path, so no address can lead anywhere else.
    """
    entries = islice(_walk(folder), FOLDER_ENTRIES_MAX)
    paths = (Path(e.path) for e in entries if e.is_file(follow_symlinks=False) and content_type(e.name))
    return {path.relative_to(folder).as_posix(): path for path in paths}


def version(files: dict[str, Path]) -> str:
    """Changes when any of the files does, and is the same on every server that has the same files."""
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        with suppress(OSError):  # An editor that saves by renaming may have just taken it away.
            status = path.stat()
            digest.update(os.fsencode(name) + _file_digest(path, status.st_ctime_ns, status.st_mtime_ns))
    return digest.hexdigest()[:12]


def _walk(root: Path) -> Iterator[os.DirEntry[str]]:
    """Shallow entries first, so that the limit cuts the deepest."""
    folders = deque([root])
    while folders:
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                yield entry
                if entry.is_dir(follow_symlinks=False) and not _holds_packages(Path(entry.path)):
                    folders.append(Path(entry.path))


def _holds_packages(folder: Path) -> bool:
    return folder.name in ("node_modules", "__pycache__") or os.path.exists(folder / "pyvenv.cfg")


@lru_cache(maxsize=FOLDER_ENTRIES_MAX)
def _file_digest(path: Path, *changed_at: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
