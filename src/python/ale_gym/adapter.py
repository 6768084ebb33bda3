"""The base classes of a simulator behind `benchwright serve --adapter FILE.py:CLASS`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Mapping, Sequence

__all__ = ["EnvAdapter", "EvalResult"]


@dataclass
class EvalResult:
    """What an adapter measured. A declared safety metric that is missing from it gives the factor 0."""

    metrics: Mapping[str, float]


class EnvAdapter:
    """A simulator. The evaluator does the validation, hidden seeds, scoring and storage.

    `reset`, `step`, `episode_success` and `metrics` declare the interactive mode, and `run_batch_eval` the batch mode.
    """

    env_config_schema: Mapping[str, Any] = {}
    metric_name: str = "success_rate"
    metric_direction: str | None = None
    """`higher` or `lower`. Without it, as in `metric_menu`, or else higher."""
    metric_menu: Mapping[str, Any] | None = None
    safety_metrics: Mapping[str, Any] | None = None
    seed_bits: int = 32
    """The width of hidden seeds. NumPy's legacy seeding takes only 32, which can be searched. Receipts record it."""
    data_files: Sequence[str] = ()
    """Files and folders that decide its scores, relative to its own file. Its digest covers them and what it imports."""

    # These may be set in the constructor. A space is Gymnasium's, or a dict of shape, dtype, low, high and discrete.
    observation_space: Any = {}
    action_space: Any = {"shape": [0]}
    max_steps: int = 1000
    instruction: str = ""
    """`reset` may set it for each episode."""
    reset_info: Mapping[str, Any] = {}
    """What `reset` may set as its `info`."""
    clips_actions: bool = True
    """Where false, `step` gets real numbers as the policy gave them, so that it can penalise those out of bounds."""
    # The digest leaves this package out, so the adapters in it count the changes of their rules.
    _benchwright_revision = 1

    def __init__(self, env_config: dict[str, Any]) -> None:
        """`env_config` is resolved. For a batch, its `_eval_seeds` lists the hidden seeds."""
        self.env_config = env_config

    def reset(self, seed: int, options: dict[str, Any]) -> Any:
        """Returns the first observation."""
        raise NotImplementedError

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Returns observation, reward, terminated, truncated and info. `action` is finite, and by default in bounds."""
        raise NotImplementedError

    def episode_success(self, info: dict[str, Any]) -> bool:
        """Asked with the last step's info."""
        raise NotImplementedError

    def episode_failure(self, info: dict[str, Any]) -> bool:
        """Whether it ended in a failure, such as a fall, which then never improves the task's metric or a safety metric."""
        return False

    def metrics(self, episodes: list[dict[str, Any]]) -> EvalResult:
        """Each episode has success, reward, steps, info (the last; empty if it took no step) and fault."""
        raise NotImplementedError

    def run_batch_eval(self, submission_dir: str) -> EvalResult:
        """`submission_dir` holds a private copy of what was submitted."""
        raise NotImplementedError

    def close(self) -> None:
        """Releases what the simulator holds. Its process ends afterwards in any case."""
