"""One env on an evaluator."""

from __future__ import annotations

import base64
import contextlib
import itertools
import operator
from typing import Any, Mapping

from ._arrays import Packed
from ._connection import Connection, EvaluatorError
from ._spaces import read_observation, read_space


class RemoteEnv:
    """Numbers each reset and step, so that the evaluator answers a repeated one from memory."""

    def __init__(self, connection: Connection, env_id: str) -> None:
        self._connection = connection
        self._env_id = env_id
        self._sequence = itertools.count(1)
        self.env_config: dict[str, Any] = {}
        self.describe()

    @classmethod
    def create(
        cls, connection: Connection, benchmark: str, env_config: Mapping[str, Any] | None, scenario: str
    ) -> RemoteEnv:
        request = {"benchmark": benchmark, "envConfig": dict(env_config or {}), "scenario": scenario}
        created = connection.call("CreateEnv", request)
        env = cls(connection, created["envId"])
        env.env_config = created.get("envConfig", {})
        return env

    def describe(self) -> None:
        spec = self._connection.call("GetSpec", {"envId": self._env_id})
        self.observation_spaces = {space["name"]: read_space(space) for space in spec.get("observation", ())}
        self.action_space = read_space(spec["action"])
        self.max_steps: int = spec["maxSteps"]
        self.instruction: str = spec.get("instruction", "")
        self.scenario: str = spec.get("scenario", "")

    def reset_request(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> dict[str, Any]:
        if seed is not None and not 0 <= operator.index(seed) < 2**64:
            raise ValueError(f"A seed is a whole number from 0 to 2**64 - 1, not {seed}.")
        return self._numbered({"options": dict(options or {}), **({} if seed is None else {"seed": str(seed)})})

    def step_request(self, actions: Packed) -> dict[str, Any]:
        data = base64.b64encode(actions.data).decode()
        return self._numbered({"action": {"dtype": "D_TYPE_FLOAT64", "shape": actions.shape, "data": data}})

    def read(self, reply: Mapping[str, Any]) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        """A reply to a step or a reset, in Gymnasium's order."""
        observation = read_observation(reply.get("observation", {}), self.observation_spaces)
        terminated, truncated = reply.get("terminated", False), reply.get("truncated", False)
        return observation, float(reply.get("reward", 0)), terminated, truncated, reply.get("info", {})

    def read_start(self, reply: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The observation and info of a reply to a reset, which may bring the episode's own instruction."""
        observation, _, _, _, info = self.read(reply)
        if isinstance(info.get("instruction"), str):
            self.instruction = info["instruction"]
        return observation, info

    def close(self) -> None:
        # An evaluator that is gone has closed it already, and one that cannot be reached will.
        with contextlib.suppress(EvaluatorError):
            self._connection.call("CloseEnv", {"envId": self._env_id}, retry=False)

    def _numbered(self, request: dict[str, Any]) -> dict[str, Any]:
        return {**request, "envId": self._env_id, "sequence": str(next(self._sequence))}
