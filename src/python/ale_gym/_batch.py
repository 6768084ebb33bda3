"""The envs behind one Python env, wherever they are simulated."""

from __future__ import annotations

import abc
import math
import operator
import random
import struct
from dataclasses import dataclass, replace
from typing import Any, Mapping, NamedTuple, Sequence

from ._arrays import item_size, unpack
from ._connection import EvaluatorError
from ._spaces import Space, read_space

HEAD = struct.Struct("<d????")
"""A record's reward, terminated, truncated, success and failure. Its terms follow, as src/cli/gym/records.ts writes."""


@dataclass(frozen=True)
class Description:
    observation_spaces: dict[str, Space]
    action_space: Space
    max_steps: int
    instruction: str

    @classmethod
    def read(cls, spec: Mapping[str, Any]) -> Description:
        terms = {space["name"]: read_space(space) for space in spec.get("observation", ())}
        return cls(terms, read_space(spec["action"]), spec["maxSteps"], spec.get("instruction", ""))


class Term(NamedTuple):
    """Where one term of the observation lies in a record."""

    name: str
    start: int
    end: int
    stored: Space
    shown: Space


class Reset(NamedTuple):
    seed: int
    options: Mapping[str, Any]
    upcoming: int | None
    """The seed of the episode after this one, where that is likely to be played."""


class SeedStream:
    """The seeds of one env's episodes. Counting up from the last would repeat the episodes of an env seeded one higher."""

    def __init__(self) -> None:
        self._generator = random.Random()
        self._upcoming = self._generator.getrandbits(32)

    def next(self, given: int | None, options: Mapping[str, Any]) -> Reset:
        seed = self._upcoming if given is None else operator.index(given)
        if not 0 <= seed < 2**64:
            raise ValueError(f"A seed is a whole number from 0 to 2**64 - 1, not {seed}.")
        if given is not None:
            self._generator.seed(seed)
        self._upcoming = self._generator.getrandbits(32)
        # A caller who chose this start will probably choose the next.
        return Reset(seed, options, self._upcoming if given is None and not options else None)


class Batch(abc.ABC):
    """Holds a record of what each env last gave."""

    control_period: float | None = None
    """Seconds, where it is known."""

    def __init__(self, description: Description, env_config: dict[str, Any], count: int, float32: bool) -> None:
        def shown(space: Space) -> Space:
            return replace(space, dtype="float32") if float32 and space.dtype == "float64" else space

        self.description, self.env_config, self.count = description, env_config, count
        self.terms: list[Term] = []
        self.record_size = HEAD.size
        for name, space in description.observation_spaces.items():
            start = self.record_size
            self.record_size += math.prod(space.shape) * item_size(space.dtype)
            self.terms.append(Term(name, start, self.record_size, space, shown(space)))
        self.observation_spaces = {term.name: term.shown for term in self.terms}
        self.action_space = shown(description.action_space)
        self.labels = {name: space.labels for name, space in self.observation_spaces.items() if space.labels}
        self.records = memoryview(bytearray(count * self.record_size))
        self.infos: dict[int, dict[str, Any]] = {}
        """Of the last call, by row: those that are more than the two flags of a record."""
        self.instructions = [description.instruction] * count
        self._seeds = [SeedStream() for _ in range(count)]
        self._unstarted = set(range(count))

    def reset(self, seeds: Mapping[int, int | None], options: Mapping[str, Any] | None = None) -> None:
        """Starts an episode in each of these rows."""
        self._advance(b"", {row: self._seeds[row].next(seed, options or {}) for row, seed in seeds.items()})

    def step(self, actions: bytes, restarting: Sequence[int] = ()) -> None:
        """`actions` has a row of doubles for each env. Those that are `restarting` ignore theirs."""
        self.require_started()
        self._advance(actions, {row: self._seeds[row].next(None, {}) for row in restarting} if restarting else {})

    def require_started(self) -> None:
        if self._unstarted:
            problem = "No episode is" if self.count == 1 else "Not every env has an episode"
            raise EvaluatorError("no-episode", f"{problem} under way. Call reset.")

    def outcome(self, row: int) -> tuple[float, bool, bool, dict[str, Any]]:
        """The reward, terminated, truncated and info of a row that moved in the last call."""
        reward, terminated, truncated, success, failure = HEAD.unpack_from(self.records, row * self.record_size)
        return reward, terminated, truncated, self.infos.get(row, {"success": success, "failure": failure})

    def observation(self, row: int) -> dict[str, Any]:
        record = self.record(row)
        return {
            name: unpack(record[start:end], stored.shape, stored.dtype, shown.dtype)
            for name, start, end, stored, shown in self.terms
        }

    def record(self, row: int) -> memoryview:
        return self.records[row * self.record_size : (row + 1) * self.record_size]

    def render(self) -> list[Any]:
        """A picture of each env. It has none without a `render_mode`."""
        return [None] * self.count

    @abc.abstractmethod
    def close(self) -> None: ...

    @abc.abstractmethod
    def _play(self, actions: bytes, resets: Mapping[int, Reset]) -> None:
        """Resets those rows, steps the others if there are actions, and writes the records and infos of both."""

    def _advance(self, actions: bytes, resets: Mapping[int, Reset]) -> None:
        self.infos = {}
        try:
            self._play(actions, resets)
        except BaseException:
            # Some envs may have moved and others not.
            self._end_episodes()
            raise
        self._unstarted.difference_update(resets)
        for row, info in self.infos.items():
            if isinstance(info.get("instruction"), str):
                self.instructions[row] = info["instruction"]

    def _end_episodes(self) -> None:
        self._unstarted = set(range(self.count))
