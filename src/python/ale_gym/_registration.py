"""Gymnasium's ids for our envs."""

from __future__ import annotations

from pathlib import Path

import gymnasium


def register() -> None:
    """An id has one slash, so a suite's becomes a hyphen. `benchwright/any` takes the arguments of `make`."""
    names = Path(__file__).with_name("benchmarks.txt").read_text("utf-8").split()
    arguments = {name.replace("/", "-"): {"benchmark": name} for name in names}
    for name, keywords in {**arguments, "any": {}}.items():
        gymnasium.register(
            f"benchwright/{name}", "ale_gym._env:Env", vector_entry_point="ale_gym._vector:VectorEnv", kwargs=keywords
        )
