"""Bullet behind an evaluator: benchwright serve --adapter rolling_ball.py:RollingBall"""

from __future__ import annotations

import math
import random
from statistics import fmean
from typing import Any

import numpy
import pybullet

from ale_gym.adapter import EnvAdapter, EvalResult

RADIUS = 0.1  # Metres.
FORCE = 3  # Newtons for an action of 1.
SUBSTEPS = 12  # Of 1/240 s.
PIXELS = 32


class RollingBall(EnvAdapter):
    simulator = "PyBullet"
    env_config_schema = {
        "mass": {"type": "float", "range": [0.2, 5], "default": 1, "desc": "The ball's mass, in kilograms"},
    }
    metric_menu = {
        "success_rate": {"direction": "higher", "desc": "The share of episodes that stop the ball on the mark"},
    }
    seed_bits = 128

    observation_space = {
        "position": {"shape": [2]},
        "velocity": {"shape": [2]},
        "camera": {"shape": [PIXELS, PIXELS, 3], "dtype": "uint8", "low": 0, "high": 255},
    }
    action_space = {"shape": [2], "low": -1, "high": 1}
    max_steps = 120
    instruction = "Stop the red ball at the origin."

    def __init__(self, env_config: dict[str, Any]) -> None:
        super().__init__(env_config)
        # Each env has a process of its own, so Bullet's global connection is safe to use.
        pybullet.connect(pybullet.DIRECT)

    def reset(self, seed: int, options: dict[str, Any]) -> dict[str, Any]:
        # A whole new world, since cached contacts would carry over from the last episode.
        pybullet.resetSimulation()
        pybullet.setGravity(0, 0, -9.81)
        pybullet.createMultiBody(0, pybullet.createCollisionShape(pybullet.GEOM_PLANE))
        angle = random.Random(seed).uniform(0, math.tau)
        self.ball = pybullet.createMultiBody(
            self.env_config["mass"],
            pybullet.createCollisionShape(pybullet.GEOM_SPHERE, radius=RADIUS),
            pybullet.createVisualShape(pybullet.GEOM_SPHERE, radius=RADIUS, rgbaColor=[1, 0, 0, 1]),
            [0.6 * math.cos(angle), 0.6 * math.sin(angle), RADIUS],
        )
        return self.observe()

    def step(self, action: Any) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        for _ in range(SUBSTEPS):
            centre, _ = pybullet.getBasePositionAndOrientation(self.ball)
            pybullet.applyExternalForce(self.ball, -1, [*(FORCE * action), 0], centre, pybullet.WORLD_FRAME)
            pybullet.stepSimulation()
        observation = self.observe()
        distance = math.hypot(*observation["position"])
        success = distance < 0.05 and math.hypot(*observation["velocity"]) < 0.1
        return observation, -distance, success, False, {"success": success}

    def observe(self) -> dict[str, Any]:
        view = pybullet.computeViewMatrix([0, 0, 2], [0, 0, 0], [0, 1, 0])
        rgba = pybullet.getCameraImage(PIXELS, PIXELS, view, pybullet.computeProjectionMatrixFOV(50, 1, 0.1, 5))[2]
        return {
            "position": pybullet.getBasePositionAndOrientation(self.ball)[0][:2],
            "velocity": pybullet.getBaseVelocity(self.ball)[0][:2],
            "camera": numpy.asarray(rgba, numpy.uint8).reshape(PIXELS, PIXELS, 4)[..., :3],
        }

    def episode_success(self, info: dict[str, Any]) -> bool:
        return bool(info["success"])

    def metrics(self, episodes: list[dict[str, Any]]) -> EvalResult:
        return EvalResult(metrics={"success_rate": fmean(episode["success"] for episode in episodes)})

    def close(self) -> None:
        pybullet.disconnect()
