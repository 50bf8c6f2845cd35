"""Packs the positions of items, alone or in pairs."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Set
from typing import Any

from . import _core
from ._columns import listed, unwrapped


def flags_error(name: str) -> TypeError:
    return TypeError(
        f"{name} takes the items' positions, not a flag for each; numpy.flatnonzero gives them"
    )


def _members(given: Any, name: str) -> list[Any]:
    positions = listed(list(given) if isinstance(given, Set) else given, f"{name} position")
    return list(map(unwrapped, positions))


def read_positions(given: Any, name: str, n: int) -> array[int]:
    if (packed := _core.positions(given, n)) is not None:
        return array("q", packed)
    if isinstance(given, range):  # an end is wrong, and the rest may be too long to list
        given = [given[0], given[-1]]
    positions = _members(given, name)
    for position in positions:
        scalar = getattr(position, "ndim", 0) == 0
        if scalar and isinstance(getattr(position, "item", lambda p=position: p)(), bool):
            raise flags_error(name)
        if not scalar or not hasattr(position, "__index__"):
            raise TypeError(f"{name} takes the items' positions, not {type(position).__name__}")
        if not 0 <= position < n:
            raise ValueError(f"{name} has the position {position}, but there are {n} items")
    return array("q", positions)


def pack_marked(given: Any, name: str, n: int) -> bytes:
    """A list of n 0s and 1s is more likely a flag for each item than their positions."""
    positions = _members(given, name)
    if len(positions) == n and all(p in (0, 1) for p in positions) and positions != [0, 1][:n]:
        raise flags_error(name)
    return read_positions(positions, name, n).tobytes()


def _read_pair(given: Any, name: str, n: int) -> bytes:
    sized = hasattr(given, "__len__") and getattr(given, "ndim", 1) == 1
    if isinstance(given, str | bytes | Mapping | Set) or not sized:
        raise TypeError(f"{name} must be a pair of positions, not {type(given).__name__}")
    if len(given) != 2:
        raise ValueError(f"{name} must be a pair of positions, but its length is {len(given)}")
    return read_positions(given, name, n).tobytes()


def pack_pairs(given: Any, name: str, n: int) -> bytes:
    """From an array or a table with two columns, or any collection of pairs."""
    shape = tuple(getattr(given, "shape", ()))
    if len(shape) > 1:
        if shape[1:] != (2,):
            raise ValueError(f"{name} must have the shape (m, 2), not {shape}")
        if hasattr(given, "column_names"):  # pyarrow's table
            given = zip(*(column.to_pylist() for column in given.columns), strict=True)
        else:
            given = given.to_numpy() if hasattr(given, "to_numpy") else given
            if hasattr(given, "reshape") and (flat := _core.positions(given.reshape(-1), n)):
                return flat
            given = given.tolist()
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise TypeError(f"{name} must be a sequence of pairs, not {type(given).__name__}")
    pairs = tuple(given)
    return _core.pairs(pairs, n) or b"".join(
        _read_pair(pair, f"{name}[{i}]", n) for i, pair in enumerate(pairs)
    )
