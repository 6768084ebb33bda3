"""The files that decide an adapter's scores, and so its digest."""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib.util
import os
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Iterable, Iterator

_STANDARD_LIBRARY = Path(os.__file__).parent
_SITE_FOLDERS = {"site-packages", "dist-packages"}


def _is_in_site(path: Path) -> bool:
    return not _SITE_FOLDERS.isdisjoint(path.parts)


@functools.lru_cache(maxsize=None)
def _installed_in(folder: Path) -> dict[str, list[Path]]:
    """For each top-level module, the metadata files of the distributions that put it into `folder`."""
    found: dict[str, list[Path]] = {}
    # Elsewhere an egg-info marks an editable project, whose code changes under one version.
    eggs = folder.glob("*.egg-info/top_level.txt") if _is_in_site(folder) else ()
    for listing in (*folder.glob("*.dist-info/RECORD"), *eggs):
        metadata = listing.with_name("METADATA" if listing.name == "RECORD" else "PKG-INFO")
        for module in {line.split("/")[0].split(".")[0] for line in listing.read_text("utf-8").splitlines()}:
            found.setdefault(module, []).append(metadata)
    return found


def _places_of(spec: ModuleSpec) -> list[Path]:
    places = spec.submodule_search_locations or ([spec.origin] if spec.has_location and spec.origin else [])
    return [Path(place) for place in places]


def _imports_of(file: Path, package: str) -> Iterator[str]:
    """Those inside functions too, which loading the file does not run."""
    with contextlib.suppress(SyntaxError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                parents = package.split(".")
                base = parents[: max(0, len(parents) + 1 - node.level)] if node.level else []
                yield from (".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names)


class _Search:
    def __init__(self) -> None:
        self.files: dict[str, str] = {}
        self.pending: list[str] = []
        self._own: dict[str, ModuleSpec | None] = {"ale_gym": None}

    def own_spec(self, name: str) -> ModuleSpec | None:
        """Notes the module and its parents, without running any. Gives nothing for one that is not the user's own."""
        if name not in self._own:
            parent, _, last = name.rpartition(".")
            if parent:
                above = self.own_spec(parent)
                folders = above and above.submodule_search_locations
                spec = PathFinder.find_spec(last, list(folders)) if folders else None
            else:
                spec = self._top_level(name)
            self._own[name] = spec
            if spec and spec.has_location and spec.origin and os.path.isfile(spec.origin):
                self.files[f"module:{name}"] = spec.origin
                if spec.origin.endswith(".py"):
                    self.pending += _imports_of(Path(spec.origin), name if spec.submodule_search_locations else parent)
        return self._own[name]

    def _top_level(self, name: str) -> ModuleSpec | None:
        try:
            spec = importlib.util.find_spec(name)
        except (ImportError, ValueError):
            return None
        places = _places_of(spec) if spec else []
        installed = [metadata for place in places for metadata in _installed_in(place.parent).get(name, ())]
        self.files.update({f"package:{each.parent.name}": str(each) for each in installed if each.is_file()})
        is_standard = all(_STANDARD_LIBRARY in place.parents and not _is_in_site(place) for place in places)
        return None if installed or is_standard else spec


def sources_of(modules: Iterable[str]) -> dict[str, str]:
    """By a name that does not depend on where they lie: the user's own modules among these and all that they import,
    and for each installed package among them its metadata, which holds its version."""
    search = _Search()
    search.pending += modules
    while search.pending:
        search.own_spec(search.pending.pop())
    return search.files
