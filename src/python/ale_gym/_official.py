"""Official sessions, with the policy on this side."""

from __future__ import annotations

import contextlib
import json
import logging
from dataclasses import dataclass, field
from typing import Any, Mapping

from ._batch import Description
from ._connection import Connection, EvaluatorError
from ._local import Source, connect
from ._policy import Driver
from ._remote_env import RemoteEnv, Reply, read_observation
from ._spaces import to_actions

_log = logging.getLogger("ale_gym")


@dataclass(frozen=True)
class OfficialResult:
    """The figures of an attempt's receipt. Where a challenge withholds them, it has only its id and terms."""

    attempt_id: str
    withheld: bool = False
    score: float | None = None
    """None where the task has no target."""
    metric_name: str = ""
    metrics: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, list[float]] = field(default_factory=dict)
    safety_factors: dict[str, float] = field(default_factory=dict)
    n_episodes: int = 0
    faults: dict[str, int] = field(default_factory=dict)
    """How many episodes count at their worst, by cause."""
    receipt: str = field(default="", repr=False)
    """Signed JSON, for `benchwright verify`."""
    benchmark: str = ""
    origin: str = "unknown"
    """`served` where the evaluator serves a benchmark of this name and digest, otherwise `submitted`."""
    benchmark_digest: str = ""
    env_config: dict[str, Any] = field(default_factory=dict)
    target: float | None = None
    challenge: str = ""


def _play_episode(env: RemoteEnv, reply: Reply, description: Description, driver: Driver) -> None:
    """From the reply to its reset, which may bring the episode's own instruction."""
    episode, space, steps = reply.episode, description.action_space, 0
    own = reply.info.get("instruction")
    while not (reply.terminated or reply.truncated):
        observation = read_observation(reply, description)
        try:
            if steps == 0:
                driver.reset(episode, own if isinstance(own, str) else description.instruction, space)
            output = driver.act(observation, steps, reply.info.get("instruction"))
            actions = to_actions(output, space, chunk=description.max_steps - steps)
        except Exception:  # noqa: BLE001 (whatever a policy raises costs only its episode)
            # The next Reset abandons it.
            _log.warning("The policy failed, so episode %d counts at its worst.", episode, exc_info=True)
            return
        reply = env.step(actions)
        steps += reply.steps_taken


def _play_session(connection: Connection, env_id: str, driver: Driver) -> EvaluatorError | None:
    """Returns the reason, where the session was ended before its last episode."""
    env = RemoteEnv(connection, env_id)
    description, scenario = env.describe()
    left = 0
    try:
        left = connection.call("StartEvalSession", {"envId": env_id})["nEpisodes"]
    except EvaluatorError as error:
        # A start whose reply was lost is refused the second time.
        if error.code != "env-used" or not connection.last_call_was_repeated:
            raise
    try:
        while True:
            start = env.reset()
            if start.scenario != scenario:
                description, scenario = env.describe()
            _play_episode(env, start, description, driver)
            left -= 1
    except EvaluatorError as error:
        if error.code != "attempt-over":
            raise
        return error if left > 0 else None


def _to_result(attempt: Mapping[str, Any]) -> OfficialResult:
    if attempt["state"] != "EVAL_STATE_DONE":
        raise EvaluatorError("attempt-failed", f"{attempt['id']} has no result. {attempt.get('reason', '')}".strip())
    task = attempt["task"]
    terms = {
        "benchmark": task["benchmark"],
        "origin": attempt.get("origin", "unknown"),
        "benchmark_digest": attempt["benchmarkDigest"],
        "env_config": task.get("envConfig", {}),
        "target": task.get("target"),
        "challenge": attempt.get("challenge", ""),
    }
    if attempt.get("resultWithheld"):
        return OfficialResult(attempt["id"], withheld=True, **terms)
    text = attempt["result"]["receiptJson"]
    receipt = json.loads(text)
    names = ("score", "metric_name", "metrics", "intervals", "safety_factors", "n_episodes", "faults")
    figures = {name: receipt[name] for name in names if name in receipt}
    return OfficialResult(attempt["id"], receipt=text, **terms, **figures)


def evaluate(
    url: Source | None,
    policy: Any,
    benchmark: Source = "",
    env_config: Mapping[str, Any] | None = None,
    *,
    n_episodes: int | None = None,
    target: float | None = None,
    baseline: float | None = None,
    challenge: str = "",
    token: str | None = None,
) -> OfficialResult:
    """Plays `policy` on hidden seeds, in a task that the arguments describe or in a `challenge`.

    An episode in which the policy raises or gives a bad action is logged, and counts at its worst.
    """
    task = {"envConfig": env_config, "nEpisodes": n_episodes, "target": target, "baseline": baseline}
    task = {key: value for key, value in task.items() if value is not None}
    if challenge and (benchmark or task):
        raise ValueError("A challenge has its own benchmark, env_config, n_episodes, target and baseline.")
    if not challenge and n_episodes is None:
        raise ValueError("Give n_episodes, or a challenge.")
    driver = Driver(policy)
    connection, name = connect(url, benchmark, token)
    with contextlib.closing(connection):
        subject = {"challenge": challenge} if challenge else {"task": {**task, "benchmark": name}}
        entered = connection.call("Submit", {**subject, "mode": "MODE_INTERACTIVE"})
        attempt = {"attemptId": entered["attempt"]["id"]}
        try:
            _play_session(connection, entered["envId"], driver)
        except BaseException:
            # Left alone it would expire, and be scored as if the policy had given up.
            with contextlib.suppress(EvaluatorError):
                connection.call("CancelAttempt", attempt, retry=False)
            raise
        return _to_result(connection.call("GetAttempt", attempt)["attempt"])


def play_session(url: str, policy: Any, env_id: str, *, token: str | None = None) -> None:
    """Plays the session of an official env that a harness made. `token` is the agent's, which is shown no result."""
    with contextlib.closing(Connection(url, token)) as connection:
        interruption = _play_session(connection, env_id, Driver(policy))
    if interruption:
        raise interruption
