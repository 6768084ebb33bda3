"""Holds the policy of `--policy FILE.py:CLASS`."""

from __future__ import annotations

import random
import sys
from typing import Any

from ._arrays import numpy, pack, shaped
from ._policy import Driver
from ._spaces import Space, to_actions
from ._user_code import load_class


def _seed_global_generators(seed: int) -> None:
    random.seed(seed)
    if numpy:
        numpy.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


class PolicyHost:
    failure_code = "policy-error"

    def load(self, file: str, name: str, keywords: dict[str, Any], terms: list[Any], action: dict[str, Any]) -> None:
        self._terms = terms
        bounds = (tuple(map(float, action[side])) for side in ("low", "high"))
        self._action_space = Space(
            tuple(action["shape"]), action["dtype"], next(bounds), next(bounds), action["discrete"]
        )
        policy_class = load_class(file, name)
        _seed_global_generators(0)
        self._policy = policy_class(**keywords)
        self._driver = Driver(self._policy)

    def reset(self, episode: int, instruction: str) -> None:
        _seed_global_generators(episode)
        self._driver.reset(episode, instruction, self._action_space)

    def act(self, flat: dict[str, Any], step: int) -> dict[str, Any]:
        observation = {term["name"]: shaped(flat[term["name"]], term["shape"], term["dtype"]) for term in self._terms}
        output = self._driver.act(observation, step)
        try:
            actions = to_actions(output, self._action_space, chunk=True)
        except ValueError as error:
            return {"refusal": str(error)}
        return {"actions": [{"__doubles__": pack(action, "float64")} for action in actions]}

    def close(self) -> None:
        getattr(self._policy, "close", lambda: None)()
