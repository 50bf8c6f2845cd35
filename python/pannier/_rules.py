"""Packs the rules as the C library takes them."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Hashable, Iterable, Mapping, Set
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex, TypedDict

from . import _core
from ._columns import listed, unwrapped
from ._numbers import INT64_MAX, pack_limit

if TYPE_CHECKING:
    from ._core import PackedCapacity, PackedRules


class Rules(TypedDict, total=False):
    """The keywords of `solve` that change which selection is best."""

    minimize: bool
    min_weight: SupportsFloat | None
    exact: bool
    min_items: int | None
    max_items: int | None
    groups: Iterable[Hashable] | None
    one_per_group: bool
    required: Iterable[SupportsIndex] | None
    excluded: Iterable[SupportsIndex] | None
    allow_negative: bool
    best: int | None
    cutoff: SupportsFloat | None
    capacities: Iterable[Mapping[str, Any]] | None


_SWITCHES = {
    "minimize": _core.MINIMIZE,
    "exact": _core.EXACT,
    "one_per_group": _core.ONE_PER_GROUP,
    "allow_negative": _core.ALLOW_NEGATIVE,
}
_LIMITS = {"min_weight": _core.MIN_WEIGHT, "max_items": _core.MAX_ITEMS, "cutoff": _core.CUTOFF}
_FLAGS = dict.fromkeys(Rules.__annotations__, 0) | _SWITCHES | _LIMITS  # of every rule


def given_rules(rules: Mapping[str, Any]) -> dict[str, Any]:
    """Checks the rules' names, and drops the rules that have their default."""
    given = {}
    for name, rule in rules.items():
        if name not in _FLAGS:
            unknown = min(map(repr, rules.keys() - _FLAGS.keys()))
            raise TypeError(f"{unknown} is not a rule; the rules are {', '.join(_FLAGS)}")
        if rule is not None and (name not in _SWITCHES or rule):
            given[name] = rule
    return given


def _whole(number: Any, name: str, least: int) -> int:
    if not hasattr(number, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(number).__name__}")
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    return min(operator.index(number), INT64_MAX)


def _could_be_flags(positions: list[Any]) -> bool:
    """Whether a list of 0s and 1s is more likely a flag for each item than their positions."""
    return all(p in (0, 1) for p in positions) and positions not in ([], [0], [0, 1])


def _pack_positions(given: Any, name: str, n: int) -> bytes:
    positions = listed(list(given) if isinstance(given, Set) else given, f"{name} position")
    positions = list(map(unwrapped, positions))
    flags = f"{name} takes the items' positions, not a flag for each; numpy.flatnonzero gives them"
    if len(positions) == n and _could_be_flags(positions):
        raise TypeError(flags)
    for position in positions:
        if isinstance(getattr(position, "item", lambda p=position: p)(), bool):
            raise TypeError(flags)
        if not hasattr(position, "__index__"):
            raise TypeError(f"{name} takes the items' positions, not {type(position).__name__}")
        if not 0 <= position < n:
            raise ValueError(f"{name} has the position {position}, but there are {n} items")
    return array("q", positions).tobytes()


def _is_blank(label: Any) -> bool:
    """None, an empty string, or what stands for a missing cell: NaN is unequal to itself, and
    pandas's NA will not say."""
    label = unwrapped(label)
    try:
        return bool(label is None or label == "" or label != label)
    except TypeError:
        return True


def _pack_groups(given: Any, n: int) -> tuple[bytes, list[Hashable]]:
    packed = _core.groups(given, _is_blank) or _core.groups(listed(given, "group"), _is_blank)
    assert packed, "it takes any list"
    if (m := len(packed[0]) // 8) != n:
        raise ValueError(f"there are {n} items but {m} groups; give None for no group")
    return packed


def pack_rules(
    rules: Mapping[str, Any],
    n: int,
    kinds: tuple[str, str],
    has_capacity: bool,
    more: tuple[PackedCapacity, ...],
    hint: str,
    rows: bool,
) -> PackedRules:
    """`kinds` are of the values and the weights."""
    flags = 0 if has_capacity else _core.NO_CAPACITY
    for name in rules:
        flags |= _FLAGS[name]
    floor, cutoff = rules.get("min_weight"), rules.get("cutoff")
    groups, labels = _pack_groups(rules["groups"], n) if "groups" in rules else (None, [])
    minimize = "minimize" in rules
    return (
        flags,
        None if floor is None else pack_limit(floor, kinds[1], "min_weight", up=True),
        None if cutoff is None else pack_limit(cutoff, kinds[0], "the cutoff", up=minimize),
        _whole(rules["min_items"], "min_items", 0) if "min_items" in rules else 0,
        _whole(rules["max_items"], "max_items", 0) if "max_items" in rules else 0,
        groups,
        _pack_positions(rules["required"], "required", n) if "required" in rules else None,
        _pack_positions(rules["excluded"], "excluded", n) if "excluded" in rules else None,
        _whole(rules["best"], "best", 1) if "best" in rules else 1,
        more,
        labels,
        hint,
        rows,
    )
