"""Checks a problem's parts against each other, and packs them."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsFloat

from . import _core
from ._columns import weights_for_each
from ._numbers import (
    INT64_MAX,
    Column,
    Number,
    PackedColumn,
    are_short,
    is_exact_in,
    pack_column,
    pack_counts,
    pack_limit,
    read_limit,
    to_decimal,
)
from ._rules import given_rules, pack_rules

if TYPE_CHECKING:
    from ._core import Packed


class PackedProblem(NamedTuple):
    packed: Packed
    columns: list[PackedColumn]  # the values, then the weights under each capacity
    labels: list[Hashable]  # of the groups, by their numbers
    hint: str = ""  # to follow a message that nothing obeys the rules
    rows: bool = False  # the weights came as rows


def _pack_capacity(capacity: Number, weights: PackedColumn, counts: bytes | None) -> bytes:
    """A capacity beyond 64 bits is lowered to one that still holds every item, if that fits."""
    if weights.kind == "q" and capacity > INT64_MAX:
        sizes = array("q", weights.data)
        copies = array("q", counts) if counts else [1] * len(sizes)
        total = sum(abs(w) * k for w, k in zip(sizes, copies, strict=True))
        capacity = min(capacity, INT64_MAX if total < INT64_MAX else total)
    return pack_limit(capacity, weights.kind, "the capacity", up=False)


def _read_capacity(given: SupportsFloat, kind: str, rules: Mapping[str, Any]) -> Number:
    capacity = read_limit(given, kind, "the capacity")
    if capacity < 0 and "allow_negative" not in rules:
        raise ValueError("the capacity is negative; if that is meant, set allow_negative")
    return capacity


def _is_sequence(capacity: Any) -> bool:
    scalar = isinstance(capacity, str | bytes) or getattr(capacity, "ndim", 1) == 0
    return isinstance(capacity, Iterable) and not scalar


def _pack_further(
    given: Any, n: int, counts: bytes | None, rules: Mapping[str, Any]
) -> tuple[PackedColumn, bytes]:
    if not isinstance(given, Mapping) or given.keys() - {"name"} != {"weights", "capacity"}:
        raise TypeError('each of the capacities must be {"weights": [...], "capacity": C}')
    weights = pack_column(given["weights"], "weight")
    if weights.length() != n:
        raise ValueError(f"there are {n} items but a row of {weights.length()} weights")
    return weights, _pack_capacity(
        _read_capacity(given["capacity"], weights.kind, rules), weights, counts
    )


def _hint_for_no_match(weights: PackedColumn, total: Any) -> str:
    if weights.kind == "d" and _core.short_decimals(weights.data) is None:
        return (
            "; some weights have over 15 digits, so all mean binary fractions: "
            "round them, or give money as Decimals"
        )
    if isinstance(total, float) and not are_short([total]):
        return f"; the total is {float(total)!r}, so round it if it is a sum of floats"
    return ""


def _check_omissions(weights: Any, capacity: Any, rules: Mapping[str, Any], frontier: bool) -> None:
    """Without a capacity, some other rule must limit the selection."""
    limits = ["groups"] if frontier else ["min_weight", "groups", "min_items", "max_items"]
    if capacity is None and "exact" in rules:
        raise TypeError("exact needs a capacity, which is the total to match")
    if capacity is None and rules.keys().isdisjoint(limits):
        raise TypeError(f"the capacity can be None only with {' or '.join(limits)}")
    if weights is None and (capacity is not None or "min_weight" in rules or frontier):
        raise TypeError("the weights can be None only where nothing limits the weight")


def pack_problem(
    values: Column | None,
    weights: Any,
    capacity: Any,
    counts: Iterable[SupportsFloat | None] | None = None,
    rules: Mapping[str, Any] | None = None,
    *,
    frontier: bool = False,
) -> PackedProblem:
    rules = given_rules(rules) if rules else {}
    rows = type(capacity) is not int and _is_sequence(capacity)
    if rows:
        (weights, capacity), *rest = weights_for_each(weights, values, capacity)
        further = [{"weights": row, "capacity": limit} for row, limit in rest]
        rules |= {"capacities": [*further, *rules.get("capacities", ())]}
    _check_omissions(weights, capacity, rules, frontier)
    fewest = values is None and "exact" in rules
    value_column = pack_column([] if fewest else values, "value")
    if weights is None:
        weight_column = PackedColumn("q", bytes(8 * value_column.length()))
    else:
        weight_column = pack_column(weights, "weight")
    count_bytes = None if counts is None else pack_counts(counts)
    m = weight_column.length()
    if fewest:
        value_column, rules["minimize"] = PackedColumn("q", array("q", [1]).tobytes() * m), True
    n = value_column.length()
    if m != n:
        raise ValueError(f"there are {n} values but {m} weights")
    if count_bytes is not None and len(count_bytes) != 8 * n:
        raise ValueError(f"there are {n} values but {len(count_bytes) // 8} counts")
    limit = 0 if capacity is None else _read_capacity(capacity, weight_column.kind, rules)
    exact = "exact" in rules
    hint = _hint_for_no_match(weight_column, capacity) if exact else ""
    if exact and not is_exact_in(weight_column.kind, limit):  # decimals can hold both
        decimals = list(map(to_decimal, array(weight_column.kind, weight_column.data)))
        weight_column = pack_column(decimals, "weight") if decimals else PackedColumn("t", b"")
    packed_limit = _pack_capacity(limit, weight_column, count_bytes)
    arrays = *value_column[:2], *weight_column[:2], packed_limit, count_bytes
    columns = [value_column, weight_column]
    if not rules:
        return PackedProblem((*arrays, None), columns, [])
    more = [_pack_further(one, n, count_bytes, rules) for one in rules.get("capacities", ())]
    columns += [row for row, _ in more]
    packed_rules, labels = pack_rules(
        rules,
        n,
        (value_column.kind, weight_column.kind),
        capacity is not None,
        tuple((row.kind, row.data, limit) for row, limit in more),
    )
    return PackedProblem((*arrays, packed_rules), columns, labels, hint, rows)
