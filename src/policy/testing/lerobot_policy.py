"""A policy that faults unless its observation is as LeRobot's LIBERO processor gives it."""

from __future__ import annotations

from typing import Any

SHAPES = {
    "observation.images.image": (3, 256, 256),
    "observation.images.image2": (3, 256, 256),
    "observation.state": (8,),
}


class Policy:
    def act(self, observation: dict[str, Any]) -> list[float]:
        assert observation.pop("task").startswith("pick up")
        assert {key: term.shape for key, term in observation.items()} == SHAPES
        assert all(term.dtype == "float32" for term in observation.values())
        assert 0.5 < observation["observation.images.image"].max() <= 1
        return [0.0] * 7
