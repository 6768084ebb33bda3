"""Trains PPO on the benchmark reach, and exports it for an official score.

python examples/training/train_reach.py
benchwright submit examples/training/task.yaml --policy reach.onnx --evaluator URL
"""

from __future__ import annotations

import argparse
from typing import Any

import numpy
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecEnvWrapper, VecNormalize

import ale_gym


def way_left(seen: dict[str, Any]) -> Any:
    """In metres along the axes: up to a height that clears the barrier, across it, and down to the goal."""
    tool, goal = seen["tool"], seen["goal"]
    aim = goal.copy()
    aim[tool[:, 1] < seen["obstacle"][:, 1] + 0.11, 2] = 0.32
    return (abs(aim - tool) + abs(goal - aim)).sum(axis=1)


class RewardProgress(VecEnvWrapper):  # type: ignore[misc]
    """Pays for each centimetre gained, which PPO learns from far sooner than from the benchmark's own reward."""

    def reset(self) -> Any:
        seen = self.venv.reset()
        self.left = way_left(seen)
        return seen

    def step_wait(self) -> Any:
        seen, rewards, dones, infos = self.venv.step_wait()
        before, self.left = self.left, way_left(seen)
        # The benchmark charges the distance, which is under a metre, and 1 for touching the barrier.
        touches = rewards < -1
        return seen, numpy.where(dones, 0, 100 * (before - self.left) - 2 * touches), dones, infos


parser = argparse.ArgumentParser(description="Trains PPO on reach, and writes reach.onnx and reach.onnx.yaml.")
parser.add_argument("--steps", type=int, default=120_000, help="steps to train for")
parser.add_argument("--episodes", type=int, default=100, help="episodes to evaluate on")
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()

# The network is small, and the simulation needs the cores.
torch.set_num_threads(1)
envs = VecNormalize(RewardProgress(ale_gym.make_sb3("reach", num_envs=16)), norm_reward=False)
model = PPO(
    "MultiInputPolicy",
    envs,
    n_steps=64,
    batch_size=256,
    gamma=0.8,
    gae_lambda=0.8,
    # The last batch overshoots the steps, and what remains is then negative.
    learning_rate=lambda remaining: max(0, 1e-4 + 1.5e-3 * remaining),
    policy_kwargs={"log_std_init": -0.5},
    seed=arguments.seed,
    device="cpu",
    verbose=1,
)
model.learn(arguments.steps, log_interval=10)

difference = ale_gym.export_onnx(model.policy, "reach.onnx", "reach", normalize=envs)
print(f"Wrote reach.onnx. Its actions are within {difference:.1e} of the original's.")

envs.training = False
successes: list[bool] = []


def note_ending(step: dict[str, Any], _: object) -> None:
    if step["done"]:
        successes.append(step["info"]["is_success"])


evaluate_policy(model, envs, arguments.episodes, callback=note_ending)
print(f"The original succeeds in {sum(successes)} of {len(successes)} episodes.")
envs.close()
