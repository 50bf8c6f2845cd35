"""Numbers the labels of a column, for groups and quotas."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from . import _core
from ._columns import listed, unwrapped


def _is_blank(label: Any) -> bool:
    """None, an empty string, or what stands for a missing cell: NaN is unequal to itself, and
    pandas's NA will not say."""
    label = unwrapped(label)
    try:
        return bool(label is None or label == "" or label != label)
    except TypeError:
        return True


def number_labels(given: Any, noun: str) -> tuple[bytes, list[Hashable]]:
    """A number for each item, which is -1 for a blank label; and the labels by those numbers."""
    packed = _core.groups(given, _is_blank) or _core.groups(listed(given, noun), _is_blank)
    assert packed, "it takes any list"
    return packed
