"""Running a job or a bot to its end, in the caller's own process."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from playhall.core.declare.game import Game
from playhall.core.run.work import Answer, Work, answer_of, begin, failure_answer


def perform_now(game: Game, work: Work, seed: int) -> Answer | None:
    """A job that raises is tried again with no pause. Without `on_failure`, its last error passes through."""
    job = None if work.bot else game.rules.jobs[work.name]
    retries = (job and job.retries) or 0
    while True:
        try:
            result = begin(game, work, seed)
            if job is not None and job.is_async:
                with ThreadPoolExecutor(1) as thread:  # The caller may be in an event loop itself.
                    result = thread.submit(asyncio.run, asyncio.wait_for(result, work.seconds)).result()
            return answer_of(game.rules, work, result)
        except Exception as error:
            retries -= 1
            if retries >= 0:
                continue
            if job is None or job.on_failure is None:
                raise
            return failure_answer(game.rules, work, f"{type(error).__name__}: {error}")
