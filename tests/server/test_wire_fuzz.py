"""Whatever a client sends, the session answers with a valid message and raises nothing."""

import asyncio
import json
from random import Random

from playhall.games.tictactoe import game
from playhall.hall.hall import Hall
from playhall.protocol.messages import decode_server_message
from playhall.settings import Settings
from tests.faults.fakes import FakeClockLoop, InlineWorkers, MemoryStorage

HELLO = {"t": "hello", "token": None, "tab": "a", "watch": False, "name": "Ada", "color": "#112233"}
COMMANDS = (
    ("Place", {"cell": 4}),
    ("Say", {"text": "hi"}),
    ("Rename", {"name": "B"}),
    ("AddBot", {"level": "easy"}),
)
ODD_VALUES = (
    None,
    True,
    -1,
    2**70,
    1.5,
    "",
    "\ud800",
    "\x00\u202e",
    "é.é.é",
    "x" * 9000,
    [],
    {},
    [[[]]],
    {"t": 1},
)
ODD_TEXT = ("", '"', "{", "}", "[" * 3000, "\\", "\\u", "1e999", "NaN", "\ufeff", "\n", ",", ":")


class Recorder:
    address = "127.0.0.1"

    def __init__(self):
        self.messages = []

    def send(self, *messages):
        self.messages += map(decode_server_message, messages)

    def close(self):
        assert type(self.messages[-1]).__name__ == "Bye"


def mutate(message, random):
    message = json.loads(json.dumps(message))
    target = random.choice((message, message.get("args", message)))
    roll = random.random()
    if roll < 0.5:
        target[random.choice((*target, "extra"))] = random.choice(ODD_VALUES)
    elif roll < 0.6:
        del target[random.choice(list(target))]
    text = json.dumps(message)
    if roll > 0.75:
        cut = random.randrange(len(text))
        text = text[:cut] + random.choice(ODD_TEXT) + text[cut + random.randrange(3) :]
    return text


def test_every_mutated_message_gets_an_answer(pytestconfig, caplog):
    async def converse(hall, seed):
        random, peer = Random(seed), Recorder()
        session = hall.room_session(peer, "tictactoe", f"room{seed // 2}")
        texts = [mutate(HELLO, random) if seed % 2 else json.dumps(HELLO)]
        for number, (name, args) in enumerate(random.choices(COMMANDS, k=6)):
            texts.append(mutate({"t": "command", "id": number, "name": name, "args": args}, random))
        for text in texts:
            answered = len(peer.messages)
            session.receive(text)
            await asyncio.sleep(0.01)
            assert len(peer.messages) > answered, f"seed {seed}: no answer to {text[:200]}"
            if session.ended:
                break
        session.lost()

    async def fuzz():
        hall = Hall([game], MemoryStorage(), Settings(), workers=InlineWorkers())
        first = pytestconfig.getoption("first_seed")
        for seed in range(first, first + pytestconfig.getoption("seeds")):
            await converse(hall, seed)
        await hall.stop()

    with asyncio.Runner(loop_factory=FakeClockLoop) as runner:
        runner.run(fuzz())
    assert not caplog.records
