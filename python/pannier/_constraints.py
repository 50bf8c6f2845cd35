"""Converts the constraints that _core does not take as they are, or says what is wrong."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any

from . import _core
from ._columns import listed
from ._numbers import Number, convert_column, pack_limit, plain, to_decimal
from ._positions import flags_error, read_positions

if TYPE_CHECKING:
    from ._core import PackedColumn, PackedConstraint

_KEYS = ("items", "coefficients", "min", "max", "name")
# From this many items on, a 0 or a 1 for each is taken for flags, and not for repeated positions.
_LEAST_FLAGS = 8


def _check_keys(given: Any) -> None:
    if not isinstance(given, Mapping):
        raise TypeError(f"it must be a dict, not {type(given).__name__}")
    if unknown := [key for key in given if key not in _KEYS]:
        raise TypeError(f"{unknown[0]!r} is not a key; the keys are {', '.join(_KEYS)}")
    if given.get("items") is None:
        raise TypeError("items is missing")
    for key in "items", "coefficients":
        if isinstance(given.get(key), Iterator):  # a second solve would find it empty
            raise TypeError(f"{key} can be read only once; give a list")
    if isinstance(given["items"], Set) and given.get("coefficients") is not None:
        raise TypeError("items is a set, which has no order for the coefficients to follow")


def _read_name(name: Any) -> str | None:
    if name is None:
        return None
    if not isinstance(name, str):
        raise TypeError(f"the name must be a str, not {type(name).__name__}")
    if name.encode(errors="replace").decode() != name:
        raise ValueError("the name is not valid Unicode")
    return name


def _pack_coefficients(given: Any, items: Sequence[int]) -> PackedColumn:
    if (count := len(listed(given, "coefficient"))) != len(items):
        raise ValueError(f"there are {len(items)} items but {count} coefficients")
    return convert_column(given, "coefficient", items)


def read_side(given: Any, key: str) -> Number | None:
    """None for no limit, as are a min of minus infinity and a max of infinity."""
    if given is None:
        return None
    limit = plain(given, key)
    endless = to_decimal(math.inf if key == "max" else -math.inf)
    return None if to_decimal(limit).compare_total(endless) == 0 else limit


def _convert(given: Any, n: int) -> PackedConstraint:
    _check_keys(given)
    items = read_positions(given["items"], "items", n)
    if len(items) == n >= _LEAST_FLAGS and max(items) <= 1:
        raise flags_error("items")
    coefficients = given.get("coefficients")
    column = None if coefficients is None else _pack_coefficients(coefficients, items)
    kind = column[0] if column else "q"
    least, most = (read_side(given.get(key), key) for key in ("min", "max"))
    if least is None and most is None:
        raise ValueError("it needs a min or a max")
    return (
        items.tobytes(),
        column,
        None if least is None else pack_limit(given["min"], kind, "min", up=True),
        None if most is None else pack_limit(given["max"], kind, "max", up=False),
        _read_name(given.get("name")),
        least,
        most,
    )


def convert_constraint(given: Any, position: int, n: int) -> PackedConstraint:
    try:
        return _convert(given, n)
    except (TypeError, ValueError) as error:
        name = given.get("name") if isinstance(given, Mapping) else None
        called = f"constraints[{position}]" + (f" ({name!r})" if isinstance(name, str) else "")
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{called}: {error}") from None


def pack_constraints(given: Any, n: int) -> list[PackedConstraint]:
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise TypeError(f"constraints must be a list of dicts, not {type(given).__name__}")
    constraints = tuple(given)
    if len(constraints) > _core.MOST_CONSTRAINTS:
        raise ValueError(f"there are more than {_core.MOST_CONSTRAINTS} constraints")
    return _core.constraints(constraints, n)
