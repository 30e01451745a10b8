"""A limit on how deep a message nests, checked before anything recurses into it."""

from itertools import accumulate

import msgspec

_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


def check_nesting(data: bytes | str, depth_max: int) -> None:
    """Raises `msgspec.DecodeError` for JSON that nests deeper. It takes time in proportion to the length."""
    text = data.encode() if isinstance(data, str) else data
    if text.count(b"[") + text.count(b"{") <= depth_max:
        return
    outside_strings = b"".join(text.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2])
    steps = memoryview(outside_strings.translate(_STEPS, _NOT_BRACKETS)).cast("b")
    if max(accumulate(steps), default=0) > depth_max:
        raise msgspec.DecodeError(f"it nests more than {depth_max} levels deep")
