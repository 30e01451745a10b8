"""Calls from one process to a method in another."""

import pickle

import pytest
from msgspec import Struct

from playhall import Refused
from playhall.calls import Dispatcher, call, remote


class Row(Struct):
    name: str


class Shelf:
    @remote
    async def rows(self, name: str, count: int = 1) -> list[Row]:
        return [Row(name)] * count

    @remote
    async def dust(self) -> None:
        pass

    async def burn(self) -> None:
        pytest.fail("It is not offered.")


@pytest.mark.parametrize(
    ("wish", "result"),
    [
        (call(Shelf.rows, "a", 2), [Row("a")] * 2),
        (call(Shelf.rows, "a"), [Row("a")]),
        (call(Shelf.dust), None),
    ],
)
async def test_a_result_comes_back_with_its_type(wish, result):
    answer = await Dispatcher(Shelf()).answer(wish.name, wish.encoded_arguments())
    assert wish.read_result(answer) == result
    assert await pickle.loads(pickle.dumps(wish)).on(Shelf()) == result


@pytest.mark.parametrize(
    ("name", "arguments", "code"),
    [
        ("burn", b"[]", "unknown_call"),
        ("__init__", b"[]", "unknown_call"),
        ("rows", b'["a","2"]', "bad_arguments"),
        ("rows", b"[]", "bad_arguments"),
        ("dust", b"[1]", "bad_arguments"),
        ("dust", b"{", "bad_arguments"),
    ],
)
async def test_only_what_is_offered_runs_and_only_with_fitting_arguments(name, arguments, code):
    with pytest.raises(Refused) as refusal:
        await Dispatcher(Shelf()).answer(name, arguments)
    assert refusal.value.code == code
