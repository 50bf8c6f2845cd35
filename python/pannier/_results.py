"""The library's results in the caller's own types."""

from __future__ import annotations

import math
from array import array
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from ._problem import Number

if TYPE_CHECKING:
    from ._core import Outcome, Packed, Unit


@dataclass(frozen=True)
class Result:
    """A selection that fits. Totals are ints, floats or Decimals, as the input was."""

    status: str  # optimal, gap_limit, time_limit or memory_limit
    value: Number
    weight: Number
    bound: Number  # no selection is worth more
    items: list[int]  # positions in the input, ascending
    counts: list[int] | None  # copies of each of those; None if the problem has no counts
    seconds: float
    value_resolution: Number | None  # values were rounded up to multiples of this; None if exact
    weight_resolution: Number | None


class Point(NamedTuple):
    """The least weight at which a value can be had."""

    weight: Number
    value: Number


def _number(units: int, unit: Unit, kind: str) -> Number:
    if kind == "q":
        return units
    if kind == "t":
        return Decimal(f"{units}E{unit[1]}")
    real = float(units)  # rounded up, so that a point's weight is a budget that buys it
    return math.ldexp(real if real >= units else math.nextafter(real, math.inf), unit[1])


def to_result(problem: Packed, outcome: Outcome, context: str = "") -> Result:
    error, message, status, units, reals, value_unit, weight_unit, items, counts, _, time = outcome
    if error:
        raise error(context + message)
    value_kind, weight_kind = problem[0], problem[2]
    return Result(
        status,
        reals[0] if value_kind == "d" else _number(units[0], value_unit, value_kind),
        reals[1] if weight_kind == "d" else _number(units[1], weight_unit, weight_kind),
        reals[2] if value_kind == "d" else _number(units[2], value_unit, value_kind),
        array("q", items).tolist(),
        None if counts is None else array("q", counts).tolist(),
        time,
        _number(1, value_unit, value_kind) if value_unit[2] else None,
        _number(1, weight_unit, weight_kind) if weight_unit[2] else None,
    )


def to_points(problem: Packed, outcome: Outcome) -> list[Point]:
    error, message, status, _, _, value_unit, weight_unit, _, _, packed, _ = outcome
    if error:
        raise error(message)
    if status not in ("optimal", "gap_limit"):
        stop = TimeoutError if status == "time_limit" else MemoryError
        raise stop(f"the frontier is not complete: {status}")
    points: list[Point] = []
    pairs = iter(array("q", packed))
    for weight, value in zip(pairs, pairs, strict=True):
        point = Point(
            _number(weight, weight_unit, problem[2]), _number(value, value_unit, problem[0])
        )
        # Neighbours can become equal as floats.
        if points and points[-1].weight == point.weight:
            points.pop()
        if not points or points[-1].value != point.value:
            points.append(point)
    return points
