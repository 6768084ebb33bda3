"""Times the Python originals. It answers each line of JSON, a method and its arguments, with another."""

from __future__ import annotations

import gzip
import json
import os
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

import numpy

HEADLESS = {"has_offscreen_renderer": False, "use_camera_obs": False}


def metaworld_maker(task: str) -> Any:
    """Gives bare envs, without the wrappers that `gymnasium.make` would put around them."""
    import metaworld

    benchmark = metaworld.MT1(task, seed=0)
    layouts = iter(benchmark.train_tasks)

    def make() -> Any:
        env = benchmark.train_classes[task]()
        env.set_task(next(layouts))
        return env

    return make


def open_original(name: str) -> Any:
    suite, _, task = name.partition("/")
    if suite == "metaworld":
        return metaworld_maker(task)()
    if suite == "robosuite":
        import robosuite

        controller = robosuite.load_controller_config(default_controller="OSC_POSE")
        return robosuite.make(task, robots="Panda", controller_configs=controller, hard_reset=False, **HEADLESS)
    from libero.libero import get_libero_path
    from libero.libero.envs.env_wrapper import ControlEnv

    return ControlEnv(str(Path(get_libero_path("bddl_files"), f"{task}.bddl")), hard_reset=False, **HEADLESS)


def compile_scene(path: str, zips: list[str]) -> Any:
    """A gzipped scene names its files from the top of `zips`."""
    import mujoco

    if not zips:
        return mujoco.MjModel.from_xml_path(path)
    with tempfile.TemporaryDirectory() as folder:
        for archive in zips:
            zipfile.ZipFile(archive).extractall(folder)
        scene = Path(folder, "scene.xml")
        scene.write_bytes(gzip.decompress(Path(path).read_bytes()))
        return mujoco.MjModel.from_xml_path(str(scene))


class Timings:
    def open(self, name: str) -> None:
        self._env = open_original(name)

    def time_steps(self, actions: list[list[float]]) -> float:
        """CPU seconds."""
        rows = numpy.array(actions)
        self._env.reset()
        start = time.process_time()
        for action in rows:
            self._env.step(action)
        return time.process_time() - start

    def time_resets(self, count: int) -> float:
        """CPU seconds."""
        start = time.process_time()
        for _ in range(count):
            self._env.reset()
        return time.process_time() - start

    def open_renderer(self, path: str, zips: list[str], body_poses: dict[str, Any], size: int) -> str:
        """Returns MuJoCo's version."""
        # Without threads of its own, llvmpipe takes the least CPU time.
        os.environ.update(MUJOCO_GL="osmesa", LP_NUM_THREADS="0")
        import mujoco

        self._model = compile_scene(path, zips)
        for name, pose in body_poses.items():
            self._model.body(name).pos, self._model.body(name).quat = pose["pos"], pose["quat"]
        self._data = mujoco.MjData(self._model)
        self._renderer = mujoco.Renderer(self._model, size, size)
        self._shown = mujoco.MjvOption()
        if zips:
            # robosuite hides collision geoms and markers.
            self._shown.geomgroup[0] = self._shown.sitegroup[:] = 0
        return str(mujoco.__version__)

    def time_frames(self, cameras: list[str], states: list[list[float]]) -> float:
        """CPU seconds of drawing alone."""
        import mujoco

        seconds = 0.0
        for qpos in states:
            self._data.qpos[:] = qpos
            mujoco.mj_forward(self._model, self._data)
            start = time.process_time()
            for camera in cameras:
                self._renderer.update_scene(self._data, camera, self._shown)
                self._renderer.render()
            seconds += time.process_time() - start
        return seconds

    def close_renderer(self) -> None:
        self._renderer.close()


def answer_calls(timings: object) -> None:
    # The originals print as they load.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(timings, method)(*arguments)), file=answers, flush=True)


if __name__ == "__main__":
    answer_calls(Timings())
