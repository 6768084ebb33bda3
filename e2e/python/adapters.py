"""Adapters that misbehave on request."""

import os
import subprocess
import sys
import time
from pathlib import Path

from ale_gym.adapter import EnvAdapter, EvalResult

TROUBLES = ["none", "raises", "hangs", "dies", "exits", "transposes", "dims", "forgets"]


class Unruly(EnvAdapter):
    env_config_schema = {
        "trouble": {"values": TROUBLES, "default": "none", "desc": "What goes wrong in a step"},
        "scale": {"type": "float", "range": [0, 9], "default": 2, "desc": "Unused"},
    }
    observation_space = {"image": {"shape": [2, 3], "dtype": "uint8", "low": 0, "high": 255}}
    action_space = {"shape": [1], "low": -1, "high": 1}
    max_steps = 2

    def reset(self, seed, options):
        print("chatter with the seed", seed, end="")
        os.write(1, b'{"id": 2, "value": null}\n')
        assert sys.stdin.read() == ""
        assert 0 <= seed < 2**32 and type(self.env_config["scale"]) is float
        return {"image": [[0, 1, 2], [253, 254, 255]]}

    def step(self, action):
        trouble = self.env_config["trouble"]
        if trouble == "raises":
            raise RuntimeError("the motor fell off")
        if trouble == "hangs":
            helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
            Path("helper.pid").write_text(str(helper.pid))
            time.sleep(300)
        if trouble == "dies":
            os._exit(3)
        if trouble == "exits":
            sys.exit()
        image = {"transposes": [[0, 0]] * 3, "dims": [[0.5] * 3] * 2}.get(trouble, bytes(range(6)))
        return {"image": image}, action[0], False, False, {"clearance": float("inf"), "handle": object()}

    def episode_success(self, info):
        return None if self.env_config["trouble"] == "forgets" else True

    def metrics(self, episodes):
        clear = [episode["info"]["clearance"] == float("inf") and episode["success"] for episode in episodes]
        return EvalResult(metrics={"success_rate": sum(clear) / len(episodes)})


class Planner(EnvAdapter):
    env_config_schema = {"report": {"values": ["all", "some"], "default": "all", "desc": "Which metrics"}}
    metric_name = "planning_time"
    metric_direction = "lower"
    safety_metrics = {"collision_rate": {"limit": 0.5, "desc": "Plans that collide"}}
    seed_bits = 128

    def run_batch_eval(self, submission_dir):
        seeds = self.env_config["_eval_seeds"]
        assert len(seeds) == 3 and all(type(seed) is int and seed > 2**64 for seed in seeds)
        metrics = {"planning_time": float(Path(submission_dir, "plans", "time.txt").read_text())}
        return EvalResult({**metrics, "collision_rate": 0.1} if self.env_config["report"] == "all" else metrics)


class Half(EnvAdapter):
    def reset(self, seed, options):
        return {}
