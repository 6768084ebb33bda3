"""Holds an exported model against its original, in the runtime that will score it."""

from __future__ import annotations

import json
import os
import subprocess
import zipfile
from pathlib import Path
from typing import Any, Callable, Mapping

import numpy

from ._command import child_environment, find_command
from ._connection import EvaluatorError, to_json
from ._env import Env
from ._local import Source

_SEED = 0


def _play(model: Path, benchmark: Source, env_config: Mapping[str, Any] | None) -> Any:
    """The actions of one episode, end to end."""
    recording = model.with_name("episode.bwr")
    options = {"policy": model, "episodes": 1, "seed": _SEED, "workers": 1, "record": recording}
    flags = [f"--{key}={value}" for key, value in {**options, "env-config": to_json(env_config or {}).decode()}.items()]
    command = [*find_command(), "run", "--json", *flags, "--", os.fspath(benchmark)]
    done = subprocess.run(command, capture_output=True, env=child_environment(), check=False)
    if done.returncode != 0:
        report = json.loads(done.stdout[done.stdout.find(b"{") :]) if b"{" in done.stdout else {}
        cause = report.get("message", done.stderr.decode(errors="replace").strip())
        raise EvaluatorError(report.get("code", "simulator-stopped"), f"The exported model does not run. {cause}")
    with zipfile.ZipFile(recording) as entries:
        return numpy.frombuffer(entries.read("episodes/0/actions"), "<f8")


def compare(
    model: Path,
    original: Callable[[dict[str, Any]], Any],
    env: Env,
    benchmark: Source,
    env_config: Mapping[str, Any] | None,
    tolerance: float,
) -> float:
    """Follows the model's episode in `env`, so that both see the same observations. Gives the largest difference."""
    space = env.action_space
    width = int(numpy.prod(space.shape))
    low, high = (numpy.ravel(getattr(space, side, end)) for side, end in (("low", -numpy.inf), ("high", numpy.inf)))
    observation = env.reset(seed=_SEED)[0]
    largest = 0.0
    chunk: list[Any] = []
    for step, played in enumerate(_play(model, benchmark, env_config).reshape(-1, width)):
        chunk = chunk or list(numpy.reshape(original(observation), (-1, width)))
        # A recording holds actions as they were applied.
        wanted, given = numpy.clip(chunk.pop(0), low, high), numpy.clip(played, low, high)
        difference = float(numpy.abs(wanted - given).max())
        if not difference <= tolerance:
            raise ValueError(
                f"At step {step} the exported model gives {given.round(5).tolist()} and the original "
                f"{wanted.round(5).tolist()}, so nothing was written. A policy must keep no state between steps, "
                "and must not branch on an observation's values in Python."
            )
        largest = max(largest, difference)
        observation = env.step(played.reshape(space.shape))[0]
    return largest
