"""ManiSkill's tasks as an adapter, on its CPU backend."""

from __future__ import annotations

from statistics import fmean
from typing import Any, Mapping, Sequence

import gymnasium
import mani_skill
from mani_skill.utils.registration import REGISTERED_ENVS
from mani_skill.utils.wrappers.gymnasium import CPUGymWrapper

from .adapter import EnvAdapter, EvalResult

__all__ = ["ManiSkillAdapter"]

_MOST_STEPS = 100_000
_JOINT_MODES = ["pd_joint_delta_pos", "pd_joint_pos", "pd_joint_target_delta_pos"]
_ARM_MODES = [
    *_JOINT_MODES,
    *("pd_joint_vel", "pd_joint_pos_vel", "pd_joint_delta_pos_vel"),
    *("pd_ee_delta_pos", "pd_ee_delta_pose", "pd_ee_target_delta_pos", "pd_ee_target_delta_pose"),
]
_NO_DEVICE = ("failed to find a rendering device", "Failed to find a supported physical device")
_NO_DEVICE_ADVICE = (
    "ManiSkill needs a Vulkan device, even without images. Without a graphics card, install a recent lavapipe, "
    "such as conda-forge's mesa-lavapipe, and set VK_ICD_FILENAMES to its lvp_icd file"
)


def _choice(values: Any, default: str, desc: str, **when: list[str]) -> dict[str, Any]:
    return {"values": values, "default": default, "desc": desc, **({"when": when} if when else {})}


class ManiSkillAdapter(EnvAdapter):
    """Subclass it with `tasks`. A task's robots are those that it supports and `control_modes` has.

    Every episode runs to its step limit. `success_rate` is ManiSkill's `success_once`.
    """

    tasks: Sequence[str] = ()
    """Ids of ManiSkill's. The first is the default."""
    control_modes: Mapping[str, Sequence[str]] = {
        **dict.fromkeys(("panda", "panda_wristcam"), (*_ARM_MODES, "pd_ee_pose")),
        "fetch": _ARM_MODES,
        "so100": _JOINT_MODES,
    }
    """By robot. These come with ManiSkill, where many others need its downloads."""
    metric_menu = {
        "success_rate": {"direction": "higher", "desc": "The share of episodes that succeed at any step"},
        "success_at_end_rate": {
            "direction": "higher",
            "desc": "The share that succeed at the last step",
            "worst": 0,
            "best": 1,
        },
        "episode_reward": {"direction": "higher", "desc": "The mean return of an episode"},
    }
    simulator = f"ManiSkill {mani_skill.__version__}"
    # Its controllers shorten a rotation as a whole, and clipping each number would turn it.
    clips_actions = False

    def __init_subclass__(cls) -> None:
        if not cls.tasks:
            return
        robots = {task: cls._robots_of(task) for task in cls.tasks}
        modes = {robot: list(cls.control_modes[robot]) for offered in robots.values() for robot in offered}
        task, robot = cls.tasks[0], robots[cls.tasks[0]][0]
        limit = "Steps in an episode. 0 stands for the task's own limit"
        cls.env_config_schema = {
            "task": _choice(list(robots), task, "The task"),
            "robot": _choice(robots, robot, "The robot", task=list(robots)),
            "control_mode": _choice(modes, modes[robot][0], "What an action sets", robot=list(modes)),
            "obs_mode": _choice(["state", "state_dict", "rgb"], "state", "One vector, named terms, or cameras"),
            "max_episode_steps": {"type": "int", "range": [0, _MOST_STEPS], "default": 0, "desc": limit},
        }

    @classmethod
    def _robots_of(cls, task: str) -> list[str]:
        if task not in REGISTERED_ENVS:
            raise ValueError(f"tasks must be a list of ManiSkill's ids, and it has no {task!r}")
        supported = REGISTERED_ENVS[task].cls.SUPPORTED_ROBOTS or ()
        if robots := [robot for robot in supported if robot in cls.control_modes]:
            return robots
        raise ValueError(f"{task} supports the robots {list(supported)}, and control_modes has none of them")

    def __init__(self, env_config: dict[str, Any]) -> None:
        super().__init__(env_config)
        task = REGISTERED_ENVS[env_config["task"]]
        self.max_steps = env_config["max_episode_steps"] or task.max_episode_steps
        try:
            env = gymnasium.make(
                task.uid,
                robot_uids=env_config["robot"],
                control_mode=env_config["control_mode"],
                obs_mode=env_config["obs_mode"],
                max_episode_steps=self.max_steps,
                sim_backend="physx_cpu",
                # A renderer makes each reset far slower. "gpu" falls back on the CPU.
                render_backend="gpu" if env_config["obs_mode"] == "rgb" else "none",
                # Some tasks draw their objects only as the scene is built, and an old scene remembers its contacts.
                reconfiguration_freq=1,
            )
        except RuntimeError as error:
            if str(error).startswith(_NO_DEVICE):
                raise RuntimeError(f"{error}. {_NO_DEVICE_ADVICE}") from error
            raise
        self.env = CPUGymWrapper(env, ignore_terminations=True)
        self.observation_space = self.env.observation_space
        self.action_space = self.env.action_space

    def reset(self, seed: int, options: dict[str, Any]) -> Any:
        self._has_succeeded = False
        observation, self.reset_info = self.env.reset(seed=seed, options=options)
        return observation

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, _, truncated, info = self.env.step(action)
        if "success" not in info:
            raise ValueError(f"{self.env_config['task']} defines no success")
        self._has_succeeded |= bool(info["success"])
        return observation, reward, False, truncated, {**info, "success_once": self._has_succeeded}

    def episode_success(self, info: dict[str, Any]) -> bool:
        return bool(info.get("success_once"))

    def metrics(self, episodes: list[dict[str, Any]]) -> EvalResult:
        return EvalResult(
            {
                "success_rate": fmean(episode["success"] for episode in episodes),
                "success_at_end_rate": fmean(bool(episode["info"].get("success")) for episode in episodes),
                "episode_reward": fmean(episode["reward"] for episode in episodes),
            }
        )

    def close(self) -> None:
        self.env.close()
