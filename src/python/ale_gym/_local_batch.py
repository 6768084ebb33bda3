"""Envs in simulation processes of our own, with no evaluator between."""

from __future__ import annotations

import math
import os
from typing import Any, Mapping, NamedTuple, Sequence, Tuple

from ._arrays import item_size, unpack
from ._batch import Batch, Description, Reset
from ._command import find_command
from ._connection import EvaluatorError, to_json
from ._process import Process
from ._version import VERSION

# An engine's heap ends at 2 GiB.
_ENVS_PER_PROCESS = 32
_OVERVIEW = -1
_PICTURES = {"rgb_array": ("rgb", "uint8", (3,)), "depth_array": ("depth", "float32", ())}
RENDER_MODES = list(_PICTURES)


class View(NamedTuple):
    """What `render` shows."""

    mode: str
    camera: str | None
    width: int
    height: int


# To whom, its text and data, and where the answer's data goes.
_Call = Tuple[Process, bytes, bytes, Sequence[memoryview]]


def _cores() -> list[int]:
    return sorted(os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1))


def _plain(reset: Reset) -> dict[str, Any]:
    upcoming = None if reset.upcoming is None else str(reset.upcoming)
    return {"seed": str(reset.seed), "options": dict(reset.options), "upcoming": upcoming}


class LocalBatch(Batch):
    """Each process holds a run of rows. All are called before any is waited for."""

    def __init__(
        self, opening: dict[str, Any], count: int, float32: bool, view: View | None, processes: int | None
    ) -> None:
        processes = min(count, processes or max(len(_cores()), math.ceil(count / _ENVS_PER_PROCESS)))
        self._shares = [range(count * at // processes, count * (at + 1) // processes) for at in range(processes)]
        self._opening = {**opening, "visuals": view is not None, "version": VERSION}
        self._command, self._folder, self._owner = find_command(), os.getcwd(), os.getpid()
        self._view = view
        self._processes: list[Process] = []
        self._is_closed = False
        self._spec: dict[str, Any] = {}
        self._start()
        super().__init__(Description.read(self._spec), self._spec["env_config"], count, float32)
        self.control_period = self._spec["controlPeriod"]
        size = self.record_size
        self._places = [[self.records[rows.start * size : rows.stop * size]] for rows in self._shares]

    def render(self) -> list[Any]:
        if self._view is None:
            return super().render()
        self.require_started()
        mode, camera, width, height = self._view
        kind, dtype, channels = _PICTURES[mode]
        request = {"camera": _OVERVIEW if camera is None else camera, "width": width, "height": height, "kind": kind}
        shape, text = (height, width, *channels), to_json({"render": request})
        pictures = [memoryview(bytearray(math.prod(shape) * item_size(dtype))) for _ in range(self.count)]
        shares = zip(self._running(), self._shares)
        self._call([(process, text, b"", pictures[rows.start : rows.stop]) for process, rows in shares])
        return [unpack(picture, shape, dtype) for picture in pictures]

    def close(self) -> None:
        self._is_closed = True
        self._stop()

    def _play(self, actions: bytes, resets: Mapping[int, Reset]) -> None:
        size = len(actions) // self.count
        calls: list[_Call] = []
        for process, rows, places in zip(self._running(), self._shares, self._places):
            text = b""
            if resets and (own := {row - rows.start: _plain(resets[row]) for row in rows if row in resets}):
                text = to_json({"resets": own})
            if text or actions:
                moved = places if actions else [self.record(row) for row in rows if row in resets]
                calls.append((process, text, actions[rows.start * size : rows.stop * size], moved))
        for (process, *_), answer in self._call(calls):
            first = self._shares[self._processes.index(process)].start
            self.infos.update((first + int(row), info) for row, info in answer["infos"].items())

    def _call(self, calls: Sequence[_Call]) -> list[tuple[_Call, dict[str, Any]]]:
        """Gives the answers that have a text, each with its call."""
        answers = []
        try:
            for process, text, data, _ in calls:
                process.send(text, data)
            for call in calls:
                if answer := call[0].receive(call[3]):
                    answers.append((call, answer))
        except BaseException:
            # After Ctrl-C too, or a late answer would pass for that of the next call. The next reset starts others.
            self._stop()
            if self._spec:
                self._end_episodes()
            raise
        for _, answer in answers:
            if "error" in answer:
                raise EvaluatorError(answer["error"]["code"], answer["error"]["message"])
        return answers

    def _running(self) -> list[Process]:
        if self._is_closed:
            raise EvaluatorError("closed", "The env is closed.")
        if os.getpid() != self._owner:
            raise EvaluatorError("usage", "This env belongs to the process that made it. Make another after the fork.")
        if not self._processes:
            self._start()
        return self._processes

    def _start(self) -> None:
        try:
            openings = [to_json({**self._opening, "count": len(rows)}) for rows in self._shares]
            self._processes.extend(Process(self._command, self._folder) for _ in openings)
            answers = self._call([(process, text, b"", ()) for process, text in zip(self._processes, openings)])
            specs = [spec for _, spec in answers]
            self._spec = self._spec or specs[0]
            if any(spec != self._spec for spec in specs):
                name = self._opening["benchmark"]
                raise EvaluatorError("benchmark-changed", f"{name} has changed since the env was made. Make another.")
        except BaseException:
            self._stop()
            raise
        # Not with cores to spare: two such programs would crowd the same few.
        if len(self._processes) == len(cores := _cores()) > 1:
            for process, core in zip(self._processes, cores):
                process.hold_to(core)

    def _stop(self) -> None:
        processes, self._processes = self._processes, []
        for process in processes:
            process.stop()
