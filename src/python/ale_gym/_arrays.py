"""Numbers as NumPy arrays where NumPy is installed, and as nested lists where it is not."""

from __future__ import annotations

import base64
import importlib
import importlib.util
import math
import numbers
import struct
from typing import Any, Sequence

numpy: Any = importlib.import_module("numpy") if importlib.util.find_spec("numpy") else None

_CODES = {"float64": "d", "float32": "f", "int32": "i", "int64": "q", "uint8": "B", "bool": "?"}


def unpack(data: str, dtype: str) -> Any:
    """The flat numbers in base64 of little-endian values."""
    raw, code = base64.b64decode(data), _CODES[dtype]
    if numpy:
        return numpy.frombuffer(raw, f"<{code}")
    return struct.unpack(f"<{len(raw) // struct.calcsize(code)}{code}", raw)


def pack(flat: Any, dtype: str) -> str:
    code = _CODES[dtype]
    raw = numpy.asarray(flat, f"<{code}").tobytes() if numpy else struct.pack(f"<{len(flat)}{code}", *flat)
    return base64.b64encode(raw).decode()


def shaped(flat: Any, shape: Sequence[int], dtype: str) -> Any:
    """A new array, or a single number where the shape is empty."""
    if numpy:
        return numpy.array(flat, dtype).reshape(shape)[()]
    if not shape:
        return (float if dtype.startswith("float") else bool if dtype == "bool" else int)(flat[0])
    size = math.prod(shape[1:])
    return [shaped(flat[row * size : (row + 1) * size], shape[1:], dtype) for row in range(shape[0])]


def flattened(value: Any) -> tuple[Any, tuple[int, ...]]:
    """The flat numbers and the shape of a number, nested lists, bytes, an array or a tensor."""
    if numpy and isinstance(value, numpy.ndarray) and value.dtype.kind in "biuf":
        return value.ravel(), value.shape
    if isinstance(value, (bytes, bytearray)):
        return list(value), (len(value),)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, numbers.Real):
        return [value], ()
    if not isinstance(value, (list, tuple)):
        raise TypeError(f"expected numbers, but got {type(value).__name__}")
    if all(type(item) in (float, int) for item in value):
        return list(value), (len(value),)
    rows = [flattened(item) for item in value]
    if len({shape for _, shape in rows}) > 1:
        raise ValueError("the rows have different lengths")
    return [number for flat, _ in rows for number in flat], (len(rows), *rows[0][1])
