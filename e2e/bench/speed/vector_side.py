"""Times ale_gym beside the originals and EnvPool, by wall time."""

from __future__ import annotations

import importlib.util
import os
import time
from pathlib import Path
from typing import Any

import numpy
from gymnasium.vector import AsyncVectorEnv
from python_side import answer_calls, metaworld_maker

import ale_gym


def cpu_seconds_of(envs: Any) -> float:
    """Of the simulation processes behind one of our envs, where /proc tells."""
    files = [Path(f"/proc/{process.pid}/stat") for process in envs._batch._processes]
    fields = [file.read_text().rpartition(")")[2].split() for file in files if file.exists()]
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


class Restarting:
    """One env that, like a vector env, takes a step of its own to reset."""

    def __init__(self, env: Any) -> None:
        self.env, self._is_over = env, False
        self.action_space, self.close, self.reset = env.action_space, env.close, env.reset

    def step(self, action: Any) -> None:
        if self._is_over:
            self.env.reset()
        self._is_over = not self._is_over and any(self.env.step(action)[2:4])


class Sides:
    def open(self, name: str, count: int) -> list[str]:
        """Gives the names of the sides."""
        task = name.partition("/")[2]
        make_original = metaworld_maker(task)
        # First, so that it forks no threads of another side.
        self._sides: dict[str, Any] = {"async": AsyncVectorEnv([make_original] * count)}
        self._sides.update(vector=ale_gym.make_vec(name, num_envs=count), single=Restarting(ale_gym.make(name)))
        self._sides["original"] = Restarting(make_original())
        for envs in self._sides.values():
            envs.reset(seed=0)
        if importlib.util.find_spec("envpool"):
            import envpool

            title = task[: -len("-v3")].title().replace("-", "")
            self._sides["envpool"] = envpool.make_gymnasium(f"MetaWorld/{title}-v3", num_envs=count)
            self._sides["envpool"].reset()
        self._count, self._random = count, numpy.random.default_rng(0)
        return list(self._sides)

    def time(self, side: str, untimed: int, steps: int) -> dict[str, float]:
        """Seconds of `steps` that follow the `untimed` without a pause. Episodes run on from call to call."""
        envs = self._sides[side]
        rows = () if isinstance(envs, Restarting) else (self._count,)
        actions = self._random.uniform(-1, 1, (untimed + steps, *rows, 4))
        ours = envs if side == "vector" else envs.env if side == "single" else None

        def read_clocks() -> Any:
            return numpy.array([time.perf_counter(), time.process_time(), cpu_seconds_of(ours) if ours else 0])

        for action in actions[:untimed]:
            envs.step(action)
        start = read_clocks()
        for action in actions[untimed:]:
            envs.step(action)
        return dict(zip(("wall", "python", "simulators"), (read_clocks() - start).tolist()))

    def close(self) -> None:
        for envs in self._sides.values():
            envs.close()


if __name__ == "__main__":
    answer_calls(Sides())
