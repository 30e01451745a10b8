"""Short codes, on a fake clock."""

import asyncio
from random import Random
from types import SimpleNamespace

import pytest

from playhall import Refused
from playhall.hall.codes import Codes
from playhall.settings import Settings
from playhall.storage.interface import RoomKey
from playhall.storage.results import MemoryResults

DEN, ATTIC = RoomKey("charades", "den"), RoomKey("charades", "attic")
HOME, ELSEWHERE = "192.0.2.1", "192.0.2.2"


class Hall:
    def __init__(self):
        self.now, self.rooms, self.results = 1000.0, {DEN, ATTIC}, MemoryResults()

    def codes(self, seed=0):
        async def find_room(key):
            await asyncio.sleep(0)
            return key if key in self.rooms else None

        storage = SimpleNamespace(results=self.results, find_room=find_room)
        return Codes(storage, Settings(), Random(seed), lambda: self.now, lambda: self.now)


async def refusal(asking):
    with pytest.raises(Refused) as caught:
        await asking
    return caught.value.code


@pytest.mark.parametrize("form", ["{}{}", " {} {}\r\n", "\ufeff{}-{}", "{}\u00a0–\u00a0{}."])
@pytest.mark.parametrize(
    "case", [str.upper, str.lower, lambda text: "".join(chr(ord(c) + 0xFEE0) for c in text)]
)
async def test_a_code_is_read_however_it_is_typed(form, case):
    codes = Hall().codes()
    code = (await codes.of(DEN)).code
    assert await codes.room_for(form.format(case(code[:3]), case(code[3:])), HOME) == DEN


@pytest.mark.parametrize("typed", ["", "BCD", "BCDFGHJ", "BCDFG0", "ABCDEF", "../../x", "B" * 100_000])
async def test_what_cannot_be_a_code_is_refused_as_such(typed):
    assert await refusal(Hall().codes().room_for(typed, HOME)) == "bad_code"


async def test_a_code_lasts_while_it_is_shown_and_then_ends_and_is_forgotten():
    hall = Hall()
    codes = hall.codes()
    code = (await codes.of(DEN)).code
    for _ in range(10):
        hall.now += 16 * 60
        assert (await codes.of(DEN)).code == code
    hall.now += 29 * 60
    assert await codes.room_for(code, HOME) == DEN
    hall.now += 61
    assert await refusal(codes.room_for(code, HOME)) == "unknown_code"
    await codes.of(ATTIC)
    assert not any(b"den" in row for _, row in await hall.results.scan("", "~", 100))
    assert (await codes.of(DEN)).code != code


async def test_two_rooms_never_share_a_code_although_the_same_is_drawn():
    hall = Hall()
    one, other = await hall.codes(seed=1).of(DEN), await hall.codes(seed=1).of(ATTIC)
    assert one.code != other.code
    assert await hall.codes().room_for(one.code, HOME) == DEN


async def test_a_code_that_reads_as_a_rude_word_is_drawn_again(monkeypatch):
    draws = iter(["BQCWTF", "BQCWTG"])
    monkeypatch.setattr(Random, "choices", lambda *arguments, k: next(draws))
    assert (await Hall().codes().of(DEN)).code == "BQCWTG"


async def test_a_room_that_is_gone_has_no_code():
    hall = Hall()
    code = (await hall.codes().of(DEN)).code
    hall.rooms.remove(DEN)
    assert await refusal(hall.codes().room_for(code, HOME)) == "unknown_code"
    assert await refusal(hall.codes().of(DEN)) == "unknown_room"


async def test_wrong_guesses_are_limited_by_address_and_right_ones_are_not():
    hall = Hall()
    codes = hall.codes()
    code = (await codes.of(DEN)).code
    assert [await codes.room_for(code, HOME) for _ in range(200)] == [DEN] * 200
    answers = await asyncio.gather(*(refusal(codes.room_for("BBBBBB", HOME)) for _ in range(50)))
    assert answers == ["unknown_code"] * 20 + ["too_many_guesses"] * 30
    assert await refusal(codes.room_for(code, HOME)) == "too_many_guesses"
    assert await codes.room_for(code, ELSEWHERE) == DEN
    hall.now += 3
    assert await codes.room_for(code, HOME) == DEN
