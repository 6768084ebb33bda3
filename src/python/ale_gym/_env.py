"""A practice env, with Gymnasium's `reset` and `step`."""

from __future__ import annotations

import importlib.util
from typing import TYPE_CHECKING, Any, Dict, Mapping

from ._connection import EvaluatorError
from ._local import Source
from ._local_batch import RENDER_MODES
from ._open import metadata_of, open_batch
from ._spaces import to_actions

_HAS_GYMNASIUM = importlib.util.find_spec("gymnasium") is not None

if TYPE_CHECKING or _HAS_GYMNASIUM:
    import gymnasium

    from ._gymnasium_spaces import to_dict_space, to_space

    _Base = gymnasium.Env[Dict[str, Any], Any]
else:
    _Base = object


class Env(_Base):
    """A practice env on the evaluator at `url`. Given a benchmark and no address, it is simulated on this machine.

    `token` is BENCHWRIGHT_TOKEN by default. `scenario` chooses a member of a suite. `float32` gives that type to all
    that would be float64. `render` follows `render_mode`, `camera_name`, `width` and `height`.
    Without Gymnasium, its spaces are `ale_gym.Space`s.
    """

    metadata = {"render_modes": RENDER_MODES}

    def __init__(
        self,
        url: Source | None = None,
        benchmark: Source = "",
        env_config: Mapping[str, Any] | None = None,
        *,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._batch = batch = open_batch(url, benchmark, env_config, 1, render_mode=render_mode, **options)
        self._is_over = False
        self.metadata = metadata_of(batch)
        self.render_mode = render_mode
        self.env_config = batch.env_config
        self.instruction = batch.description.instruction
        self.max_steps = batch.description.max_steps
        self.labels = batch.labels
        self.observation_space: Any = batch.observation_spaces
        self.action_space: Any = batch.action_space
        if _HAS_GYMNASIUM:
            self.observation_space = to_dict_space(batch.observation_spaces)
            self.action_space = to_space(batch.action_space)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """`seed` gives the start that `benchwright run --seed` does, and decides those of later unseeded resets."""
        self._batch.reset({0: seed}, options)
        if _HAS_GYMNASIUM:
            super().reset(seed=None if seed is None else int(seed))
        observation, _, _, _, info = self._read()
        return observation, info

    def step(self, action: Any) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        packed = to_actions(action, self._batch.action_space)
        if self._is_over:
            raise EvaluatorError("no-episode", "The episode is over. Call reset.")
        self._batch.step(packed.data)
        return self._read()

    def render(self) -> Any:
        return self._batch.render()[0]

    def close(self) -> None:
        self._batch.close()

    def __enter__(self) -> Env:  # noqa: PYI034 (Python 3.8 has no Self)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        reward, terminated, truncated, info = self._batch.outcome(0)
        self._is_over = terminated or truncated
        self.instruction = self._batch.instructions[0]
        return self._batch.observation(0), reward, terminated, truncated, info


make = Env
