"""Python's replica, against the vectors that the TypeScript store is tested with too."""

import json
from functools import partial
from pathlib import Path

import pytest

import playhall
from playhall import Map, State, field
from playhall.core.declare.codec import to_json
from playhall.protocol.replica import Replica

VECTORS = json.loads((Path(__file__).parent.parent / "vectors" / "predictions.json").read_bytes())


def predict(step, state):
    if state["count"] >= step.get("fails_from", float("inf")):
        raise ValueError("It no longer fits.")
    return {"count": state["count"] + step["add"]}


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_shared_vector(vector):
    replica = Replica()
    for step in vector["steps"]:
        if "welcome" in step:
            replica.welcome(step["welcome"], step["you"])
        elif "update" in step:
            replica.update(step["update"])
        elif "answer" in step:
            replica.settle(step["answer"])
        elif "add" in step:
            replica.expect(step["send"], partial(predict, step))
        assert replica.state == {"count": step["shows"]}, step


class Shelf(State):
    by_number: dict[int, tuple[float, ...]] = {}
    by_cell: Map[int, bytes] = field(default_factory=Map)


def test_a_slice_is_read_as_its_type_and_stays_the_same_object_until_it_changes():
    shelf, value = playhall.Game("shelf", seats=1).common(Shelf), Shelf({1: (2.0,)}, Map({3: b"x"}))
    replica = Replica()
    replica.welcome({"shelf": to_json(value), "count": 0}, "ann")
    first = replica[shelf]
    replica.update([[["count"], 1]])
    assert first == value and replica[shelf] is first
    replica.update([[["shelf", "by_number", "1"]]])
    assert replica[shelf].by_number == {}
