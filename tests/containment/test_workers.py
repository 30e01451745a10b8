"""Real worker processes, and jobs that do their worst in them."""

import asyncio
import os

import psutil
import pytest

from playhall.core.declare.codec import decoder, encode
from playhall.core.run.work import Work
from playhall.hall.jobs.pool import JobFailed, WorkerProcesses
from playhall.loading import load_game
from tests.support import unruly
from tests.support.server import Server, eventually
from tests.support.wire import Wire


@pytest.fixture
async def run():
    workers, game = WorkerProcesses(), load_game(unruly.__file__)

    async def run(how, seconds=60):
        """Returns the worker's process id."""
        answer = await workers.run(game, Work("work", None, encode(how), b"", 0, seconds), 0)
        return int(decoder(dict)(answer.args)["text"].split()[1])

    yield run
    await workers.close()


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_a_worker_is_kept_after_an_ordinary_error_which_shows_its_line(run):
    worker = await run("print")
    with pytest.raises(JobFailed, match="ValueError: no luck") as failed:
        await run("raise")
    assert "in misbehave" in failed.value.__notes__[0]
    assert await run("") == worker


async def test_a_job_that_ends_its_worker_fails_alone(run):
    for how, cause in (
        ("exit", "SystemExit: no word list"),
        ("die", "status 3"),
        ("kill group", "status -9"),
    ):
        with pytest.raises(JobFailed, match=cause):
            await run(how)
    idle = await run("")
    os.kill(idle, 9)
    assert await run("") != idle


async def test_a_worker_that_a_job_has_changed_or_filled_is_replaced(run):
    assert len({await run("chdir"), await run("thread"), (worker := await run("leak"))}) == 3
    assert await run("leak") == worker
    assert await run("") != worker and is_gone(worker)


async def test_seconds_count_from_the_start_of_the_work_with_none_added(run):
    with pytest.raises(JobFailed, match=r"more than its 0\.1 seconds"):
        await run("sleep:4", seconds=0.1)


async def test_workers_number_what_the_flag_says_and_die_with_the_server(http, tmp_path):
    with Server(tmp_path, unruly.__file__, "--job-workers=3") as server:
        wires = [await Wire.join(http, server, "unruly", f"room{number}") for number in range(4)]
        for wire in wires:
            await wire.command("Do", {"where": "job", "how": "sleep:1000"})
        process = psutil.Process(server.process.pid)
        eventually(lambda: sum(child.nice() > process.nice() for child in process.children()) == 3, 90)
        await asyncio.sleep(0.3)
        workers = process.children()
        assert len(workers) == 3
        server.kill()
        eventually(lambda: all(is_gone(worker.pid) for worker in workers))
