"""Writes a trained policy as an ONNX model with its sidecar."""

from __future__ import annotations

import contextlib
import json
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator, Mapping, Sequence

from ._env import Env
from ._export_check import compare
from ._local import Source

try:
    import onnxscript  # noqa: F401 (PyTorch's exporter asks for it only once it is called)
    import torch
except ImportError as error:
    raise ImportError("ale_gym.export_onnx needs the packages torch, onnx and onnxscript.") from error

from ._export_graph import Graph, ModuleGraph

# Newer versions of PyTorch default to opsets that the runtime may not read yet.
_OPSET = 18


@contextlib.contextmanager
def _evaluating(graph: Graph) -> Iterator[None]:
    """Leaves the policy as it was, so that training can go on."""
    modes = [(module, module.training) for module in graph.modules()]
    distribution = torch.distributions.Distribution
    validates = distribution._validate_args
    # A distribution's checks branch on its values, which no exporter can follow.
    distribution.set_default_validate_args(False)
    graph.eval()
    try:
        with torch.no_grad():
            yield
    finally:
        distribution.set_default_validate_args(validates)
        for module, mode in modes:
            module.training = mode


def _graph_of(policy: Any, env: Env, terms: Sequence[str] | None, as_dict: bool, normalize: Any) -> Graph:
    known = list(env.observation_space)
    if terms is not None and (isinstance(terms, str) or not terms or not set(terms) <= set(known)):
        raise ValueError(f"terms must be a list of some of {', '.join(known)}, not {terms!r}.")
    spaces = {name: env.observation_space[name] for name in terms or known}
    if "stable_baselines3" in sys.modules:
        from ._export_sb3 import Sb3Graph, is_sb3

        if is_sb3(policy):
            return Sb3Graph(policy, spaces, env.action_space, normalize)
    if not isinstance(policy, torch.nn.Module):
        raise TypeError(f"Give a Stable-Baselines3 model or a torch.nn.Module, not a {type(policy).__name__}.")
    return ModuleGraph(policy, spaces, as_dict, normalize)


def _write(graph: Graph, observation: Mapping[str, Any], path: Path) -> None:
    tensors = graph.tensors_of(observation)
    # Only the older exporter reads TorchScript, and only where the whole model is of it.
    has_script = any(isinstance(module, torch.jit.ScriptModule) for module in graph.modules())
    torch.onnx.export(
        torch.jit.trace(graph, tensors) if has_script else graph,
        tensors,
        path,
        input_names=[each.name for each in graph.inputs],
        output_names=["actions"],
        opset_version=_OPSET,
        external_data=False,
        dynamo=not has_script,
        verbose=False,
    )
    lines = []
    for key, entries in graph.sidecar().items():
        lines += [f"{key}:\n", *(f"  {json.dumps(name)}: {json.dumps(value)}\n" for name, value in entries.items())]
    Path(f"{path}.yaml").write_text("".join(lines), "utf-8")


def export_onnx(
    policy: Any,
    path: Source,
    benchmark: Source,
    env_config: Mapping[str, Any] | None = None,
    *,
    normalize: Any = None,
    terms: Sequence[str] | None = None,
    as_dict: bool = False,
    tolerance: float = 1e-3,
) -> float:
    """Writes a Stable-Baselines3 model or a `torch.nn.Module` to `path`, and its sidecar to `path` + ".yaml".

    First `benchwright run` plays an episode of `benchmark` with them. Returns the largest difference of its actions
    from the original's. Beyond `tolerance` it raises ValueError, and writes nothing.

    `normalize` is a `VecNormalize`, by default the model's own. Where a Stable-Baselines3 model cannot tell whether it
    had one, it must be given, or be False. A policy of one array gets `terms` end to end, by default all. With
    `as_dict`, a module gets a dict of them instead.
    """
    target = Path(path)
    if target.suffix != ".onnx":
        raise ValueError(f"The model's name must end in .onnx, which {target.name} does not.")
    with Env(None, benchmark, env_config) as env:
        graph = _graph_of(policy, env, terms, as_dict, normalize)
        target.parent.mkdir(parents=True, exist_ok=True)
        with _evaluating(graph), tempfile.TemporaryDirectory(prefix=".ale-gym-", dir=target.parent) as folder:
            draft = Path(folder, target.name).resolve()
            observation = env.reset(seed=0)[0]
            # So that a policy that does not fit fails with its own error, and not the exporter's.
            graph.original(observation)
            _write(graph, observation, draft)
            difference = compare(draft, graph.original, env, benchmark, env_config, tolerance)
            for ending in (".yaml", ""):
                Path(f"{draft}{ending}").replace(f"{target}{ending}")
    return difference
