"""Numbers as NumPy arrays where NumPy is installed, and as nested lists where it is not."""

from __future__ import annotations

import array
import importlib
import importlib.util
import math
import numbers
from typing import Any, NamedTuple, Sequence

numpy: Any = importlib.import_module("numpy") if importlib.util.find_spec("numpy") else None

_CODES = {"float64": "d", "float32": "f", "int32": "i", "int64": "q", "uint8": "B", "bool": "B"}


class Packed(NamedTuple):
    """An array as little-endian bytes."""

    dtype: str
    shape: Sequence[int]
    data: bytes


def pack(flat: Any, shape: Sequence[int], dtype: str) -> Packed:
    values = numpy.asarray(flat, dtype) if numpy else array.array(_CODES[dtype], flat)
    return Packed(dtype, shape, values.tobytes())


def item_size(dtype: str) -> int:
    return array.array(_CODES[dtype]).itemsize


def unpack(data: bytes | memoryview, shape: Sequence[int], dtype: str, wanted: str | None = None) -> Any:
    """A copy, converted where another dtype is `wanted`."""
    if numpy:
        return shaped(numpy.frombuffer(data, dtype), shape, wanted or dtype)
    values = array.array(_CODES[dtype], bytes(data))
    return shaped(array.array(_CODES[wanted], values) if wanted and wanted != dtype else values, shape, dtype)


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
