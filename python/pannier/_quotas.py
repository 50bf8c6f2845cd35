"""Makes a constraint for each label of a column."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, SupportsFloat, TypeAlias

from ._constraints import read_side
from ._labels import number_labels
from ._names import column_name, labelled
from ._numbers import Column, printed_members

Limits: TypeAlias = SupportsFloat | Mapping[Any, SupportsFloat | None] | None

_MOST_LISTED = 40  # labels, in an error


def _positions_by_label(labels: Any) -> tuple[dict[Hashable, list[int]], int]:
    """In the order in which the labels first appear; and the number of rows."""
    packed, known = number_labels(labels, "label")
    numbers = array("q", packed)
    positions: dict[int, list[int]] = {}
    for i, number in enumerate(numbers):
        if number >= 0:
            positions.setdefault(number, []).append(i)
    return {known[number]: own for number, own in positions.items()}, len(numbers)


def _limits_by_label(given: Any, key: str, labels: Mapping[Hashable, object]) -> dict[Any, Any]:
    """Leaves out the labels that have no limit. A Series of pandas is a mapping here."""
    if not hasattr(given, "keys"):
        return {} if read_side(given, key) is None else dict.fromkeys(labels, given)
    limits = dict(given.items())
    if len(limits) < len(given):
        raise ValueError(f"{key} has a label twice")
    for label in limits:
        if label not in labels:
            shown = [repr(known) for known in list(labels)[:_MOST_LISTED]]
            more = f" and {len(labels) - len(shown)} more" if len(labels) > len(shown) else ""
            there = f"the labels are {', '.join(shown)}{more}" if shown else "no row has a label"
            raise ValueError(f"{key} has the label {label!r}, which no row has; {there}")
    return {label: one for label, one in limits.items() if read_side(one, key) is not None}


def quotas(
    labels: Iterable[Hashable],
    min: Limits = None,
    max: Limits = None,
    amounts: Column | None = None,
) -> list[dict[str, Any]]:
    """For `constraints`: limits on the number of items with each label, or on their `amounts`.

    `min` and `max` are each a number for every label, or a mapping by label. A label with neither
    gets no constraint, and an item whose label is None, NaN or "" is in none. A constraint is named
    by its label, after the column's name if that has one. Rows count by position, not by an index.
    """
    if min is None and max is None:
        raise TypeError("quotas needs a min or a max")
    positions, n = _positions_by_label(labels)
    sides = {
        "min": _limits_by_label(min, "min", positions),
        "max": _limits_by_label(max, "max", positions),
    }
    members = None if amounts is None else printed_members(amounts, "amount")
    if members is not None and len(members) != n:
        raise ValueError(f"there are {n} labels but {len(members)} amounts")
    column = column_name(labels)
    constraints = []
    for label, items in positions.items():
        if limits := {key: side[label] for key, side in sides.items() if label in side}:
            constraint = {"name": labelled(column, label), "items": items, **limits}
            if members is not None:
                constraint["coefficients"] = [members[i] for i in items]
            constraints.append(constraint)
    return constraints
