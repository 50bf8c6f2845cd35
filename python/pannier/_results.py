"""The library's results in the caller's own types."""

from __future__ import annotations

import math
import struct
import warnings
from array import array
from dataclasses import dataclass, field
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal, localcontext
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ._numbers import Number, PackedColumn, printed_decimal, to_decimal

if TYPE_CHECKING:
    from ._core import Outcome, Totals, Unit
    from ._problem import PackedProblem

# None only with rules, so type checkers do not make every caller test for it.
MaybeNone: TypeAlias = Any

_Taken: TypeAlias = tuple[list[int], list[int] | None]  # items, and their copies
_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)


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


class Frontier(list[Point]):
    """The points. The status is `gap_limit` if rounding has left some of them in doubt."""

    status: str = "optimal"


def _number(digits: int, exponent: int, kind: str) -> Number:
    if kind == "q":
        return digits
    if kind == "d":
        return math.ldexp(digits, exponent)
    exact = Decimal(f"{digits}E{exponent}")
    return exact if kind == "t" else float(exact)


def _budget(digits: int, exponent: int, kind: str) -> Number:
    """Converts a point's weight. A float is rounded up, so that the selection still fits it."""
    near = _number(digits, exponent, kind)
    if not isinstance(near, float):
        return near
    if kind == "d":
        enough = float(digits) >= digits
    else:
        meant = printed_decimal(near) if kind == "f" else to_decimal(near)
        enough = meant >= Decimal(f"{digits}E{exponent}")
    return near if enough else math.nextafter(near, math.inf)


def _total(units: int, real: float, unit: Unit, column: PackedColumn, taken: _Taken) -> Number:
    """Decimals that were rounded are added up again, with all their digits."""
    if column.kind not in "qt":
        return real
    if not unit[2]:
        return _number(units, unit[1], column.kind)
    with localcontext(_EXACT):
        copies = zip(taken[0], taken[1] or [1] * len(taken[0]), strict=True)
        return sum((column.decimals[i] * k for i, k in copies), Decimal(0))


def _bound(bound: tuple[int, float], unit: Unit, kind: str) -> Number:
    return _number(bound[0], unit[1], kind) if kind in "qt" else bound[1]


def _explain(problem: PackedProblem, message: str, group: int, cause: list[str]) -> str:
    if group >= 0:
        return f"group {problem.labels[group]!r}: {''.join(cause)}"
    return message and message + problem.hint


def to_result(problem: PackedProblem, outcome: Outcome, context: str = "") -> Result:
    failure, status, best, bound, units, chosen, runners_up, uses, _, seconds = outcome
    error, message, group, cause = failure
    if error:
        raise error(context + message)
    values, *rows = problem.columns

    def select(of: Totals, taken: _Taken) -> Selection:
        return Selection(
            _total(of[0], of[2], units[0], values, taken),
            _total(of[1], of[3], units[1], rows[0], taken),
            *taken,
        )

    items = array("q", chosen[0]).tolist()
    counts = None if chosen[1] is None else array("q", chosen[1]).tolist()
    others = []
    in_best = dict(zip(items, counts or [1] * len(items), strict=True)) if runners_up else {}
    for own, changes in runners_up:
        copies = in_best | dict(struct.iter_unpack("qq", changes))
        kept = sorted(filter(copies.__getitem__, copies))
        others.append(select(own, (kept, None if counts is None else [copies[i] for i in kept])))
    taken = items, counts
    value = _total(best[0], best[2], units[0], values, taken) if best else None
    weight = _total(best[1], best[3], units[1], rows[0], taken) if best else None
    weights = [_total(*use[:3], row, taken) for use, row in zip(uses, rows, strict=False)]
    attained = best and bound == (best[0], best[2])
    proven = None if attained or status == "infeasible" else _bound(bound, units[0], values.kind)
    return Result(
        status=status,
        value=value,
        weight=weight,
        bound=value if attained else proven,
        items=items if best else None,
        counts=counts,
        seconds=seconds,
        value_resolution=_number(1, units[0][1], values.kind) if units[0][2] else None,
        weight_resolution=_number(1, units[1][1], rows[0].kind) if units[1][2] else None,
        others=others,
        message=_explain(problem, message, group, cause),
        weights=weights or ([weight] if problem.rows and weight is not None else None),
        binding=[use[3] for use in uses] or None,
    )


def to_points(problem: PackedProblem, outcome: Outcome) -> Frontier:
    (error, message, _, _), status, _, _, units, _, _, _, (coarse, fine), _ = outcome
    if error:
        raise error(message)
    values, weights = problem.columns
    if status not in ("optimal", "gap_limit", "infeasible"):
        stop = TimeoutError if status == "time_limit" else MemoryError
        raise stop(f"the frontier is not complete: {status}")
    if status == "gap_limit":
        doubt = "the frontier is not proven optimal: its numbers span too many digits"
        warnings.warn(doubt, RuntimeWarning, stacklevel=3)
    points = Frontier()
    points.status = status
    in_units = ((w, v, units[1][1], units[0][1]) for w, v in struct.iter_unpack("qq", coarse))
    for w, v, w_exponent, v_exponent in struct.iter_unpack("qqii", fine) if fine else in_units:
        point = Point(_budget(w, w_exponent, weights.kind), _number(v, v_exponent, values.kind))
        # Neighbours can become equal as floats.
        if points and points[-1].weight == point.weight:
            points.pop()
        if not points or points[-1].value != point.value:
            points.append(point)
    return points
