"""Any Gymnasium env as an adapter."""

from __future__ import annotations

from collections import ChainMap
from statistics import fmean
from typing import Any

import gymnasium
from gymnasium.envs.registration import load_env_creator

from .adapter import EnvAdapter, EvalResult

__all__ = ["GymnasiumAdapter"]

_SUCCESS_KEYS = ("is_success", "success")
_MOST_STEPS = 1_000_000
_STEP_LIMIT = "max_episode_steps"


def _spec_of(env_id: str) -> Any:
    """Only `make` imports the module of `module:Env-v0`, or finds the latest version of an id that has none."""
    if env_id in gymnasium.registry:
        return gymnasium.registry[env_id]
    with gymnasium.make(env_id) as env:
        return env.spec


class GymnasiumAdapter(EnvAdapter):
    """Subclass it with an `env_id`. Each field of `env_config_schema` becomes a keyword of `gymnasium.make`.

    An episode succeeds as its last info's `is_success` or `success` says, or else by reaching `success_return`.
    """

    env_id = ""
    reward_threshold: float | None = None
    """The mean return at which the env counts as solved, by default the registry's. It judges no single episode."""
    success_return: float | None = None
    """The return from which one episode is a success, where the env itself does not say."""
    worst_reward: float | None = None
    """What an abandoned episode counts as. Without it, a session that has one reports no episode_reward."""
    termination_fails = False
    """Whether `terminated` without a success is a failure. In Gymnasium it may as well be the goal, as in Acrobot."""
    metric_name = "episode_reward"
    simulator = f"Gymnasium {gymnasium.__version__}"
    clips_actions = False
    _benchwright_revision = 2
    _written: dict[str, Any]

    def __init_subclass__(cls) -> None:
        # What is derived below suits one env, so a subclass starts again from what its ancestors wrote.
        cls._written = dict(vars(cls))
        declared = ChainMap(*(dict(vars(each).get("_written", vars(each))) for each in cls.__mro__))
        if not cls.env_id:
            return
        spec = _spec_of(cls.env_id)
        if isinstance(spec.entry_point, str):
            # So that a missing simulator stops the start, and the digest covers one that is there.
            load_env_creator(spec.entry_point)
        threshold = declared["reward_threshold"]
        cls.reward_threshold = spec.reward_threshold if threshold is None else threshold
        steps = spec.max_episode_steps or cls.max_steps
        limit = {"type": "int", "range": [1, max(steps, _MOST_STEPS)], "default": steps, "desc": "Steps in an episode"}
        cls.env_config_schema = {_STEP_LIMIT: limit, **declared["env_config_schema"]}
        reward: dict[str, Any] = {"direction": "higher", "desc": "The mean return of an episode"}
        if cls.reward_threshold is not None:
            reward["desc"] += f". The env counts as solved from {cls.reward_threshold:g}"
        if cls.worst_reward is not None:
            reward["worst"] = cls.worst_reward
        menu = {"episode_reward": reward}
        if cls.success_return is not None:
            menu["success_rate"] = {"direction": "higher", "desc": "The share of episodes that succeed"}
        cls.metric_menu = {**menu, **(declared["metric_menu"] or {})}

    def __init__(self, env_config: dict[str, Any]) -> None:
        super().__init__(env_config)
        keywords = {name: value for name, value in env_config.items() if name in self.env_config_schema}
        self.env = gymnasium.make(self.env_id, **keywords)
        self.observation_space = self.env.observation_space
        self.action_space = self.env.action_space
        self.max_steps = env_config[_STEP_LIMIT]
        self._return = 0.0
        self._has_terminated = False

    def reset(self, seed: int, options: dict[str, Any]) -> Any:
        self._return = 0.0
        observation, self.reset_info = self.env.reset(seed=seed, options=options or None)
        return observation

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        self._return += float(reward)
        self._has_terminated = bool(terminated)
        verdicts = [bool(info[key]) for key in _SUCCESS_KEYS if key in info]
        if self.success_return is not None and (terminated or truncated):
            verdicts.append(self._return >= self.success_return)
        return observation, float(reward), terminated, truncated, {**info, "success": verdicts[0]} if verdicts else info

    def episode_success(self, info: dict[str, Any]) -> bool:
        return bool(info.get("success"))

    def episode_failure(self, info: dict[str, Any]) -> bool:
        return self.termination_fails and self._has_terminated and not self.episode_success(info)

    def metrics(self, episodes: list[dict[str, Any]]) -> EvalResult:
        metrics = {"episode_reward": fmean(episode["reward"] for episode in episodes)}
        # An env that defines no success has no rate of it, which is not a rate of 0.
        if self.success_return is not None or any("success" in episode["info"] for episode in episodes):
            metrics["success_rate"] = fmean(episode["success"] for episode in episodes)
        return EvalResult(metrics)

    def close(self) -> None:
        self.env.close()  # type: ignore[no-untyped-call,unused-ignore]
