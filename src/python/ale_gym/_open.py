"""From the arguments of `make` to the envs behind it."""

from __future__ import annotations

import numbers
from typing import Any, Mapping

from ._batch import Batch
from ._local import Source, connect, is_adapter, split_address
from ._local_batch import RENDER_MODES, LocalBatch, View
from ._remote_env import RemoteBatch

_MOST_ENVS = 10_000
_LONGEST_SIDE = 2048
# Stable-Baselines3's make_vec_env asks for a render_mode by itself, so leaving it out is not enough.
_NO_RENDER_ON_EVALUATOR = (
    "An env on an evaluator cannot render. Pass render_mode=None. "
    "For pictures, make the env without an address, or read a camera term of its observation."
)
_NO_RENDER_OF_ADAPTER = (
    "An adapter's env cannot render. Pass render_mode=None. "
    "For pictures, have the adapter put them in its observation, or render with the simulator itself."
)


def _whole(name: str, value: Any, most: int) -> int:
    if not isinstance(value, numbers.Integral) or not 1 <= int(value) <= most:
        raise ValueError(f"{name} must be a whole number from 1 to {most}, not {value!r}.")
    return int(value)


def open_batch(
    url: Source | None,
    benchmark: Source,
    env_config: Mapping[str, Any] | None,
    num_envs: int,
    *,
    token: str | None = None,
    scenario: str = "",
    float32: bool = False,
    render_mode: str | None = None,
    camera_name: str | None = None,
    width: int = 480,
    height: int = 480,
    num_processes: int | None = None,
    **unknown: Any,
) -> Batch:
    if unknown:
        key = next(iter(unknown))
        raise TypeError(f'There is no keyword {key}. Give a benchmark\'s parameter as env_config={{"{key}": ...}}.')
    count = _whole("num_envs", num_envs, _MOST_ENVS)
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode must be one of {', '.join(RENDER_MODES)}, not {render_mode!r}.")
    address, name = split_address(url, benchmark)
    if not address and not is_adapter(name):
        sides = _whole("width", width, _LONGEST_SIDE), _whole("height", height, _LONGEST_SIDE)
        view = View(render_mode, camera_name, *sides) if render_mode else None
        processes = None if num_processes is None else _whole("num_processes", num_processes, _MOST_ENVS)
        opening = {"benchmark": name, "env_config": dict(env_config or {}), "scenario": scenario}
        return LocalBatch(opening, count, float32, view, processes)
    if render_mode:
        raise ValueError(_NO_RENDER_ON_EVALUATOR if address else _NO_RENDER_OF_ADAPTER)
    connection, name = connect(url, benchmark, token)
    request = {"benchmark": name, "envConfig": dict(env_config or {}), "scenario": scenario}
    return RemoteBatch(connection, request, count, float32)


def metadata_of(batch: Batch) -> dict[str, Any]:
    """Gymnasium's."""
    if batch.control_period is None:
        return {"render_modes": []}
    return {"render_modes": RENDER_MODES, "render_fps": round(1 / batch.control_period, 6)}
