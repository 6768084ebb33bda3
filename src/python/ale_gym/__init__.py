"""Gymnasium envs, official scores and simulator adapters for Benchwright evaluators."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from typing import TYPE_CHECKING

from ._connection import EvaluatorError
from ._official import OfficialResult, evaluate, play_session
from ._policy import PolicyContext
from ._spaces import Space

if TYPE_CHECKING:
    from ._env import Env, make
    from ._export import export_onnx as export_onnx
    from ._sb3 import make_sb3 as make_sb3
    from ._vector import make_vec

__all__ = [
    "Env",
    "EvaluatorError",
    "OfficialResult",
    "PolicyContext",
    "Space",
    "evaluate",
    "make",
    "make_vec",
    "play_session",
]

# These import packages that may be missing, or slow to load.
_LAZY = {"Env": "._env", "export_onnx": "._export", "make": "._env", "make_sb3": "._sb3", "make_vec": "._vector"}

# The process of an adapter or a policy is started with this option, and need not wait for Gymnasium.
if "ale_gym_host" not in sys._xoptions and importlib.util.find_spec("gymnasium"):
    from ._registration import register

    register()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name], __name__), name)
