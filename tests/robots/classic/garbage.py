"""Frames that are nearly, partly or not at all of the classic protocol."""

import json

_ACTIONS = (
    "create_user",
    "get_user",
    "submit_movelist",
    "game_action",
    "update_user",
    "update_chat",
    "new_game",
    "ping",
    "x",
)
_KEYS = ("action", "content", "color", "direction", "username", "nickname", "msg", "message", "user", "score")
_LEAVES = (
    None,
    True,
    -1,
    2**70,
    0.5,
    "",
    " ",
    "red",
    "Blue",
    "up",
    "LEFT",
    "#5e9fe0",
    "\0",
    "\ud800",
    "é" * 250,
    *_ACTIONS,
)


def _value(random, depth):
    match random.randrange(4) if depth else 0:
        case 0:
            return random.choice(_LEAVES)
        case 1:
            return [_value(random, depth - 1) for _ in range(random.randrange(3))]
        case 2:
            return [{"color": random.choice(["red", "SILVER", 7]), "direction": random.choice(["up", "on"])}]
    return {key: _value(random, depth - 1) for key in random.sample(_KEYS, 3)}


def garbage(random):
    frame = json.dumps({"action": random.choice(_ACTIONS), "content": _value(random, random.randrange(3))})
    cut = random.randrange(len(frame))
    spoiled = (
        frame[:cut],
        frame[:cut] + frame[cut + 1 :],
        '{"action":"ping","content":' + "[" * 5000,
        "success",
    )
    return frame if random.random() < 0.8 else random.choice(spoiled)
