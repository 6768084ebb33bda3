"""Many practice envs that step in one call."""

from __future__ import annotations

import numbers
from typing import Any, Dict, Iterable, Mapping, Sequence

try:
    import gymnasium.vector
    import numpy
    from gymnasium.vector import AutoresetMode
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    raise ImportError("ale_gym.make_vec needs Gymnasium 1.1 or later.") from error

from ._columns import Columns, require_one_each
from ._connection import EvaluatorError
from ._gymnasium_spaces import to_dict_space, to_space
from ._local import Source
from ._open import metadata_of, open_batch


class VectorEnv(gymnasium.vector.VectorEnv[Dict[str, Any], Any, Any]):
    """As `make`, but a Gymnasium vector env whose `num_envs` envs all step in one call.

    Locally they are shared among `num_processes` processes, by default one for each core.
    """

    def __init__(
        self,
        url: Source | None = None,
        benchmark: Source = "",
        env_config: Mapping[str, Any] | None = None,
        *,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        # Gymnasium closes an env as it is collected, even one that failed to open.
        self.closed = True
        modes = [mode.value for mode in AutoresetMode]
        if autoreset_mode not in (*AutoresetMode, *modes):
            raise ValueError(f"autoreset_mode must be one of {', '.join(modes)}, not {autoreset_mode!r}.")
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self._batch = batch = open_batch(url, benchmark, env_config, num_envs, render_mode=render_mode, **options)
        self.closed = False
        self._columns = Columns(batch)
        self._everywhere = numpy.ones(batch.count, bool)
        self.metadata = {**metadata_of(batch), "autoreset_mode": self.autoreset_mode}
        self.render_mode = render_mode
        self.num_envs = batch.count
        self.env_config = batch.env_config
        self.max_steps = batch.description.max_steps
        self.labels = batch.labels
        self.single_observation_space = to_dict_space(batch.observation_spaces)
        self.single_action_space = to_space(batch.action_space)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @property
    def instructions(self) -> tuple[str, ...]:
        """The sentence that goes with each env's latest observation."""
        return tuple(self._batch.instructions)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """With one `seed`, env i gets `seed + i`. The option `reset_mask` says which envs to reset."""
        seeds: Any = [None] * self.num_envs if seed is None else seed
        if isinstance(seeds, numbers.Integral):
            super().reset(seed=int(seeds))
            seeds = range(int(seeds), int(seeds) + self.num_envs)
        options = dict(options or {})
        mask = options.pop("reset_mask", [True] * self.num_envs)
        require_one_each(seeds, self.num_envs, "seeds")
        require_one_each(mask, self.num_envs, "flags in reset_mask")
        chosen = {row: seeds[row] for row in range(self.num_envs) if mask[row]}
        self._batch.reset(chosen, options)
        self._batch.require_started()
        return self._columns.observations(), self._gather({row: self._batch.outcome(row)[3] for row in chosen}.items())

    def step(self, actions: Any) -> tuple[dict[str, Any], Any, Any, Any, dict[str, Any]]:
        batch, columns = self._batch, self._columns
        restarting = columns.ended()
        if restarting and self.autoreset_mode is AutoresetMode.DISABLED:
            raise EvaluatorError("no-episode", f"The episode of env {restarting[0]} is over. Reset it with reset_mask.")
        batch.step(columns.pack(actions, restarting), restarting)
        outcomes = columns.rewards.copy(), columns.terminated.copy(), columns.truncated.copy()
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (ended := columns.ended()):
            infos = self._restart(ended)
        elif batch.infos:
            infos = self._gather((row, batch.outcome(row)[3]) for row in range(self.num_envs))
        else:
            infos = {"success": columns.success.copy(), "_success": self._everywhere.copy()}
            infos.update(failure=columns.failure.copy(), _failure=self._everywhere.copy())
        return (columns.observations(), *outcomes, infos)

    def render(self) -> tuple[Any, ...]:
        return tuple(self._batch.render())

    def close_extras(self, **_: Any) -> None:
        self._batch.close()

    def _restart(self, ended: Sequence[int]) -> dict[str, Any]:
        """Gives the infos of the step, in which those of the ended episodes have made way for the new ones'."""
        batch = self._batch
        infos = {row: batch.outcome(row)[3] for row in range(self.num_envs)}
        finals = {row: {"final_obs": batch.observation(row), "final_info": infos[row]} for row in ended}
        batch.reset(dict.fromkeys(ended))
        infos.update({row: {**finals[row], **batch.outcome(row)[3]} for row in ended})
        return self._gather(infos.items())

    def _gather(self, infos: Iterable[tuple[int, dict[str, Any]]]) -> dict[str, Any]:
        gathered: dict[str, Any] = {}
        for row, info in infos:
            gathered = self._add_info(gathered, _with_floats(info), row)
        return gathered


def _with_floats(info: dict[str, Any]) -> dict[str, Any]:
    """1.0 arrives as 1. Gymnasium types each array by its first value, and would cut off the others' fractions."""
    return {
        key: _with_floats(value) if isinstance(value, dict) else float(value) if type(value) is int else value
        for key, value in info.items()
    }


make_vec = VectorEnv
