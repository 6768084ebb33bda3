"""Holds one adapter, and answers the evaluator's calls of it."""

from __future__ import annotations

import numbers
import sys
from pathlib import Path
from typing import Any

from ._arrays import shaped
from ._declared_spaces import declare, terms_of
from ._sources import sources_of
from ._user_code import load_class
from .adapter import EnvAdapter, EvalResult

_INTERACTIVE = ("reset", "step", "episode_success", "metrics")
_DECLARATIONS = ("env_config_schema", "metric_name", "metric_direction", "metric_menu", "safety_metrics")
_DESCRIPTIONS = ("version", "simulator", "license", "citation")


def _modes_of(adapter: type[EnvAdapter]) -> list[str]:
    missing = [name for name in _INTERACTIVE if getattr(adapter, name) is getattr(EnvAdapter, name)]
    has_batch = adapter.run_batch_eval is not EnvAdapter.run_batch_eval
    if missing and not (has_batch and len(missing) == len(_INTERACTIVE)):
        needs = f"The interactive mode needs {', '.join(_INTERACTIVE)}; the batch mode needs run_batch_eval"
        raise TypeError(f"it lacks {', '.join(missing)}. {needs}")
    return ["batch"] * has_batch + ["interactive"] * (not missing)


def _verdict_of(verdict: Any) -> bool:
    # A distance, or the None of a forgotten `return`, would pass for a verdict.
    if verdict not in (True, False):
        raise TypeError(f"it must return True or False, not {verdict!r}")
    return bool(verdict)


def _metrics_of(result: Any) -> dict[str, float]:
    if not isinstance(result, EvalResult):
        raise TypeError(f"it must return an EvalResult, not a {type(result).__name__}")
    values = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in result.metrics.items()}
    return {name: float(value) for name, value in values.items() if isinstance(value, numbers.Real)}


class AdapterHost:
    failure_code = "adapter-error"

    def find(self, file: str, name: str) -> type[EnvAdapter]:
        found = load_class(file, name)
        if not issubclass(found, EnvAdapter):
            raise TypeError(f"{name} does not extend ale_gym.adapter.EnvAdapter")
        return found

    def load(self, file: str, name: str) -> dict[str, Any]:
        # What the interpreter and this package load is not the adapter's, but NumPy gives it its actions.
        before = set(sys.modules) - {"numpy"}
        self._class = adapter = self.find(file, name)
        self._folder, self._imported = Path(file).parent, set(sys.modules) - before
        manifest = {key: getattr(adapter, key) for key in _DECLARATIONS if getattr(adapter, key) is not None}
        manifest.update({key: getattr(adapter, key) for key in _DESCRIPTIONS if type(getattr(adapter, key, 0)) is str})
        if adapter.metric_name == EnvAdapter.metric_name and adapter.metric_name not in (adapter.metric_menu or {}):
            manifest.setdefault("metric_direction", "higher")
        return {
            "manifest": {"name": name, **manifest},
            "modes": _modes_of(adapter),
            "seedBits": adapter.seed_bits,
            "revision": adapter._benchwright_revision,
        }

    def sources(self) -> dict[str, str]:
        listed = self._class.data_files
        if isinstance(listed, str):
            raise TypeError("data_files must be a list of paths")
        return {**sources_of(self._imported), **{f"data:{path}": str(self._folder / path) for path in listed}}

    def construct(self, env_config: dict[str, Any]) -> dict[str, Any]:
        for name, field in self._class.env_config_schema.items():
            # JSON turns 2.0 into 2.
            if field.get("type") == "float" and name in env_config:
                env_config[name] = float(env_config[name])
        self._adapter = adapter = self._class(env_config)
        self._terms = list(terms_of(adapter.observation_space))
        self._action_space = declare(adapter.action_space)
        return {
            "observationSpace": {term.name: term.space for term in self._terms},
            "actionSpace": self._action_space,
            "maxSteps": adapter.max_steps,
            "instruction": adapter.instruction,
            "clipsActions": bool(adapter.clips_actions),
        }

    def reset(self, seed: int, options: dict[str, Any]) -> dict[str, Any]:
        adapter = self._adapter
        observation = self._encode(adapter.reset(seed, options))
        return {"observation": observation, "info": adapter.reset_info, "instruction": adapter.instruction}

    def step(self, action: Any) -> dict[str, Any]:
        values = shaped(action, self._action_space["shape"], self._action_space["dtype"])
        returned = self._adapter.step(values)
        if not isinstance(returned, (tuple, list)) or len(returned) != 5 or not isinstance(returned[4], dict):
            raise TypeError("it must return (observation, reward, terminated, truncated, info), with a dict as info")
        observation, reward, terminated, truncated, self._info = returned
        ending = {"terminated": bool(terminated), "truncated": bool(truncated)}
        return {"observation": self._encode(observation), "reward": float(reward), **ending, "info": self._info}

    def episode_success(self, _info_as_plain_data: object) -> bool:
        return _verdict_of(self._adapter.episode_success(self._info))

    def episode_failure(self, _info_as_plain_data: object) -> bool:
        return _verdict_of(self._adapter.episode_failure(self._info))

    def metrics(self, episodes: list[dict[str, Any]]) -> dict[str, float]:
        return _metrics_of(self._adapter.metrics([{**each, "reward": float(each["reward"])} for each in episodes]))

    def run_batch_eval(self, submission_dir: str) -> dict[str, float]:
        return _metrics_of(self._adapter.run_batch_eval(submission_dir))

    def close(self) -> None:
        self._adapter.close()

    def _encode(self, observation: Any) -> dict[str, Any]:
        return {term.name: term.encode(observation) for term in self._terms}


class GymnasiumHost(AdapterHost):
    """For `--adapter gymnasium:ID`, where the id stands in the class's place."""

    def find(self, file: str, name: str) -> type[EnvAdapter]:
        from .gymnasium_adapter import GymnasiumAdapter

        # The module of `module:Env-v0` may lie in the working folder.
        sys.path.append(str(Path.cwd()))
        return type("RegisteredEnv", (GymnasiumAdapter,), {"env_id": name})
