"""Gymnasium's ids for our envs."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import gymnasium


def register() -> None:
    """An id has one slash, so a suite's becomes a hyphen. `benchwright/any` takes the arguments of `make`."""
    names = Path(__file__).with_name("benchmarks.txt").read_text("utf-8").split()
    arguments = {name.replace("/", "-"): {"benchmark": name} for name in names}
    # Our vector env needs Gymnasium 1.1. Before that `make_vec` falls back on its own, and 0.27 refuses the keyword.
    has_vector = hasattr(gymnasium.vector, "AutoresetMode")
    vector: dict[str, Any] = {"vector_entry_point": "ale_gym._vector:VectorEnv"} if has_vector else {}
    for name, keywords in {**arguments, "any": {}}.items():
        gymnasium.register(f"benchwright/{name}", "ale_gym._env:Env", kwargs=keywords, **vector)
