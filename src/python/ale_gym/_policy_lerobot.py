"""Runs the checkpoint of `--policy lerobot:PATH`, between the processors that were saved with it."""

from __future__ import annotations

import json
from contextlib import nullcontext
from typing import Any

import torch
from lerobot.configs.policies import PreTrainedConfig
from lerobot.policies.factory import get_policy_class, make_pre_post_processors
from lerobot.processor import RenameObservationsProcessorStep
from lerobot.utils.import_utils import register_third_party_plugins

_REMEDY = (
    "Run it under the env_config that it was trained on, or say with --policy-config what it reads "
    "(lerobot-libero, for LeRobot's LIBERO checkpoints)"
)


def _wanted(config: Any, renames: dict[str, str]) -> dict[str, list[int] | None]:
    """The keys that it was trained on, with their shapes where those are known."""
    features = {key: list(each.shape) for key, each in config.input_features.items() if "empty_camera" not in key}
    if not renames:
        return {**features}
    # A model that was tuned under other names keeps its base's shapes, and cameras that it never saw.
    kept = [key for key in features if key not in config.image_features and key not in renames.values()]
    return dict.fromkeys([*renames, *kept])


class LeRobotPolicy:
    def __init__(self, folder: str, overrides: dict[str, Any], offered: dict[str, list[int]], actions: int) -> None:
        register_third_party_plugins()
        flags = [
            f"--{key}={value if isinstance(value, str) else json.dumps(value)}" for key, value in overrides.items()
        ]
        config = PreTrainedConfig.from_pretrained(folder, cli_overrides=flags)
        if config.use_peft:
            raise ValueError("this is a PEFT adapter. Merge it into its base model first")
        self._before, self._after = make_pre_post_processors(
            config, pretrained_path=folder, preprocessor_overrides={"device_processor": {"device": config.device}}
        )
        renamers = [step for step in self._before.steps if isinstance(step, RenameObservationsProcessorStep)]
        self._keys = _wanted(config, renamers[0].rename_map if renamers else {})
        # Many policies take a picture of any size, or do without one, and would get a low score and no error.
        for key, shape in self._keys.items():
            if key not in offered or shape not in (None, offered[key]):
                given = ", ".join(f"{name} {size}" for name, size in offered.items())
                needed = f"{key} {shape}" if shape else key
                raise ValueError(f"the checkpoint reads {needed}, and the benchmark gives {given}. {_REMEDY}")
        (width,) = config.action_feature.shape
        if width != actions:
            raise ValueError(f"the checkpoint's action has {width} numbers, and the benchmark takes {actions}")
        # Otherwise a weight that the file lacks stays random.
        self._policy = get_policy_class(config.type).from_pretrained(folder, config=config, strict=True)
        self._config = config

    def reset(self) -> None:
        for part in (self._policy, self._before, self._after):
            part.reset()

    def act(self, observation: dict[str, Any]) -> Any:
        batch = {key: torch.tensor(observation[key])[None] for key in self._keys}
        precision = torch.autocast(torch.device(self._config.device).type) if self._config.use_amp else nullcontext()
        with torch.inference_mode(), precision:
            action = self._policy.select_action(self._before({**batch, "task": observation["task"]}))
            return self._after(action)[0].to("cpu", torch.float64).numpy()
