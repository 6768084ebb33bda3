"""For the interactive mode: benchwright submit task.yaml --policy policy.py:Policy"""

from __future__ import annotations

from typing import Any


class Policy:
    def act(self, observation: dict[str, Any]) -> list[float]:
        return [5 * (observation["goal"][0] - observation["x"][0])]
