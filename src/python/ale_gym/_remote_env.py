"""Envs on an evaluator. The fields' numbers are those of proto/ale/v1/."""

from __future__ import annotations

import contextlib
import itertools
from typing import Any, Mapping, NamedTuple

from ._arrays import Packed, unpack
from ._batch import HEAD, Batch, Description, Reset
from ._connection import Connection, EvaluatorError
from ._protobuf import field, read_entry, read_fields, read_struct, write_struct

_FLOAT64 = 1
# The fields of EnvCall and of EnvReply.
_STEP, _RESET, _FAILURE = 1, 2, 3


class Reply(NamedTuple):
    """To a reset or a step."""

    terms: dict[str, bytes]
    info: dict[str, Any]
    reward: float = 0.0
    terminated: bool = False
    truncated: bool = False
    steps_taken: int = 0
    scenario: str = ""
    episode: int = 0


def _read_reply(kind: int, message: bytes) -> Reply:
    fields = list(read_fields(message))
    tensors = (read_entry(entry) for number, entry in fields if number == 1)
    terms = {name: dict(read_fields(tensor)).get(3, b"") for name, tensor in tensors}
    get = dict(fields).get
    if kind == _RESET:
        return Reply(terms, read_struct(get(2, b"")), scenario=get(4, b"").decode(), episode=get(5, 0))
    return Reply(terms, read_struct(get(5, b"")), get(2, 0.0), bool(get(3)), bool(get(4)), get(6, 0))


class RemoteEnv:
    """Numbers each reset and step, so that the evaluator answers a repeated one from memory."""

    def __init__(self, connection: Connection, env_id: str) -> None:
        self._connection = connection
        self._env_id = env_id
        self._sequence = itertools.count(1)

    def describe(self) -> tuple[Description, str]:
        """With the name of the scenario that it describes."""
        spec = self._connection.call("GetSpec", {"envId": self._env_id})
        return Description.read(spec), spec.get("scenario", "")

    def reset_request(self, reset: Reset | None = None) -> bytes:
        chosen = field(2, reset.seed) + field(3, write_struct(reset.options)) if reset else b""
        return field(1, self._env_id) + chosen + field(4, next(self._sequence))

    def step_request(self, actions: Packed) -> bytes:
        tensor = field(1, _FLOAT64) + b"".join(field(2, length) for length in actions.shape) + field(3, actions.data)
        return field(1, self._env_id) + field(2, tensor) + field(3, next(self._sequence))

    def reset(self, reset: Reset | None = None) -> Reply:
        return _read_reply(_RESET, self._connection.call_binary("Reset", self.reset_request(reset)))

    def step(self, actions: Packed) -> Reply:
        return _read_reply(_STEP, self._connection.call_binary("Step", self.step_request(actions)))

    def close(self) -> None:
        # An evaluator that is gone has closed it already, and one that cannot be reached will.
        with contextlib.suppress(EvaluatorError):
            self._connection.call("CloseEnv", {"envId": self._env_id}, retry=False)


def read_observation(reply: Reply, description: Description) -> dict[str, Any]:
    spaces = description.observation_spaces
    return {name: unpack(reply.terms[name], space.shape, space.dtype) for name, space in spaces.items()}


class RemoteBatch(Batch):
    """Practice envs that all move in one call. It owns the connection."""

    def __init__(self, connection: Connection, request: dict[str, Any], count: int, float32: bool) -> None:
        self._connection = connection
        self._envs: list[RemoteEnv] = []
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            for _ in range(count):
                created = connection.call("CreateEnv", request)
                self._envs.append(RemoteEnv(connection, created["envId"]))
            super().__init__(self._envs[0].describe()[0], created.get("envConfig", {}), count, float32)
            on_failure.pop_all()

    def close(self) -> None:
        while self._envs:
            self._envs.pop().close()
        self._connection.close()

    def _play(self, actions: bytes, resets: Mapping[int, Reset]) -> None:
        if not self._envs:
            raise EvaluatorError("closed", "The env is closed.")
        size = len(actions) // self.count
        calls = {}
        for row, env in enumerate(self._envs):
            if row in resets:
                calls[row] = field(_RESET, env.reset_request(resets[row]))
            elif actions:
                action = Packed("float64", (1, size // 8), actions[row * size : (row + 1) * size])
                calls[row] = field(_STEP, env.step_request(action))
        replies = self._connection.call_binary("StepMany", b"".join(field(1, call) for call in calls.values()))
        for row, (_, reply) in zip(calls, read_fields(replies)):
            kind, message = next(read_fields(reply))
            if kind == _FAILURE:
                failure = dict(read_fields(message))
                place = f"Env {row}: " if self.count > 1 else ""
                raise EvaluatorError(failure.get(2, b"").decode(), place + failure.get(3, b"").decode())
            self._keep(row, _read_reply(kind, message))

    def _keep(self, row: int, reply: Reply) -> None:
        info = reply.info
        head = HEAD.pack(reply.reward, reply.terminated, reply.truncated, info.get("success"), info.get("failure"))
        self.record(row)[:] = b"".join([head, *(reply.terms[term.name] for term in self.terms)])
        if info.keys() != {"success", "failure"} or not all(type(flag) is bool for flag in info.values()):
            self.infos[row] = info
