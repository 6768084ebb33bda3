"""Gymnasium envs, official scores and simulator adapters for Benchwright evaluators."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from ._connection import EvaluatorError
from ._official import OfficialResult, evaluate, play_session
from ._policy import PolicyContext
from ._spaces import Space

if TYPE_CHECKING:
    from ._env import Env, make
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

# These import Gymnasium, which every adapter's process would otherwise wait for.
_LAZY = {"Env": "._env", "make": "._env", "make_vec": "._vector"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name], __name__), name)
