"""A game whose code misbehaves in whatever way a player asks for."""

import asyncio
import itertools
import os
import re
import signal
import sys
import threading
import time
from pathlib import Path

from playhall import (
    Action,
    BotView,
    Command,
    Context,
    Game,
    PlayerId,
    Reader,
    Room,
    ServerCommand,
    State,
    Translator,
    replace,
)

game = Game("unruly", seats=(1, 2), late_join=True, grace_seconds=1)
HOARD = []


def misbehave(how):
    match how.split(":"):
        case ["loop"]:
            while True:
                pass
        case ["stubborn"]:
            while True:
                try:
                    sum(number for number in itertools.count())
                except Exception:
                    continue
        case ["deaf"]:
            while True:
                try:
                    time.sleep(1000)
                except BaseException:
                    continue
        case ["in C"]:
            sum(itertools.repeat(0))
        case ["regex"]:
            re.match("(a+)+$", "a" * 80 + "!")
        case ["sleep", seconds]:
            time.sleep(float(seconds))
        case ["compute", seconds]:
            until = time.thread_time() + float(seconds)
            while time.thread_time() < until:
                pass
        case ["if", file, then] if Path(file).exists():
            misbehave(then)
        case ["exit"]:
            sys.exit("no word list")
        case ["raise"]:
            raise ValueError("no luck")
        case ["die"]:
            os._exit(3)
        case ["kill group"]:
            os.killpg(0, signal.SIGKILL)
        case ["print"]:
            print("noise" * 100, sys.stdin.read())
        case ["chdir"]:
            os.chdir("/")
        case ["thread"]:
            threading.Thread(target=time.sleep, args=[1000]).start()
        case ["leak"]:
            HOARD.append(b"x" * (140 << 20))


class Plan(State):
    where: str = ""
    how: str = ""
    due: float | None = None
    rung: int = 0
    answer: str = ""


class Shown(State):
    where: str = ""


class Do(Command):
    where: str = ""
    how: str = ""


class Answered(ServerCommand):
    text: str


class Planned(Action):
    plan: Plan


plan = game.common(Plan)


def at(where, state):
    if state.where == where:
        misbehave(state.how)


def asked_of(where):
    return lambda room: room[plan].how if room[plan].where == where else None


@plan.reducer
def note(state: Plan, action: Planned) -> Plan:
    at("reducer", action.plan)
    return action.plan


@game.command(anytime=True)
def do(room: Context, command: Do):
    at("handler", command)
    due = room.now + 0.05 if command.where in ("timer", "fast timer") else None
    yield Planned(Plan(command.where, command.how, due))


@game.command
def answered(room: Room, command: Answered):
    yield Planned(Plan(answer=command.text))


def deadline(room: Reader):
    at("deadline", room[plan])
    return room[plan].due


@game.timer(deadline)
def ring(room: Room):
    state = room[plan]
    at("timer", state)
    yield Planned(replace(state, due=state.due + 0.001, rung=state.rung + 1))


@game.derived
def shown(room: Reader, player: PlayerId | None) -> Shown:
    at("derived", room[plan])
    return Shown(room[plan].where)


@game.job(asked_of("job"), seconds=60, on_failure=lambda how, error: Answered(error))
def work(how: str) -> Answered:
    misbehave(how)
    return Answered(f"worker {os.getpid()}")


@game.job(asked_of("async job"), seconds=60, on_failure=lambda how, error: Answered(error))
async def call_out(how: str) -> Answered:
    await asyncio.sleep(0)
    misbehave(how)
    return Answered("called")


@game.job(asked_of("bare job"), seconds=600)
def bare(how: str) -> Answered:
    misbehave(how)
    return Answered("done")


@game.bot("easy", when=lambda view: view[plan].where == "bot", pause_seconds=0)
def easy(view: BotView) -> Do:
    at("bot", view[plan])
    return Do()


@game.translator("/ws/unruly/{room}")
class Foreign(Translator):
    def received(self, text):
        misbehave(text)
