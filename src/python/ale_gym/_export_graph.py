"""A policy between the inputs that a sidecar can fill and the action."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Mapping

import numpy
import torch


@dataclass(frozen=True)
class Input:
    """One array that a policy reads. The model takes it flat, so that no reader has to guess at its axes."""

    key: str | None
    """Its key, where the policy takes a dict."""
    terms: tuple[str, ...]
    shape: tuple[int, ...]
    """As the terms have it."""
    channels_first: bool = False
    """Whether the policy wants an image's last axis before the others."""

    @property
    def name(self) -> str:
        return "observation" if self.key is None else f"observation.{self.key}"

    def array_of(self, observation: Mapping[str, Any]) -> Any:
        return numpy.concatenate([numpy.ravel(observation[term]) for term in self.terms]).reshape(self.shape)


def end_to_end(spaces: Mapping[str, Any]) -> Input:
    return Input(None, tuple(spaces), (sum(math.prod(space.shape) for space in spaces.values()),))


class Graph(torch.nn.Module):  # type: ignore[misc]
    """What is exported. `normalize`, a `VecNormalize`, goes into the sidecar instead."""

    def __init__(self, policy: Any, inputs: list[Input], normalize: Any) -> None:
        super().__init__()
        normalize = None if normalize is False else normalize
        if normalize is not None and not hasattr(normalize, "normalize_obs"):
            raise TypeError(f"normalize must be a VecNormalize, not a {type(normalize).__name__}.")
        self.policy, self.inputs = policy, inputs
        self.normalize = normalize if normalize is not None and normalize.norm_obs else None
        if self.normalize and isinstance(normalize.obs_rms, dict) == (inputs[0].key is None):
            raise ValueError("Of the policy and its VecNormalize, one takes a dict and the other one array.")
        self.device = next((weight.device for weight in policy.parameters()), "cpu")

    def act(self, batch: Any) -> Any:
        """From tensors to the action, as it is exported."""
        raise NotImplementedError

    def predict(self, arrays: Any) -> Any:
        """From arrays to the action, as the policy's user gets it."""
        raise NotImplementedError

    def forward(self, *flat: Any) -> Any:
        tensors = [tensor.reshape(1, *each.shape) for each, tensor in zip(self.inputs, flat)]
        return self.act(self._gather(tensors, torch.movedim))

    def original(self, observation: Mapping[str, Any]) -> Any:
        arrays = self._gather([each.array_of(observation)[None] for each in self.inputs], numpy.moveaxis)
        return self.predict(self.normalize.normalize_obs(arrays) if self.normalize else arrays)

    def tensor_of(self, array: Any) -> Any:
        return torch.tensor(array, dtype=torch.float32, device=self.device)

    def tensors_of(self, observation: Mapping[str, Any]) -> tuple[Any, ...]:
        return tuple(self.tensor_of(each.array_of(observation).reshape(1, -1)) for each in self.inputs)

    def sidecar(self) -> dict[str, dict[str, Any]]:
        normalized = {each.name: found for each in self.inputs if (found := self._statistics(each))}
        observation = {each.name: each.terms for each in self.inputs}
        return {"observation": observation, **({"normalize": normalized} if normalized else {})}

    def _gather(self, values: list[Any], move_axis: Any) -> Any:
        by_key = {
            each.key: move_axis(value, 3, 1) if each.channels_first else value
            for each, value in zip(self.inputs, values)
        }
        return by_key.get(None, by_key)

    def _statistics(self, of: Input) -> dict[str, Any] | None:
        if not self.normalize:
            return None
        moments = self.normalize.obs_rms if of.key is None else self.normalize.obs_rms.get(of.key)
        if moments is None:
            return None
        both = {"mean": moments.mean, "std": numpy.sqrt(moments.var + self.normalize.epsilon)}
        lists = {
            key: numpy.ravel(numpy.moveaxis(values, 0, 2) if of.channels_first else values).tolist()
            for key, values in both.items()
        }
        clip = float(self.normalize.clip_obs)
        return {**lists, "clip": clip} if math.isfinite(clip) else lists


class ModuleGraph(Graph):
    """Any module from a float32 batch of observations to one of actions."""

    def __init__(self, module: Any, spaces: Mapping[str, Any], as_dict: bool, normalize: Any) -> None:
        apart = [Input(name, (name,), space.shape) for name, space in spaces.items()]
        super().__init__(module, apart if as_dict else [end_to_end(spaces)], normalize)

    def act(self, batch: Any) -> Any:
        action = self.policy(batch)
        if not isinstance(action, torch.Tensor):
            advice = "Wrap it in a module that returns the action alone."
            raise TypeError(f"The module returns a {type(action).__name__}, not a tensor. {advice}")
        return action

    def predict(self, arrays: Any) -> Any:
        is_dict = isinstance(arrays, dict)
        batch = {key: self.tensor_of(array) for key, array in arrays.items()} if is_dict else self.tensor_of(arrays)
        return self.act(batch).cpu().numpy()
