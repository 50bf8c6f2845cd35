"""Gives the rules that clash the caller's own words: labels, and the names of columns."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

# How a rule on one or two items reads, by its keyword.
_PHRASES = {
    "required": "{} is required",
    "excluded": "{} is excluded",
    "needs": "{} needs {}",
    "conflicts": "{} conflicts with {}",
}


class Names(NamedTuple):
    """The words that came with a problem. They are put together only if it is infeasible."""

    capacities: list[str | None]  # the first, and then the further ones
    groups: str | None  # the name of their column
    items: list[str]  # empty if they have no names
    positions: Mapping[str, bytes | None]  # as they were packed, by a keyword of _PHRASES


def column_name(column: Any) -> str | None:
    name = getattr(column, "name", None)
    return name if isinstance(name, str) and name else None


def labelled(column: str | None, label: Hashable) -> str:
    """The name of a quota or a group, such as "team: Ash"."""
    return f"{column}: {label}" if column else f"{label}"


def item_names(column: Any, rules: Mapping[str, Any]) -> list[str]:
    """The index of a column of pandas, if that is text and some rule is on single items."""
    if not hasattr(column, "iloc") or rules.keys().isdisjoint(_PHRASES):
        return []
    return list(column.index) if column.index.inferred_type == "string" else []


def rule_name(
    keyword: str, index: int, default: str, labels: list[Hashable], names: Names | None
) -> str:
    """`index` and `default` are the library's, and `labels` are those of the groups."""
    if keyword == "groups":
        column = names.groups if names else None
        return labelled(column, labels[index]) if column else f"group {labels[index]!r}"
    if names is None:
        return default
    if keyword == "capacity":
        return names.capacities[index] or default
    if not names.items:
        return default
    phrase = _PHRASES[keyword]
    width = phrase.count("{}")
    positions = memoryview(names.positions[keyword] or b"").cast("q")
    return phrase.format(*(names.items[i] for i in positions[width * index : width * (index + 1)]))
