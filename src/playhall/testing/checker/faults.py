"""Playing a script to its fault, and turning that into a short problem."""

import contextlib
import re
import traceback
from pathlib import Path

import playhall
from playhall.core.declare.game import Game
from playhall.testing.checker.leaks import REROLLS_WHILE_SHORTENING, Comparison, Leak
from playhall.testing.checker.report import Problem
from playhall.testing.checker.run import MOVE_CPU_SECONDS_MAX, Run, Stage
from playhall.testing.checker.script import Script, as_code, shorten
from playhall.testing.room import GameFault

_ENGINE = tuple(str(Path(playhall.__file__).parent / name) for name in ("core", "testing"))
_MOVE_CPU_SECONDS_WHILE_SHORTENING = 0.1


def verify_repeatable(stage: Stage, run: Run) -> None:
    again = Run(stage, check_purity=False)
    for move in run.moves:
        again.play(move)
    if again.story() != run.story():
        raise GameFault(
            "The same moves with the same seed gave different actions. "
            "Take chance from room.random and time from room.now, and keep nothing in globals.",
            "unrepeatable",
        )


def signature(fault: GameFault) -> str:
    """Equal for two showings of one mistake."""
    if isinstance(fault, Leak):
        return f"leak of {fault.secret}"
    if frames := _authors_frames(fault):
        if fault.kind == "endless":
            return f"endless {frames[0].name}"  # A loop is stopped at any of its lines.
        return f"{type(fault.__cause__).__name__} at {frames[-1].filename}:{frames[-1].lineno}"
    return " in ".join([fault.kind, *re.findall(r"`(\w+)", str(fault))[:1]])


def problem_of(stage: Stage, fault: GameFault, script: Script, seed: int) -> Problem:
    wanted = signature(fault)
    shortest: Run | None = None

    def still_fails(moves: Script) -> bool:
        nonlocal fault, shortest
        found, run = _fault_in(stage, moves, fault.kind)
        if found is None or signature(found) != wanted:
            return False
        fault, shortest = found, run
        return True

    script = [
        move._replace(variation=move.variation._replace(rerolls=REROLLS_WHILE_SHORTENING))
        if move.variation
        else move
        for move in script
    ]
    if fault.kind != "endless":
        script = shorten(script, still_fails) if still_fails(script) else script
    elif script[-1].kind != "work":  # Each try would wait out the whole time of a bot or job.
        stage.move_seconds_max = _MOVE_CPU_SECONDS_WHILE_SHORTENING
        script = shorten(script, still_fails) if still_fails(script) else script
        stage.move_seconds_max = MOVE_CPU_SECONDS_MAX
    lines = [*as_test(stage.game, script, shortest)]
    if fault.kind in ("replay", "client") and script[-1].kind != "restart":
        lines.append("room.restart()" if fault.kind == "replay" else "room.verify_clients()")
    frames = "".join(traceback.format_list(_authors_frames(fault)))
    return Problem(fault.kind, str(fault), seed, tuple(lines), frames, wanted)


def as_test(game: Game, script: Script, run: Run | None) -> tuple[str, ...]:
    lines = []
    for index, move in enumerate(script):
        outcome = run.outcomes[index] if run and index < len(run.outcomes) else None
        if outcome and not outcome.played and index < len(script) - 1:
            continue  # It had no meaning by then, as for a player who is not there.
        if index and (outcome is None or outcome.draws or move.kind == "work"):
            lines.append(f"room.reseed({move.seed})")
        refused = f"  # Refused: {outcome.refusal.code}" if outcome and outcome.refusal else ""
        lines.append(as_code(game, move) + refused + "  # The secret" * bool(move.variation))
    return tuple(lines)


def _fault_in(stage: Stage, script: Script, kind: str) -> tuple[GameFault | None, Run]:
    run = Run(stage, check_purity=kind != "leak", forkable=kind == "leak")
    try:
        for move in script:
            run.play(move)
        if kind != "leak":
            run.room.verify_replay()
        if kind == "unrepeatable":
            verify_repeatable(stage, run)
        for index, move in enumerate(script):
            if move.variation:
                Comparison(run, index, move.variation).play()
    except GameFault as fault:
        return fault, run
    return None, run


def _authors_frames(fault: GameFault) -> list[traceback.FrameSummary]:
    cause = fault.__cause__
    frames = traceback.extract_tb(cause.__traceback__) if cause else []
    # A compiled function has no true path, but its name begins with its module's.
    frames = [frame for frame in frames if not frame.name.startswith("playhall.")]
    return [frame for frame in frames if not frame.filename.startswith((*_ENGINE, contextlib.__file__))]
