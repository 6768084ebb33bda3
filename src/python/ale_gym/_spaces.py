"""Spaces as Benchwright sends them, and the actions that fit one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Mapping

from ._arrays import Packed, flattened, numpy, pack


@dataclass(frozen=True)
class Space:
    """The shape, type and bounds of an action or of one term of an observation."""

    shape: tuple[int, ...]
    dtype: str
    low: tuple[float, ...]
    """One for each element, row after row."""
    high: tuple[float, ...]
    discrete: bool = False
    labels: tuple[str, ...] = ()
    """What each element means. Of a segmentation, the name of the body that each value stands for."""


def read_space(message: Mapping[str, Any]) -> Space:
    """From an evaluator, which leaves out bounds that say nothing, or a process, which gives one that holds for all."""
    shape, dtype = tuple(message.get("shape", ())), message.get("dtype", "float64").replace("D_TYPE_", "").lower()
    low, high = (
        tuple(map(float, message.get(side) or [absent]))
        for side, absent in zip(("low", "high"), (0.0, 255.0) if dtype == "uint8" else (-math.inf, math.inf))
    )
    low, high = (bounds * math.prod(shape) if len(bounds) == 1 else bounds for bounds in (low, high))
    return Space(shape, dtype, low, high, message.get("discrete", False), tuple(message.get("labels", ())))


def plain_doubles(actions: Any, space: Space) -> bytes | None:
    """The bytes of a NumPy array that needs no closer look, as those of a training loop do."""
    if space.discrete or actions.dtype.kind != "f":
        return None
    data: bytes = actions.astype(float, copy=False).tobytes()
    return data if math.isfinite(sum(memoryview(data).cast("d"))) else None


def to_actions(value: Any, space: Space, *, chunk: int = 0) -> Packed:
    """One action as a row, or the first `chunk` of several. Raises ValueError for what the evaluator would refuse."""
    if numpy and type(value) is numpy.ndarray and value.shape == space.shape and (data := plain_doubles(value, space)):
        return Packed("float64", (1, len(space.low)), data)
    try:
        flat, shape = flattened(value)
    except TypeError as error:
        raise ValueError(f"The action is not valid: {error}.") from None
    width = math.prod(space.shape)
    forms = {space.shape, (width,), *([()] if width == 1 else [])}
    is_chunk = chunk and len(shape) > 1 and shape[0] > 0 and shape[1:] in forms
    if shape not in forms and not is_chunk:
        raise ValueError(f"The action has shape {list(shape)}, but the benchmark takes {list(space.shape)}.")
    values = list(map(float, flat.tolist() if hasattr(flat, "tolist") else flat))
    for index, number in enumerate(values):
        if not math.isfinite(number):
            raise ValueError(f"The action has {number} at index {index}, not a finite number.")
        low, high = space.low[index % width], space.high[index % width]
        if space.discrete and not (number.is_integer() and low <= number <= high):
            raise ValueError(
                f"The action has {number:g} at index {index}, not a whole number from {low:g} to {high:g}."
            )
    rows = 1 if shape in forms else min(chunk, shape[0])
    return pack(values[: rows * width], (rows, width), "float64")
