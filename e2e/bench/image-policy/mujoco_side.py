"""Trains and plays find-green on native MuJoCo and its own renderer. No frame of ours comes here."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any, Dict, List

import numpy
from network import Array, fit, to_onnx

# MuJoCo reads these as it loads. Without threads of its own, llvmpipe takes the least CPU time.
os.environ.update(MUJOCO_GL="osmesa", LP_NUM_THREADS="0")

import mujoco
import onnxruntime

# `qpos`, and the arrays of the model that a start draws.
Start = Dict[str, List[float]]

# The speed that the policy asks for, in m/s for each metre of the way.
GAIN = 7.0


class Table:
    def open(self, scene: str, task: dict[str, Any]) -> str:
        """Returns MuJoCo's version."""
        self._task = task
        self._model = mujoco.MjModel.from_xml_path(scene)
        self._data = mujoco.MjData(self._model)
        self._renderer = mujoco.Renderer(self._model, task["size"], task["size"])
        return str(mujoco.__version__)

    def train(self, starts: list[Start], path: str) -> None:
        """On one frame of each start. In every other one the pointer is moved near its target, as late in an episode."""
        rng = numpy.random.default_rng(0)
        frames, ways = [], []
        for place, start in enumerate(starts):
            self._reset(start)
            if place % 2:
                self._data.qpos += self._way() + rng.normal(0, 0.025, 2)
                mujoco.mj_forward(self._model, self._data)
            frames.append(self._frame())
            ways.append(self._way())
        weights = fit(numpy.array(frames), numpy.array(ways), rng)
        Path(path).write_bytes(to_onnx(weights, self._task["size"], GAIN))

    def play(self, starts: list[Start], path: str) -> list[dict[str, Any]]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        policy = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        return [self._episode(start, policy) for start in starts]

    def close(self) -> None:
        self._renderer.close()

    def _episode(self, start: Start, policy: Any) -> dict[str, Any]:
        self._reset(start)
        first_frame = self._frame().ravel().tolist()
        steps = held = 0
        while steps < self._task["maxSteps"] and held < self._task["hold"]:
            self._data.ctrl[:] = policy.run(None, {"image": self._frame().transpose(2, 0, 1)[None]})[0][0]
            mujoco.mj_step(self._model, self._data, round(self._task["controlPeriod"] / self._model.opt.timestep))
            mujoco.mj_forward(self._model, self._data)
            held = held + 1 if numpy.linalg.norm(self._way()) < self._task["reach"] else 0
            steps += 1
        return {"success": held == self._task["hold"], "steps": steps, "firstFrame": first_frame}

    def _reset(self, start: Start) -> None:
        mujoco.mj_resetData(self._model, self._data)
        for name, values in start.items():
            getattr(self._data if name == "qpos" else self._model, name).flat = values
        mujoco.mj_forward(self._model, self._data)

    def _frame(self) -> Array:
        self._renderer.update_scene(self._data, self._task["camera"])
        return numpy.asarray(self._renderer.render())

    def _way(self) -> Array:
        return numpy.asarray(self._data.body("green").xpos - self._data.body("pointer").xpos)[:2]


if __name__ == "__main__":
    table = Table()
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(table, method)(*arguments)), flush=True)
