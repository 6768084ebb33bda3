"""Many practice envs, as Stable-Baselines3 wants them."""

from __future__ import annotations

import time
from typing import Any, Mapping

try:
    import numpy
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import VecEnv
except ImportError as error:
    raise ImportError("ale_gym.make_sb3 needs the package stable-baselines3.") from error

from ._columns import Columns
from ._gymnasium_spaces import to_dict_space, to_space
from ._local import Source
from ._open import metadata_of, open_batch


class Sb3VecEnv(VecEnv):  # type: ignore[misc]
    """As `make_vec`, but a `VecEnv`, and float32 by default. Like a `Monitor`, it reports each episode that ends."""

    def __init__(
        self,
        url: Source | None = None,
        benchmark: Source = "",
        env_config: Mapping[str, Any] | None = None,
        *,
        num_envs: int = 1,
        float32: bool = True,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        batch = open_batch(url, benchmark, env_config, num_envs, float32=float32, render_mode=render_mode, **options)
        self._batch, self._columns = batch, Columns(batch)
        self._returns, self._lengths = numpy.zeros(batch.count), numpy.zeros(batch.count, int)
        self._has_succeeded = numpy.zeros(batch.count, bool)
        self._began = time.time()
        self.render_mode = render_mode
        self.env_config = batch.env_config
        self.max_steps = batch.description.max_steps
        self.labels = batch.labels
        super().__init__(batch.count, to_dict_space(batch.observation_spaces), to_space(batch.action_space))
        self.metadata: dict[str, Any] = {**metadata_of(batch), **self.metadata}

    @property
    def instructions(self) -> tuple[str, ...]:
        """The sentence that goes with each env's latest observation."""
        return tuple(self._batch.instructions)

    def reset(self) -> dict[str, Any]:
        if any(self._options):
            for row, options in enumerate(self._options):
                self._start({row: self._seeds[row]}, options)
        else:
            self._start(dict(enumerate(self._seeds)))
        self._reset_seeds()
        self._reset_options()
        return self._columns.observations()

    def step_async(self, actions: Any) -> None:
        self._actions = self._columns.pack(actions)

    def step_wait(self) -> tuple[dict[str, Any], Any, Any, list[dict[str, Any]]]:
        batch, columns = self._batch, self._columns
        batch.step(self._actions)
        rewards, dones = columns.rewards.astype("float32"), columns.terminated | columns.truncated
        self._returns += columns.rewards
        self._lengths += 1
        self._has_succeeded |= columns.success
        infos = []
        for row in range(self.num_envs):
            _, terminated, truncated, info = batch.outcome(row)
            info["TimeLimit.truncated"] = truncated and not terminated
            if terminated or truncated:
                self._report_ending(row, info)
            infos.append(info)
        if ended := columns.ended():
            self._start(dict.fromkeys(ended))
        return columns.observations(), rewards, dones, infos

    def get_images(self) -> list[Any]:
        return self._batch.render()

    def close(self) -> None:
        self._batch.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """The envs share this object's attributes."""
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise AttributeError(f"The envs are in other processes, and {attr_name} cannot be set on them.")

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **keywords: Any) -> list[Any]:
        raise AttributeError(f"The envs are in other processes, and {method_name} cannot be called on them.")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def _start(self, seeds: Mapping[int, int | None], options: Mapping[str, Any] | None = None) -> None:
        self._batch.reset(seeds, options)
        for row in seeds:
            self.reset_infos[row] = self._batch.outcome(row)[3]
            self._returns[row] = self._lengths[row] = self._has_succeeded[row] = 0

    def _report_ending(self, row: int, info: dict[str, Any]) -> None:
        info["terminal_observation"] = self._batch.observation(row)
        info["episode"] = {"r": float(self._returns[row]), "l": int(self._lengths[row]), "t": time.time() - self._began}
        if "success" in info:
            # As a score counts it: at any step, and never after a fault.
            info.setdefault("is_success", bool(self._has_succeeded[row]) and "fault" not in info)


make_sb3 = Sb3VecEnv
