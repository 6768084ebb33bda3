"""Holds the policy of `--policy FILE.py:CLASS` or `lerobot:PATH`."""

from __future__ import annotations

import random
import sys
from typing import Any

from ._arrays import Packed, numpy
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

    def load(self, file: str, name: str, keywords: dict[str, Any], action: dict[str, Any], offered: Any = None) -> None:
        """`offered`, the shape under each key of an observation, comes with a LeRobot checkpoint."""
        low, high = (tuple(map(float, action[side])) for side in ("low", "high"))
        self._action_space = Space(tuple(action["shape"]), action["dtype"], low, high, action.get("discrete", False))
        if offered is None:
            policy_class = load_class(file, name)
        else:
            from ._policy_lerobot import LeRobotPolicy

            policy_class = LeRobotPolicy
            keywords = {"folder": file, "overrides": keywords, "offered": offered, "actions": len(low)}
        _seed_global_generators(0)
        self._policy = policy_class(**keywords)
        self._driver = Driver(self._policy)

    def reset(self, episode: int, instruction: str) -> None:
        _seed_global_generators(episode)
        self._driver.reset(episode, instruction, self._action_space)

    def act(self, terms: list[tuple[str, Any]], step: int, instruction: str) -> Packed | str:
        output = self._driver.act(dict(terms), step, instruction)
        try:
            return to_actions(output, self._action_space, chunk=sys.maxsize)
        except ValueError as error:
            return str(error)

    def close(self) -> None:
        getattr(self._policy, "close", lambda: None)()
