"""Packs the rules as the C library takes them."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex, TypedDict

from . import _core
from ._constraints import pack_constraints
from ._labels import number_labels
from ._names import Names, column_name
from ._numbers import INT64_MAX, pack_limit
from ._positions import pack_marked, pack_pairs

if TYPE_CHECKING:
    from ._core import PackedCapacity, PackedLinear, PackedRules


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
    constraints: Iterable[Mapping[str, Any]] | None
    needs: Iterable[Iterable[SupportsIndex]] | None
    conflicts: Iterable[Iterable[SupportsIndex]] | None
    differ_by: int | None


_SWITCHES = {
    "minimize": _core.MINIMIZE,
    "exact": _core.EXACT,
    "one_per_group": _core.ONE_PER_GROUP,
    "allow_negative": _core.ALLOW_NEGATIVE,
}
_LIMITS = {"min_weight": _core.MIN_WEIGHT, "max_items": _core.MAX_ITEMS, "cutoff": _core.CUTOFF}
_FLAGS = dict.fromkeys(Rules.__annotations__, 0) | _SWITCHES | _LIMITS  # of every rule
_LINEAR = frozenset(["constraints", "needs", "conflicts", "differ_by"])
_OF_ANY_FRONTIER = frozenset(["minimize", "groups", "one_per_group", "required", "excluded"])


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


def check_frontier_rules(rules: Mapping[str, Any], has_points: bool) -> None:
    given = given_rules(rules).keys()
    if ranking := given & {"best", "differ_by"}:
        raise ValueError(f"a frontier cannot take {min(ranking)}")
    if not has_points and (others := given - _OF_ANY_FRONTIER):
        raise ValueError(f"a frontier cannot take {min(others)} without points")


def _whole(number: Any, name: str, least: int) -> int:
    if not hasattr(number, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(number).__name__}")
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    return min(operator.index(number), INT64_MAX)


def _pack_groups(given: Any, n: int) -> tuple[bytes, list[Hashable]]:
    packed = number_labels(given, "group")
    if (m := len(packed[0]) // 8) != n:
        raise ValueError(f"there are {n} items but {m} groups; give None for no group")
    return packed


def _pack_linear(rules: Mapping[str, Any], n: int) -> PackedLinear:
    if "differ_by" in rules and "best" not in rules:
        raise ValueError("differ_by needs best, which is the number of selections to find")
    return (
        pack_constraints(rules["constraints"], n) if "constraints" in rules else None,
        pack_pairs(rules["needs"], "needs", n) if "needs" in rules else None,
        pack_pairs(rules["conflicts"], "conflicts", n) if "conflicts" in rules else None,
        _whole(rules["differ_by"], "differ_by", 1) if "differ_by" in rules else 0,
    )


def pack_rules(
    rules: Mapping[str, Any],
    n: int,
    kinds: tuple[str, str],
    has_capacity: bool,
    more: tuple[PackedCapacity, ...],
    hint: str,
    rows: bool,
    capacity_names: list[str | None],
    item_names: list[str],
) -> PackedRules:
    """`kinds` are of the values and the weights."""
    flags = 0 if has_capacity else _core.NO_CAPACITY
    for name in rules:
        flags |= _FLAGS[name]
    floor, cutoff = rules.get("min_weight"), rules.get("cutoff")
    groups, labels = _pack_groups(rules["groups"], n) if "groups" in rules else (None, [])
    required = pack_marked(rules["required"], "required", n) if "required" in rules else None
    excluded = pack_marked(rules["excluded"], "excluded", n) if "excluded" in rules else None
    linear = None if _LINEAR.isdisjoint(rules) else _pack_linear(rules, n)
    names = None
    group_column = column_name(rules["groups"]) if groups else None
    if group_column or item_names or any(capacity_names):
        needs, conflicts = linear[1:3] if linear else (None, None)
        positions = {
            "required": required,
            "excluded": excluded,
            "needs": needs,
            "conflicts": conflicts,
        }
        names = Names(capacity_names, group_column, item_names, positions)
    minimize = "minimize" in rules
    return (
        flags,
        None if floor is None else pack_limit(floor, kinds[1], "min_weight", up=True),
        None if cutoff is None else pack_limit(cutoff, kinds[0], "the cutoff", up=minimize),
        _whole(rules["min_items"], "min_items", 0) if "min_items" in rules else 0,
        _whole(rules["max_items"], "max_items", 0) if "max_items" in rules else 0,
        groups,
        required,
        excluded,
        _whole(rules["best"], "best", 1) if "best" in rules else 1,
        more,
        linear,
        labels,
        names,
        hint,
        rows,
    )
