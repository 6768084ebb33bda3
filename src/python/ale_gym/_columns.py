"""A batch as NumPy arrays with a row for each env."""

from __future__ import annotations

from typing import Any, Collection, Sequence

import numpy

from ._batch import Batch
from ._spaces import plain_doubles, to_actions


class Columns:
    """Its arrays are views of the records, which the next call overwrites."""

    def __init__(self, batch: Batch) -> None:
        def column(start: int, dtype: str, shape: Sequence[int] = ()) -> Any:
            layout: Any = {"names": ["it"], "formats": [(dtype, shape)], "offsets": [start]}
            return numpy.frombuffer(batch.records, {**layout, "itemsize": batch.record_size})["it"]  # type: ignore[call-overload]

        self._batch = batch
        self.rewards = column(0, "float64")
        self.terminated, self.truncated, self.success, self.failure = (column(at, "bool") for at in range(8, 12))
        self._terms = [
            (name, column(start, stored.dtype, stored.shape), numpy.dtype(shown.dtype))
            for name, start, _, stored, shown in batch.terms
        ]
        self._action_shape = (batch.count, *batch.action_space.shape)

    def observations(self) -> dict[str, Any]:
        """The caller's to keep."""
        return {name: column.astype(dtype, "C") for name, column, dtype in self._terms}

    def ended(self) -> list[int]:
        rows: list[int] = (self.terminated | self.truncated).nonzero()[0].tolist()
        return rows

    def pack(self, actions: Any, ignored: Collection[int] = ()) -> bytes:
        """Raises ValueError for a bad action, before any env has moved."""
        count, space = self._batch.count, self._batch.action_space
        is_whole = type(actions) is numpy.ndarray and actions.shape == self._action_shape
        if is_whole and (data := plain_doubles(actions, space)):
            return data
        require_one_each(actions, count, "actions")
        nothing = bytes(8 * len(space.low))
        return b"".join(nothing if row in ignored else to_actions(actions[row], space).data for row in range(count))


def require_one_each(values: Any, count: int, what: str) -> None:
    if len(values) != count:
        raise ValueError(f"Expected {count} {what}, one for each env, but got {len(values)}.")
