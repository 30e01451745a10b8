"""A real PostgreSQL and a real Redis, each in a folder of its own and on a free loopback port."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import asyncpg

from tests.support.programs import find_program
from tests.support.server import STARTUP_SECONDS, eventually


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Service:
    """`start` again after `stop` uses the same port and folder."""

    program = ready_line = ""
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.path = find_program(self.program)
        assert self.path, f"{self.program} is not installed; scripts/check_programs.py says how"
        # Not under pytest's folder, which only its own user may enter.
        self.folder = Path(tempfile.mkdtemp(prefix=f"playhall-{self.program}-"))
        self.port = free_port()
        self.process = None
        self.as_user = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.as_user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def arguments(self):
        raise NotImplementedError

    def start(self):
        path = self.folder / "output.log"
        with path.open("w") as log:
            self.process = subprocess.Popen(
                [self.path, *map(str, self.arguments())], stdout=log, stderr=log, **self.as_user
            )

        def ready():
            assert self.process.poll() is None, f"{self.program} exited:\n{path.read_text()}"
            return self.ready_line in path.read_text()

        eventually(ready, STARTUP_SECONDS)
        return self

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(STARTUP_SECONDS)

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Service):
    program = "postgres"
    ready_line = "ready to accept connections"
    stop_signal = signal.SIGQUIT  # As in a crash: no checkpoint, and recovery at the next start.

    def __init__(self, fsync=False):
        super().__init__()
        self._fsync = fsync
        initdb = Path(self.path).resolve().with_name("initdb")
        options = ["-D", "data", "-U", "playhall", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, *options], check=True, stdout=subprocess.DEVNULL, **self.as_user)

    def arguments(self):
        return ["-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", "", "-c", f"fsync={self._fsync}"]

    def url(self, database="postgres"):
        return f"postgresql://playhall@127.0.0.1:{self.port}/{database}"

    async def new_database(self):
        """The address of an empty database."""
        name = f"test_{secrets.token_hex(6)}"
        await sql(self.url(), f"CREATE DATABASE {name}")
        return self.url(name)


async def sql(url, query, *arguments):
    connection = await asyncpg.connect(url, server_settings={"search_path": "playhall"})
    try:
        return [tuple(row) for row in await connection.fetch(query, *arguments)]
    finally:
        await connection.close()


class PgBouncer(Service):
    """In session mode, and otherwise as it comes."""

    program = "pgbouncer"
    ready_line = "process up"
    stop_signal = signal.SIGKILL

    def __init__(self, postgres):
        super().__init__()
        (self.folder / "users.txt").write_text('"playhall" ""\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users.txt\n"
        )

    def arguments(self):
        return ["pgbouncer.ini"]


class Redis(Service):
    program = "redis"
    ready_line = "Ready to accept connections"
    stop_signal = signal.SIGKILL

    def arguments(self):
        return ["--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"
