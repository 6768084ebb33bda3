"""Many practice envs that step in one call."""

from __future__ import annotations

import contextlib
import numbers
from typing import Any, Dict, Mapping, Sequence

try:
    import numpy
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    raise ImportError("ale_gym.make_vec needs Gymnasium 1.1 or later.") from error

from ._connection import Connection, EvaluatorError
from ._env import SeedStream
from ._gymnasium_spaces import to_dict_space, to_space
from ._local import Source, connect
from ._remote_env import RemoteEnv
from ._spaces import to_actions


class RemoteVectorEnv(VectorEnv[Dict[str, Any], Any, Any]):
    """An env whose episode has ended is reset by the next step, which ignores its action."""

    def __init__(self, connection: Connection, remotes: Sequence[RemoteEnv]) -> None:
        self._connection = connection
        self._remotes = remotes
        self._seeds = [SeedStream() for _ in remotes]
        self._latest: dict[int, tuple[dict[str, Any], float, bool, bool, dict[str, Any]]] = {}
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs = len(remotes)
        self.single_observation_space = to_dict_space(remotes[0].observation_spaces)
        self.single_action_space = to_space(remotes[0].action_space)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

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
        self._require_one_each(seeds, "seeds")
        self._require_one_each(mask, "flags in reset_mask")
        calls = {
            index: {"reset": remote.reset_request(self._seeds[index].next(seeds[index]), options)}
            for index, remote in enumerate(self._remotes)
            if mask[index]
        }
        return self._play(calls)

    def step(self, actions: Any) -> tuple[dict[str, Any], Any, Any, Any, dict[str, Any]]:
        self._require_one_each(actions, "actions")
        self._require_reset()
        calls = {}
        for index, (remote, action) in enumerate(zip(self._remotes, actions)):
            _, _, terminated, truncated, _ = self._latest[index]
            if terminated or truncated:
                calls[index] = {"reset": remote.reset_request(self._seeds[index].next())}
            else:
                calls[index] = {"step": remote.step_request(to_actions(action, remote.action_space))}
        observations, infos = self._play(calls)
        _, rewards, terminations, truncations, _ = zip(*(self._latest[index] for index in calls))
        return observations, numpy.array(rewards), numpy.array(terminations), numpy.array(truncations), infos

    def close_extras(self, **_: Any) -> None:
        for remote in self._remotes:
            remote.close()
        self._connection.close()

    def _require_one_each(self, values: Any, what: str) -> None:
        if len(values) != self.num_envs:
            raise ValueError(f"Expected {self.num_envs} {what}, one for each env, but got {len(values)}.")

    def _require_reset(self) -> None:
        if len(self._latest) < self.num_envs:
            raise EvaluatorError("no-episode", "Not every env has an episode under way. Call reset.")

    def _play(self, calls: Mapping[int, dict[str, Any]]) -> tuple[dict[str, Any], dict[str, Any]]:
        replies = self._connection.call("StepMany", {"calls": list(calls.values())}).get("replies", ())
        for index, reply in zip(calls, replies):
            if "failure" in reply:
                self._latest.clear()
                raise EvaluatorError(reply["failure"]["code"], f"Env {index}: {reply['failure']['message']}")
            self._latest[index] = self._remotes[index].read(reply["step"] if "step" in reply else reply["reset"])
        self._require_reset()
        terms = [self._latest[index][0] for index in range(self.num_envs)]
        observations = {name: numpy.array([each[name] for each in terms]) for name in terms[0]}
        return observations, self._gather({index: self._latest[index][4] for index in calls})

    def _gather(self, infos: Mapping[int, dict[str, Any]]) -> dict[str, Any]:
        gathered: dict[str, Any] = {}
        rows = list(infos.values())
        # Most often each env has the same few flags, and a column can be made at once.
        if len(rows) == self.num_envs and all(_has_only_flags(row) and row.keys() == rows[0].keys() for row in rows):
            for key in rows[0]:
                gathered[key] = numpy.array([row[key] for row in rows])
                gathered[f"_{key}"] = numpy.ones(self.num_envs, bool)
        else:
            for index, info in infos.items():
                gathered = self._add_info(gathered, _with_floats(info), index)
        return gathered


def _has_only_flags(info: dict[str, Any]) -> bool:
    return set(map(type, info.values())) <= {bool}


def _with_floats(info: dict[str, Any]) -> dict[str, Any]:
    """JSON turns 1.0 into 1. Gymnasium types each array by its first value, and would cut off the others' fractions."""
    return {
        key: _with_floats(value) if isinstance(value, dict) else float(value) if type(value) is int else value
        for key, value in info.items()
    }


def make_vec(
    url: Source | None = None,
    benchmark: Source = "",
    env_config: Mapping[str, Any] | None = None,
    *,
    num_envs: int = 1,
    token: str | None = None,
    scenario: str = "",
) -> RemoteVectorEnv:
    """As `make`, but a Gymnasium vector env whose `num_envs` envs all step in one call."""
    if num_envs < 1:
        raise ValueError(f"num_envs must be 1 or more, not {num_envs}.")
    connection, name = connect(url, benchmark, token)
    remotes: list[RemoteEnv] = []
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(connection.close)
        for _ in range(num_envs):
            remotes.append(RemoteEnv.create(connection, name, env_config, scenario))
            on_failure.callback(remotes[-1].close)
        envs = RemoteVectorEnv(connection, remotes)
        on_failure.pop_all()
    return envs
