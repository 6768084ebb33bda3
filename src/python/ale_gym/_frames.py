"""Messages between processes, in the frames that src/ipc/frames.node.ts describes."""

from __future__ import annotations

import json
import math
import numbers
import struct
from typing import Any, BinaryIO, Iterator, Mapping

from ._arrays import Packed, unpack

_MARK = b"\xffALE"
_HEAD = struct.Struct("<4sII")


def encode_frame(message: Any) -> bytes:
    data = bytearray()

    def plain(value: Any) -> Any:
        """Whatever an `info` holds, as JSON. What JavaScript's numbers cannot carry is tagged."""
        if value is None or isinstance(value, (str, bool)):
            return value
        if isinstance(value, Packed):
            data.extend(value.data)
            return {"__array__": [value.dtype, value.shape, len(data) - len(value.data), len(data)]}
        if isinstance(value, numbers.Integral):
            return int(value) if abs(int(value)) < 2**53 else {"__int__": str(value)}
        if isinstance(value, numbers.Real):
            return float(value) if math.isfinite(value) else {"__float__": json.dumps(float(value))}
        if isinstance(value, Mapping):
            return {str(key): plain(part) for key, part in value.items()}
        if isinstance(value, (list, tuple, range, set, frozenset)):
            return [plain(part) for part in value]
        return plain(value.tolist()) if hasattr(value, "tolist") else repr(value)

    return join_frame(json.dumps(plain(message)).encode(), data)


def join_frame(text: bytes, data: bytes | bytearray) -> bytes:
    return b"".join((_HEAD.pack(_MARK, len(text), len(data)), text, data))


def read_head(source: BinaryIO) -> tuple[int, int] | None:
    """The sizes of the next frame's text and data, unless `source` ends. It skips what a wrapper script prints."""
    head = source.read(_HEAD.size)
    while len(head) == _HEAD.size:
        mark, text_size, data_size = _HEAD.unpack(head)
        if mark == _MARK:
            return text_size, data_size
        head = head[1:] + source.read(1)
    return None


def read_frames(source: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    """The text and the data of each frame, until `source` ends."""
    while sizes := read_head(source):
        yield source.read(sizes[0]), source.read(sizes[1])


def decode_frame(text: bytes, data: bytes) -> Any:
    def revive(value: dict[str, Any]) -> Any:
        if "__array__" in value:
            dtype, shape, start, end = value["__array__"]
            return unpack(data[start:end], shape, dtype)
        if "__int__" in value:
            return int(value["__int__"])
        return float(value["__float__"]) if "__float__" in value else value

    return json.loads(text, object_hook=revive)
