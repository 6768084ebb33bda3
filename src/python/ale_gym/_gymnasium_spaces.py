"""Our spaces as Gymnasium's."""

from __future__ import annotations

import math
from typing import Any, Mapping

import numpy
from gymnasium import spaces

from ._spaces import Space


def to_space(space: Space) -> spaces.Space[Any]:
    low, high = (numpy.reshape(bounds, space.shape) for bounds in (space.low, space.high))
    if space.discrete and all(map(math.isfinite, space.low + space.high)):
        if not space.shape:
            return spaces.Discrete(int(high - low + 1), start=int(low))
        return spaces.MultiDiscrete(high - low + 1, dtype=space.dtype, start=low)
    dtype = numpy.dtype(space.dtype)
    if dtype.kind == "f":
        return spaces.Box(low.astype(dtype), high.astype(dtype), space.shape, dtype.type)
    # The ends of int64 have no exact double, so they are chosen as Python's whole numbers.
    least, most = (0, 1) if dtype.kind == "b" else (numpy.iinfo(dtype).min, numpy.iinfo(dtype).max)
    low, high = (
        numpy.array([int(min(max(bound, least), most)) for bound in bounds], dtype).reshape(space.shape)
        for bounds in (space.low, space.high)
    )
    return spaces.Box(low, high, space.shape, dtype.type)


def to_dict_space(terms: Mapping[str, Space]) -> spaces.Dict:
    # Given a dict, Gymnasium would sort the terms, and a flattened observation would differ from the benchmark's.
    return spaces.Dict([(name, to_space(space)) for name, space in terms.items()])
