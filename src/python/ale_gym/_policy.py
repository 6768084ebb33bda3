"""How a user's policy is called, here and in `benchwright run`."""

from __future__ import annotations

import inspect
import random
from dataclasses import dataclass, replace
from typing import Any, Callable

from ._spaces import Space


@dataclass(frozen=True)
class PolicyContext:
    """What a policy may know beside its observation."""

    episode: int
    step: int
    instruction: str
    action_space: Space
    random: Callable[[], float]
    """Uniform in [0, 1). It depends on the episode's index, never on its seed."""


def _with_context(method: Callable[..., Any], leading: int) -> Callable[..., Any]:
    """Takes the context last, and passes it on only where asked for: in `reset(seed=None)` it would pass for a seed."""
    parameters = inspect.signature(method).parameters
    if "context" in parameters:
        return lambda *values: method(*values[:leading], context=values[-1])
    required = [
        each
        for each in parameters.values()
        if each.default is each.empty and each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
    ]
    return method if len(required) > leading else lambda *values: method(*values[:leading])


class Driver:
    """Calls an object with `act` and perhaps `reset`, or a function that stands for `act`."""

    def __init__(self, policy: Any) -> None:
        act = getattr(policy, "act", policy)
        if not callable(act):
            raise TypeError(f"A policy needs the method act(observation), which {type(policy).__name__} lacks.")
        self._act = _with_context(act, 1)
        self._reset = _with_context(getattr(policy, "reset", lambda: None), 0)

    def reset(self, episode: int, instruction: str, action_space: Space) -> None:
        self._context = PolicyContext(episode, 0, instruction, action_space, random.Random(episode).random)
        self._reset(self._context)

    def act(self, observation: dict[str, Any], step: int, instruction: object = None) -> Any:
        """Where `instruction` is text, it is the sentence from this step on."""
        if isinstance(instruction, str):
            self._context = replace(self._context, instruction=instruction)
        return self._act(observation, replace(self._context, step=step))
