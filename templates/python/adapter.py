"""A cart in a corridor. Replace it with your simulator, and keep metrics/README.md in step."""

from __future__ import annotations

import json
import random
from pathlib import Path
from statistics import fmean
from typing import Any

from ale_gym.adapter import EnvAdapter, EvalResult

STRIDE = 0.1  # Metres in one step at full speed.
TOLERANCE = 0.05  # Metres.


class Corridor(EnvAdapter):
    env_config_schema = {
        "length": {"type": "float", "range": [2, 8], "default": 4, "desc": "The corridor's length, in metres"},
    }
    metric_name = "success_rate"
    metric_direction = "higher"
    metric_menu = {
        "success_rate": {"direction": "higher", "desc": "The share of episodes that reach the goal"},
        "episode_length": {"direction": "lower", "desc": "The mean steps to the goal", "worst": 100},
        # With this worst, abandoning an episode costs as much as hitting the wall.
        "collision_rate": {"direction": "lower", "desc": "The share of episodes that hit a wall", "worst": 1},
    }
    safety_metrics = {"collision_rate": {"limit": 0.2, "desc": "The share of episodes that hit a wall"}}
    # Python's own generator takes wide seeds. NumPy's legacy seeding needs the default, 32, which can be searched.
    seed_bits = 128

    observation_space = {"x": {"shape": [1]}, "goal": {"shape": [1]}}
    action_space = {"shape": [1], "low": -1, "high": 1}
    max_steps = 100
    instruction = "Drive to the goal without hitting a wall."

    def reset(self, seed: int, options: dict[str, Any]) -> dict[str, list[float]]:
        generator, length = random.Random(seed), self.env_config["length"]
        self.x = generator.uniform(0.1, 0.3) * length
        self.goal = generator.uniform(0.6, 0.9) * length
        return self.observe()

    def step(self, action: Any) -> tuple[dict[str, list[float]], float, bool, bool, dict[str, Any]]:
        self.x += STRIDE * float(action[0])
        distance = abs(self.goal - self.x)
        info = {"success": distance < TOLERANCE, "collided": not 0 < self.x < self.env_config["length"]}
        return self.observe(), -distance, info["success"] or info["collided"], False, info

    def observe(self) -> dict[str, list[float]]:
        return {"x": [self.x], "goal": [self.goal]}

    def episode_success(self, info: dict[str, Any]) -> bool:
        return bool(info["success"])

    def metrics(self, episodes: list[dict[str, Any]]) -> EvalResult:
        return EvalResult(
            metrics={
                "success_rate": fmean(each["success"] for each in episodes),
                "episode_length": fmean(each["steps"] if each["success"] else self.max_steps for each in episodes),
                # An episode that was abandoned before its first step has an empty info.
                "collision_rate": fmean(each["info"].get("collided", False) for each in episodes),
            }
        )

    def run_batch_eval(self, submission_dir: str) -> EvalResult:
        # Read a submission as data. Code that you ran from it could read the hidden seeds.
        gain = float(json.loads(Path(submission_dir, "controller.json").read_text("utf-8-sig"))["gain"])
        return self.metrics([self.play(seed, gain) for seed in self.env_config["_eval_seeds"]])

    def play(self, seed: int, gain: float) -> dict[str, Any]:
        self.reset(seed, {})
        steps, ended = 0, False
        while not ended and steps < self.max_steps:
            _, _, ended, _, info = self.step([max(-1, min(1, gain * (self.goal - self.x)))])
            steps += 1
        return {"success": self.episode_success(info), "steps": steps, "info": info}
