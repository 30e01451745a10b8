"""The system programs that tests start. PLAYHALL_CHROMIUM, PLAYHALL_NGINX and so on name other copies."""

import os
import shutil
from glob import glob
from typing import NamedTuple


class Program(NamedTuple):
    commands: tuple[str, ...]
    debian: str
    homebrew: str


PROGRAMS = {
    "chromium": Program(
        ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),  # The lightest first.
        "chromium-headless-shell",
        "chromium",
    ),
    "firefox": Program(("firefox-esr", "firefox"), "firefox-esr", "firefox"),
    "postgres": Program(("postgres",), "postgresql", "postgresql"),
    "pgbouncer": Program(("pgbouncer",), "pgbouncer", "pgbouncer"),
    "redis": Program(("redis-server", "valkey-server"), "redis-server", "redis"),
    "nginx": Program(("nginx",), "nginx", "nginx"),
    "openssl": Program(("openssl",), "openssl", "openssl"),
}


def find_program(name):
    folders = [
        os.environ.get("PATH", ""),
        "/usr/sbin",
        *sorted(glob("/usr/lib/postgresql/*/bin"), reverse=True),
    ]
    commands = (os.environ.get(f"PLAYHALL_{name.upper()}"), *PROGRAMS[name].commands)
    found = (shutil.which(command, path=os.pathsep.join(folders)) for command in commands if command)
    return next(filter(None, found), None)
