"""Loading a user's file, and telling where it failed."""

from __future__ import annotations

import importlib.util
import sys
import traceback
from pathlib import Path


def load_class(file: str, name: str) -> type:
    """The file may import its neighbours, as a script may."""
    path = Path(file).resolve()
    sys.path.insert(0, str(path.parent))
    # Under its own name where that is free, so that pickles of its classes load.
    spec = importlib.util.spec_from_file_location(f"_{path.stem}_file" if path.stem in sys.modules else path.stem, path)
    if spec is None or spec.loader is None:
        raise ImportError(f"{file} is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    found = getattr(module, name, None)
    if isinstance(found, type):
        return found
    own = [key for key, value in vars(module).items() if isinstance(value, type) and value.__module__ == spec.name]
    raise ImportError(f"the file has no class {name}; its classes are: {', '.join(own) or 'none'}")


def place_of(error: BaseException, file: str) -> str:
    """As " (maze.py, line 7)": the deepest line of `file` that led to the error, if any did."""
    path = Path(file).resolve()
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) == path]
    return f" ({path.name}, line {lines[-1]})" if lines else ""


def explain(error: BaseException) -> str:
    cause = f"{type(error).__name__}: {error}".rstrip(": .")
    if isinstance(error, ModuleNotFoundError):
        cause += f" in {sys.executable}, which BENCHWRIGHT_PYTHON can replace"
    return cause
