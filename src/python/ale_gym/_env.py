"""A practice env, with Gymnasium's `reset` and `step`."""

from __future__ import annotations

import contextlib
import importlib.util
import random
from typing import TYPE_CHECKING, Any, Dict, Mapping

from ._connection import Connection
from ._local import Source, connect
from ._remote_env import RemoteEnv
from ._spaces import to_actions

_HAS_GYMNASIUM = importlib.util.find_spec("gymnasium") is not None

if TYPE_CHECKING or _HAS_GYMNASIUM:
    import gymnasium

    from ._gymnasium_spaces import to_dict_space, to_space

    _Base = gymnasium.Env[Dict[str, Any], Any]
else:
    _Base = object


class SeedStream:
    """The seeds of one env's episodes. Counting up from the last would repeat the episodes of an env seeded one higher."""

    def __init__(self) -> None:
        self._generator = random.Random()

    def next(self, given: int | None = None) -> int:
        if given is None:
            return self._generator.getrandbits(32)
        self._generator.seed(int(given))
        return given


class Env(_Base):
    """Made by `make`. Without Gymnasium, its spaces are `ale_gym.Space`s."""

    def __init__(self, connection: Connection, remote: RemoteEnv) -> None:
        self._connection = connection
        self._remote = remote
        self._seeds = SeedStream()
        self.env_config = remote.env_config
        self.instruction = remote.instruction
        self.max_steps = remote.max_steps
        self.observation_space: Any = remote.observation_spaces
        self.action_space: Any = remote.action_space
        if _HAS_GYMNASIUM:
            self.observation_space = to_dict_space(remote.observation_spaces)
            self.action_space = to_space(remote.action_space)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """`seed` gives the start that `benchwright run --seed` does, and decides those of later unseeded resets."""
        request = self._remote.reset_request(self._seeds.next(seed), options)
        if _HAS_GYMNASIUM:
            super().reset(seed=None if seed is None else int(seed))
        observation, info = self._remote.read_start(self._connection.call("Reset", request))
        self.instruction = self._remote.instruction
        return observation, info

    def step(self, action: Any) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        request = self._remote.step_request(to_actions(action, self._remote.action_space))
        return self._remote.read(self._connection.call("Step", request))

    def close(self) -> None:
        self._remote.close()
        self._connection.close()

    def __enter__(self) -> Env:  # noqa: PYI034 (Python 3.8 has no Self)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def make(
    url: Source | None = None,
    benchmark: Source = "",
    env_config: Mapping[str, Any] | None = None,
    *,
    token: str | None = None,
    scenario: str = "",
) -> Env:
    """A practice env on the evaluator at `url`. Given a benchmark and no address, it starts an evaluator of its own.

    `token` is BENCHWRIGHT_TOKEN by default. `scenario` chooses a member of a suite.
    """
    connection, name = connect(url, benchmark, token)
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(connection.close)
        env = Env(connection, RemoteEnv.create(connection, name, env_config, scenario))
        on_failure.pop_all()
    return env
