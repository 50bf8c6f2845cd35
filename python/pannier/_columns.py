"""Takes the members out of lists, arrays, and the columns of pandas, polars and pyarrow."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import Any

from ._names import column_name

_NOT_COLUMNS = (str, bytes, Mapping, Set)


def unwrapped(member: Any) -> Any:
    """None for a member that is null or masked, and a Python object for one of pyarrow's."""
    if hasattr(member, "as_py"):
        return member.as_py()
    return None if getattr(member, "ndim", None) == 0 and getattr(member, "mask", False) else member


def listed(column: Any, noun: str) -> list[Any]:
    if isinstance(column, list):
        return column
    if isinstance(column, _NOT_COLUMNS) or not isinstance(column, Iterable):
        members = "labels" if noun in ("group", "label") else "numbers"
        raise TypeError(f"the {noun}s must be a sequence of {members}, not {type(column).__name__}")
    if getattr(column, "ndim", 1) != 1 or _is_table(column):
        raise ValueError(f"the {noun}s must have one dimension")
    for method in ("to_pylist", "tolist", "to_list"):
        if hasattr(column, method):
            return list(getattr(column, method)())
    return list(column)


def can_hold_none(column: Any) -> bool:
    """Whether a None in it is one that the caller wrote. In a column of numbers it is a gap."""
    if hasattr(column, "to_pylist") or hasattr(column, "filled"):
        return False
    return str(getattr(column, "dtype", "object")).lower() == "object"


def _is_table(weights: Any) -> bool:
    return hasattr(weights, "columns") and len(getattr(weights, "shape", ())) == 2


def _same_labels(one: Any, other: Any) -> bool:
    return len(one) == len(other) and set(one) == set(other)


def _is_numbered(labels: Any) -> bool:
    return list(labels) == list(range(len(labels)))


def _has_a_row_for_each_item(table: Any, values: Any, capacity: Any, capacities: int) -> bool:
    height, width = table.shape
    if height != width or not hasattr(table, "iloc"):
        return bool(width == capacities)
    # A square DataFrame: the labels of the capacities or the values tell, or else its own do.
    for given, own, other in (
        (capacity, table.columns, table.index),
        (values, table.index, table.columns),
    ):
        if hasattr(given, "iloc"):
            fits = _same_labels(given.index, own)
            if fits != _same_labels(given.index, other):
                return fits
    if width > 1 and _is_numbered(table.index) == _is_numbered(table.columns):
        raise ValueError(
            "the weights are a square DataFrame, which could have the items in its rows or its "
            "columns; give a list with the weights for each capacity"
        )
    return _is_numbered(table.index)


def _check_labels(table: Any, values: Any, capacity: Any) -> None:
    """Rows are paired by position, so pandas labels that pair them differently are an error."""
    shared = hasattr(values, "iloc") and _same_labels(values.index, table.index)
    if shared and list(values.index) != list(table.index):
        raise ValueError("the values and the weights have the same labels in different orders")
    if hasattr(capacity, "iloc") and not _is_numbered(capacity.index):
        strangers = [label for label in capacity.index if label not in table.columns]
        if 0 < len(strangers) < len(capacity.index):
            raise ValueError(f"the capacity {strangers[0]!r} has no weights of that name")


def weights_for_each(weights: Any, values: Any, capacity: Any) -> list[tuple[Any, Any, str | None]]:
    """The weights, the limit and perhaps the name of each of several capacities."""
    limits = listed(capacity, "limit")
    if (
        not (_is_table(weights) or isinstance(weights, Iterable))
        or getattr(weights, "ndim", 2) != 2
    ):
        raise TypeError("with a sequence of capacities, give a row of weights for each")
    headings: list[str] = []  # pyarrow's columns do not know their own
    if not _is_table(weights):
        rows = list(weights)
    elif hasattr(weights, "iloc"):
        upright = _has_a_row_for_each_item(weights, values, capacity, len(limits))
        table = weights if upright else weights.T
        rows = [table.iloc[:, k] for k in range(table.shape[1])]
        _check_labels(table, values, capacity)
        labelled = hasattr(capacity, "iloc") and capacity.index.is_unique
        if labelled and _same_labels(capacity.index, table.columns):
            limits = listed(capacity.loc[table.columns], "limit")
    else:
        rows = [weights[name] for name in getattr(weights, "column_names", weights.columns)]
        if _has_a_row_for_each_item(weights, values, capacity, len(limits)):
            headings = getattr(weights, "column_names", [])
        else:
            rows = list(zip(*(listed(row, "weight") for row in rows), strict=True))
    if len(rows) != len(limits) or not rows:
        raise ValueError(f"there are {len(limits)} capacities but {len(rows)} rows of weights")
    return list(zip(rows, limits, headings or map(column_name, rows), strict=True))
