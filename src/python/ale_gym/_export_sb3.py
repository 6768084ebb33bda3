"""What Stable-Baselines3's `predict` does around its network."""

from __future__ import annotations

import math
from typing import Any, Iterator, Mapping

import gymnasium
import numpy
import torch
from stable_baselines3.common import vec_env
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import BasePolicy

from ._export_graph import Graph, Input, end_to_end

_CHANGING = (vec_env.VecEnvWrapper, gymnasium.ObservationWrapper, gymnasium.ActionWrapper)
# These change neither, or only as the export does too.
_FOLLOWED = (
    vec_env.VecNormalize,
    vec_env.VecTransposeImage,
    vec_env.VecMonitor,
    vec_env.VecCheckNan,
    vec_env.VecVideoRecorder,
    gymnasium.wrappers.FlattenObservation,
    gymnasium.wrappers.FilterObservation,
)

_GIVE_IT = "Give it as normalize=VecNormalize.load(FILE, env)"


def is_sb3(policy: Any) -> bool:
    return isinstance(policy, (BaseAlgorithm, BasePolicy))


def _wrappers_of(env: Any) -> Iterator[Any]:
    while isinstance(env, vec_env.VecEnvWrapper):
        yield env
        env = env.venv
    if isinstance(env, vec_env.DummyVecEnv):
        env = env.envs[0]
    while isinstance(env, gymnasium.Wrapper):
        yield env
        env = env.env


def _refuse_wrappers(model: Any) -> None:
    """The check cannot see these, since the original would go without them too."""
    changing = (each for each in _wrappers_of(model.get_env()) if isinstance(each, _CHANGING))
    if lost := [type(each).__name__ for each in changing if not isinstance(each, _FOLLOWED)]:
        raise ValueError(
            f"The model's env has the wrapper {lost[0]}, which the exported model would go without. "
            "If it changes no observation and no action, export model.policy, with its VecNormalize or False as normalize."
        )


def _had_raw_observations(model: Any) -> bool:
    """Whether that is certain, of a model that has no `VecNormalize` now."""
    if not isinstance(model, BaseAlgorithm) or model.num_timesteps == 0:
        return False
    # Only a VecNormalize gives an on-policy algorithm an original. Without one, an off-policy algorithm keeps the
    # observation of the step before there, and nothing tells that from one that was normalised.
    if model._last_original_obs is None:
        return True
    # It learnt on the env that it has: `learn` makes the logger, which is never saved, and another env drops the observation.
    return model.get_env() is not None and model._last_obs is not None and hasattr(model, "_logger")


def _normalize_of(model: Any, given: Any) -> Any:
    """The check cannot see one that is missing, since the original would go without it too."""
    own = model.get_vec_normalize_env() if isinstance(model, BaseAlgorithm) else None
    normalize = own if given is None else given
    if normalize is None and not _had_raw_observations(model):
        raise ValueError(
            "The model may have been trained with VecNormalize, without which it would act wrongly. "
            f"{_GIVE_IT}, or say normalize=False if its observations were not normalised."
        )
    if normalize is False and own is not None and own.norm_obs:
        raise ValueError("The model's env has a VecNormalize, so normalize cannot be False.")
    if isinstance(normalize, vec_env.VecNormalize) and normalize.norm_obs:
        statistics = normalize.obs_rms.values() if isinstance(normalize.obs_rms, dict) else [normalize.obs_rms]
        # A count starts just above 0.
        if any(each.count < 1 for each in statistics):
            raise ValueError(f"This VecNormalize has seen no observation, so the training had another. {_GIVE_IT}.")
    return normalize


def _as_flattened(model: Any, spaces: Mapping[str, Any]) -> Mapping[str, Any]:
    """The terms that training put end to end, in its order: a wrapper may have chosen among them, or sorted them."""
    for wrapper in _wrappers_of(model.get_env()):
        if isinstance(wrapper, gymnasium.wrappers.FlattenObservation):
            taken = wrapper.env.observation_space
            if isinstance(taken, gymnasium.spaces.Dict) and set(taken.spaces) <= set(spaces):
                return {name: spaces[name] for name in taken.spaces}
    return spaces


def _input_of(key: str | None, wanted: Any, spaces: Mapping[str, Any]) -> Input:
    whole = end_to_end(spaces)
    own = next(iter(spaces.values())).shape if len(spaces) == 1 else None
    if wanted.shape in (own, whole.shape):
        return Input(key, whole.terms, wanted.shape)
    if own and len(own) == 3 and wanted.shape == (own[2], *own[:2]):
        return Input(key, whole.terms, own, channels_first=True)
    given = ", ".join(f"{name} {list(space.shape)}" for name, space in spaces.items())
    raise ValueError(f"The policy reads {key or 'an array'} {list(wanted.shape)}, and the benchmark gives {given}.")


def _inputs_of(wanted: Any, spaces: Mapping[str, Any]) -> list[Input]:
    if not isinstance(wanted, gymnasium.spaces.Dict):
        return [_input_of(None, wanted, spaces)]
    if missing := [key for key in wanted.spaces if key not in spaces]:
        raise ValueError(f"The policy reads {', '.join(missing)}, and the benchmark gives {', '.join(spaces)}.")
    return [_input_of(key, space, {key: spaces[key]}) for key, space in wanted.spaces.items()]


def _is_same(trained: Any, space: Any) -> bool:
    """But for the type of its numbers."""
    if not (isinstance(trained, gymnasium.spaces.Box) and isinstance(space, gymnasium.spaces.Box)):
        return bool(trained == space)
    return trained.shape == space.shape and numpy.allclose([trained.low, trained.high], [space.low, space.high])


class Sb3Graph(Graph):
    def __init__(self, model: Any, spaces: Mapping[str, Any], action_space: Any, normalize: Any) -> None:
        is_model = isinstance(model, BaseAlgorithm)
        policy = model.policy if is_model else model
        if any(isinstance(module, torch.nn.RNNBase) for module in policy.children()):
            raise ValueError("A recurrent policy must be exported by hand, with `state` in its sidecar.")
        if is_model:
            _refuse_wrappers(model)
            spaces = _as_flattened(model, spaces)
        if not _is_same(policy.action_space, action_space):
            raise ValueError(f"The policy acts in {policy.action_space}, and the benchmark in {action_space}.")
        super().__init__(policy, _inputs_of(policy.observation_space, spaces), _normalize_of(model, normalize))
        self.width = math.prod(action_space.shape)
        self.is_continuous = isinstance(action_space, gymnasium.spaces.Box)
        if self.is_continuous:
            self.register_buffer("low", self.tensor_of(policy.action_space.low.ravel()))
            self.register_buffer("high", self.tensor_of(policy.action_space.high.ravel()))

    def act(self, batch: Any) -> Any:
        action = self.policy._predict(batch, deterministic=True).reshape(1, self.width)
        if not self.is_continuous:
            return action
        if self.policy.squash_output:
            return self.low + 0.5 * (action + 1) * (self.high - self.low)
        return torch.minimum(torch.maximum(action, self.low), self.high)

    def predict(self, arrays: Any) -> Any:
        return self.policy.predict(arrays, deterministic=True)[0]
