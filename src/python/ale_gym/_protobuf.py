"""As much of the protobuf wire format as resets and steps need, so that no package is required."""

from __future__ import annotations

import math
import numbers
import struct
from typing import Any, Iterator, Mapping

_VARINT, _FIXED64, _DELIMITED, _FIXED32 = 0, 1, 2, 5
_DOUBLE = struct.Struct("<d")
# The fields of google.protobuf.Value.
_NULL, _NUMBER, _STRING, _BOOL, _STRUCT, _LIST = range(1, 7)


def _varint(number: int) -> bytes:
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


def field(number: int, value: int | float | str | bytes) -> bytes:  # noqa: PYI041 (they are written differently)
    """A whole number from 0, a double, a text, or bytes, which may be a message."""
    if isinstance(value, int):
        return _varint(number << 3 | _VARINT) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | _FIXED64) + _DOUBLE.pack(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | _DELIMITED) + _varint(len(data)) + data


def _read_varint(data: bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while True:
        byte = data[at]
        number |= (byte & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if byte < 0x80:
            return number, at


def read_fields(data: bytes) -> Iterator[tuple[int, Any]]:
    """The number of each field, with its whole number, double or bytes."""
    at = 0
    while at < len(data):
        tag, at = _read_varint(data, at)
        kind = tag & 7
        value: Any
        if kind == _VARINT:
            value, at = _read_varint(data, at)
        elif kind == _FIXED64:
            value, at = _DOUBLE.unpack_from(data, at)[0], at + 8
        else:
            size, at = (4, at) if kind == _FIXED32 else _read_varint(data, at)
            value, at = data[at : at + size], at + size
        yield tag >> 3, value


def read_entry(data: bytes) -> tuple[str, bytes]:
    """Of a map from texts to messages."""
    fields = dict(read_fields(data))
    return fields.get(1, b"").decode(), fields.get(2, b"")


def write_struct(values: Mapping[str, Any]) -> bytes:
    return b"".join(field(1, field(1, str(key)) + field(2, _write_value(value))) for key, value in values.items())


def _write_value(value: Any) -> bytes:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None:
        return field(_NULL, 0)
    if isinstance(value, (bool, str)):
        return field(_BOOL if isinstance(value, bool) else _STRING, value)
    if isinstance(value, numbers.Real):
        if not math.isfinite(value):
            raise ValueError(f"{value} cannot be sent to the evaluator.")
        return field(_NUMBER, float(value))
    if isinstance(value, Mapping):
        return field(_STRUCT, write_struct(value))
    if isinstance(value, (list, tuple)):
        return field(_LIST, b"".join(field(1, _write_value(item)) for item in value))
    raise TypeError(f"A {type(value).__name__} cannot be sent to the evaluator.")


def read_struct(data: bytes) -> dict[str, Any]:
    return {key: _read_value(value) for key, value in (read_entry(entry) for _, entry in read_fields(data))}


def _read_value(data: bytes) -> Any:
    value: Any
    kind, value = next(read_fields(data), (_NULL, 0))
    if kind == _NUMBER:
        # A Struct has only doubles, and a count should be fit for an index.
        return int(value) if value.is_integer() and abs(value) <= 2**53 else value
    if kind == _STRUCT:
        return read_struct(value)
    if kind == _LIST:
        return [_read_value(item) for _, item in read_fields(value)]
    return value.decode() if kind == _STRING else bool(value) if kind == _BOOL else None
