"""The spaces that an adapter declares, and the terms of its observations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Iterator, Mapping

from ._arrays import Packed, flattened, numpy, pack

_SOLE_TERM = "state"
_WIDER = {
    "float16": "float32",
    "int8": "int32",
    "int16": "int32",
    "uint16": "int32",
    "uint32": "int64",
    "uint64": "int64",
}


def _bounds(given: Any) -> Any:
    """One number where all are equal, as an image's are."""
    values = [float(number) for number in flattened(given)[0]]
    return values[0] if len(set(values)) == 1 else values


def _gymnasium_fields(space: Any) -> dict[str, Any]:
    kinds = {kind.__name__ for kind in type(space).__mro__}
    if "Box" in kinds:
        return {"low": space.low, "high": space.high}
    if "MultiBinary" in kinds:
        return {"low": 0, "high": 1, "discrete": True}
    if kinds & {"Discrete", "MultiDiscrete"}:
        start = getattr(space, "start", 0)
        return {"low": start, "high": start + (space.n if "Discrete" in kinds else space.nvec) - 1, "discrete": True}
    raise TypeError(
        f"a space must be a dict with a shape, a Box, Discrete, MultiDiscrete or MultiBinary, not {space!r}"
    )


def declare(space: Any) -> dict[str, Any]:
    """One array's space as the evaluator takes it, which checks the rest."""
    if isinstance(space, dict) and "shape" in space:
        fields = dict(space)
    else:
        fields = {**_gymnasium_fields(space), "shape": space.shape, "dtype": space.dtype}
    given = fields.get("dtype", "int64" if fields.get("discrete") else "float64")
    dtype = given if isinstance(given, str) or not numpy else numpy.dtype(given).name
    bounds = {side: _bounds(fields.pop(side)) for side in ("low", "high") if side in fields}
    return {**fields, **bounds, "shape": [int(size) for size in fields["shape"]], "dtype": _WIDER.get(dtype, dtype)}


@dataclass(frozen=True)
class Term:
    """One array of an observation, and the keys that lead to it."""

    path: tuple[Any, ...]
    space: dict[str, Any]

    @property
    def name(self) -> str:
        return ".".join(map(str, self.path)) or _SOLE_TERM

    def encode(self, observation: Any) -> Packed:
        try:
            for key in self.path:
                observation = observation[key]
        except (LookupError, TypeError):
            raise ValueError(f'the observation, a {type(observation).__name__}, has no term "{self.name}"') from None
        flat, shape = flattened(observation)
        # The evaluator checks the shape, and whether doubles are values of the declared type.
        dtype = self.space["dtype"]
        return pack(flat, shape, dtype if getattr(flat, "dtype", "") == dtype else "float64")


def terms_of(space: Any, path: tuple[Any, ...] = ()) -> Iterator[Term]:
    """The arrays in a space of dicts and tuples."""
    parts = getattr(space, "spaces", space)
    if isinstance(parts, Mapping) and not isinstance(parts.get("shape"), (list, tuple)):
        for key, part in parts.items():
            yield from terms_of(part, (*path, key))
    elif isinstance(parts, tuple):
        for index, part in enumerate(parts):
            yield from terms_of(part, (*path, index))
    else:
        yield Term(path, declare(space))
