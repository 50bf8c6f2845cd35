"""The library's results in the caller's own types."""

from __future__ import annotations

import math
import struct
from array import array
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ._numbers import Number, to_decimal

if TYPE_CHECKING:
    from ._core import Outcome, Totals, Unit
    from ._problem import Posed

# None only with rules, so type checkers do not make every caller test for it.
MaybeNone: TypeAlias = Any


@dataclass(frozen=True)
class Selection:
    """A runner-up."""

    value: Number
    weight: Number
    items: list[int]
    counts: list[int] | None


@dataclass(frozen=True)
class Result:
    """The best selection. Totals are ints, floats or Decimals, as the input was.

    If rules leave no selection, or none was found in time, `value`, `weight` and `items` are None.
    """

    status: str  # optimal, gap_limit, time_limit, memory_limit or infeasible
    value: Number | MaybeNone
    weight: Number | MaybeNone
    bound: Number | MaybeNone  # no selection is better; None if infeasible
    items: list[int] | MaybeNone  # positions in the input, ascending
    counts: list[int] | None  # copies of each of those; None if the problem has no counts
    seconds: float
    value_resolution: Number | None  # values were rounded to multiples of this; None if exact
    weight_resolution: Number | None
    others: list[Selection] = field(default_factory=list)  # with `best`: the second best onward
    message: str = ""  # why there is no selection
    weights: list[Number] | None = None  # with several capacities: the total under each
    binding: list[bool] | None = None  # and whether it holds the selection back


class Point(NamedTuple):
    """The least weight at which a value can be had."""

    weight: Number
    value: Number


def _number(units: int, unit: Unit, kind: str) -> Number:
    if kind == "q":
        return units
    if kind == "t":
        return Decimal(f"{units}E{unit[1]}")
    if kind == "g":
        near = float(exact := Decimal(f"{units}E{unit[1]}"))
        return near if to_decimal(near) >= exact else math.nextafter(near, math.inf)
    real = float(units)  # rounded up, so that a point's weight is a budget that buys it
    return math.ldexp(real if real >= units else math.nextafter(real, math.inf), unit[1])


def _total(units: int, real: float, unit: Unit, kind: str) -> Number:
    return real if kind in "dg" else _number(units, unit, kind)


def _explain(problem: Posed, message: str, group: int) -> str:
    if group >= 0:
        return f"group {problem.labels[group]!r}: {message.partition(': ')[2]}"
    return message and message + problem.hint


def to_result(problem: Posed, outcome: Outcome, context: str = "") -> Result:
    (error, message, group), status, best, bound, units, chosen, runners_up, uses, _, seconds = (
        outcome
    )
    if error:
        raise error(context + message)
    value_kind, weight_kind = problem.packed[0], problem.packed[2]

    def totals(of: Totals) -> tuple[Number, Number]:
        return (
            _total(of[0], of[2], units[0], value_kind),
            _total(of[1], of[3], units[1], weight_kind),
        )

    items = array("q", chosen[0]).tolist() if best else None
    counts = None if chosen[1] is None else array("q", chosen[1]).tolist()
    others = []
    taken = (
        dict(zip(items, counts or [1] * len(items), strict=True)) if items and runners_up else {}
    )
    for own, changes in runners_up:
        copies = taken | dict(struct.iter_unpack("qq", changes))
        kept = sorted(filter(copies.__getitem__, copies))
        others.append(
            Selection(*totals(own), kept, None if counts is None else [copies[i] for i in kept])
        )
    value, weight = totals(best) if best else (None, None)
    rules = problem.packed[6]
    kinds = [weight_kind, *(more[0] for more in (rules[-1] if rules else ()))]
    weights = [_total(*use[:3], kind) for use, kind in zip(uses, kinds, strict=False)]
    return Result(
        status,
        value,
        weight,
        None if status == "infeasible" else _total(*bound, units[0], value_kind),
        items,
        counts,
        seconds,
        _number(1, units[0], value_kind) if units[0][2] else None,
        _number(1, units[1], weight_kind) if units[1][2] else None,
        others,
        _explain(problem, message, group),
        weights or ([weight] if problem.rows and weight is not None else None),
        [use[3] for use in uses] or None,
    )


def to_points(posed: Posed, outcome: Outcome) -> list[Point]:
    (error, message, _), status, _, _, (value_unit, weight_unit), _, _, _, packed, _ = outcome
    problem = posed.packed
    if error:
        raise error(message)
    if status not in ("optimal", "gap_limit", "infeasible"):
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
