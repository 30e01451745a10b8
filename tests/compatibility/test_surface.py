"""A program written against a release works in every later one. To pass, change the code, never the list."""

from pathlib import Path

from tests.compatibility.surface import broken_promises, present_facts, signature_facts

LISTS = sorted(Path(__file__).parent.glob("*/surface.txt"))


async def test_every_released_name_parameter_flag_route_message_and_export_is_still_there(tmp_path):
    present = await present_facts(tmp_path)
    assert LISTS
    for path in LISTS:
        assert broken_promises(set(path.read_text(encoding="utf-8").splitlines()), present) == []


def test_a_signature_may_grow_but_not_break_an_old_call():
    def broken(function):
        return broken_promises(released, set(signature_facts("f", function)))

    released = set(signature_facts("f", lambda a, b=1: None))
    assert broken(lambda a=0, b=1, c=2, *, d=3: None) == []
    assert broken(lambda a, b=2: None) == ["f defaults b to 1"]
    assert broken(lambda a, c=0, b=1: None) == ["f takes b at 1"]
    assert broken(lambda a, b=1, *, c: None) == ["f requires c"]
    assert "f takes a=" in broken(lambda z, b=1: None)
