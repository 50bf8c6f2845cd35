"""Checks a problem's parts against each other, and packs them."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsFloat

from ._numbers import (
    INT64_MAX,
    Column,
    Number,
    check_finite,
    column_length,
    is_exact_in,
    listed,
    pack_column,
    pack_counts,
    pack_limit,
    plain,
    to_decimal,
)
from ._rules import given_rules, pack_rules

if TYPE_CHECKING:
    from ._core import Packed, PackedCapacity


class Posed(NamedTuple):
    packed: Packed
    labels: list[Hashable]  # of the groups, by their numbers
    hint: str = ""  # to follow a message that nothing obeys the rules
    rows: bool = False  # the weights came as rows


def _pack_capacity(capacity: Number, kind: str, weights: bytes, counts: bytes | None) -> bytes:
    """One beyond 64 bits is as good as one just beyond the weights' total."""
    if kind == "q" and capacity > INT64_MAX:
        sizes = array("q", weights)
        copies = array("q", counts) if counts else [1] * len(sizes)
        total = sum(abs(w) * k for w, k in zip(sizes, copies, strict=True))
        capacity = min(capacity, INT64_MAX if total < INT64_MAX else total)
    return pack_limit(capacity, kind, "the capacity", up=False)


def _read_capacity(given: SupportsFloat, rules: Mapping[str, Any]) -> Number:
    capacity = given if type(given) is int else plain(given, "the capacity")
    check_finite(capacity, "the capacity")
    if capacity < 0 and "allow_negative" not in rules:
        raise ValueError("the capacity is negative; if that is meant, set allow_negative")
    return capacity


def _is_sequence(capacity: Any) -> bool:
    scalar = isinstance(capacity, str | bytes) or getattr(capacity, "ndim", 1) == 0
    return isinstance(capacity, Iterable) and not scalar


def _split_rows(weights: Any, capacity: Any) -> list[dict[str, Any]]:
    limits = listed(capacity, "limit")
    if not isinstance(weights, Iterable) or getattr(weights, "ndim", 2) != 2:
        raise TypeError("with a sequence of capacities, give a row of weights for each")
    rows = list(weights.to_numpy() if hasattr(weights, "to_numpy") else weights)
    if len(rows) != len(limits) or not rows:
        raise ValueError(f"there are {len(limits)} capacities but {len(rows)} rows of weights")
    return [{"weights": row, "capacity": c} for row, c in zip(rows, limits, strict=True)]


def _pack_further(
    given: Any, n: int, counts: bytes | None, rules: Mapping[str, Any]
) -> PackedCapacity:
    if not isinstance(given, Mapping) or given.keys() - {"name"} != {"weights", "capacity"}:
        raise TypeError('each of the capacities must be {"weights": [...], "capacity": C}')
    kind, weights = pack_column(given["weights"], "weight")
    if (m := column_length(kind, weights)) != n:
        raise ValueError(f"there are {n} items but a row of {m} weights")
    limit = _read_capacity(given["capacity"], rules)
    return kind, weights, _pack_capacity(limit, kind, weights, counts)


def pose(
    values: Column | None,
    weights: Any,
    capacity: Any,
    counts: Iterable[SupportsFloat | None] | None = None,
    rules: Mapping[str, Any] | None = None,
    *,
    frontier: bool = False,
) -> Posed:
    rules = given_rules(rules) if rules else {}
    rows = type(capacity) is not int and _is_sequence(capacity)
    if rows:
        first, *rest = _split_rows(weights, capacity)
        weights, capacity = first["weights"], first["capacity"]
        rules |= {"capacities": [*rest, *rules.get("capacities", ())]}
    fewest = values is None and "exact" in rules
    value_kind, value_bytes = pack_column([] if fewest else values, "value")
    weight_kind, weight_bytes = pack_column(weights, "weight")
    count_bytes = None if counts is None else pack_counts(counts)
    m = column_length(weight_kind, weight_bytes)
    if fewest:
        value_bytes, rules["minimize"] = array("q", [1]).tobytes() * m, True
    n = column_length(value_kind, value_bytes)
    if m != n:
        raise ValueError(f"there are {n} values but {m} weights")
    if count_bytes is not None and len(count_bytes) != 8 * n:
        raise ValueError(f"there are {n} values but {len(count_bytes) // 8} counts")
    if capacity is None and ("groups" if frontier else "min_weight") not in rules:
        raise TypeError(
            f"the capacity can be None only with {'groups' if frontier else 'min_weight'}"
        )
    limit = 0 if capacity is None else _read_capacity(capacity, rules)
    exact = "exact" in rules
    if exact and not is_exact_in(weight_kind, limit):  # decimals can hold both
        decimals = list(map(to_decimal, array(weight_kind, weight_bytes)))
        weight_kind, weight_bytes = "t", pack_column(decimals, "weight")[1]
    packed_limit = _pack_capacity(limit, weight_kind, weight_bytes, count_bytes)
    columns = value_kind, value_bytes, weight_kind, weight_bytes, packed_limit, count_bytes
    if not rules:
        return Posed((*columns, None), [])
    more = tuple(_pack_further(one, n, count_bytes, rules) for one in rules.get("capacities", ()))
    kinds = value_kind, weight_kind
    packed_rules, labels = pack_rules(rules, n, kinds, capacity is not None, more)
    binary = exact and (weight_kind == "d" or isinstance(limit, float))
    hint = "; floats are binary fractions, so give money as Decimals or whole cents" * binary
    return Posed((*columns, packed_rules), labels, hint, rows)
