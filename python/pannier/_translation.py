"""Solves an integer program with `solve`, for both adapters.

A variable x with bounds l and u becomes an item with u - l copies, of which y = x - l are taken.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from operator import mul
from typing import Any, Literal, NamedTuple, cast

from ._implied_bounds import tighten_bounds
from ._numbers import INT64_MAX
from ._program import (
    LARGEST,
    Deadline,
    Infeasible,
    Program,
    Rational,
    Row,
    crossed,
    exact,
    in_units,
)
from ._results import Result
from ._solve import solve
from ._wide_rows import fits, narrowed

_DECIMALS = Context(prec=18)  # the digits of the library's own


@dataclass
class Answer:
    """`optimal` is within the gap. After a limit, there may be a solution or none."""

    status: Literal["optimal", "infeasible", "time_limit", "memory_limit"]
    x: list[int] | None = None
    value: Rational | None = None
    bound: Rational | None = None  # no solution is better

    @property
    def gap(self) -> float | None:
        if self.value is None or self.bound is None:
            return None
        if self.value == 0:
            return math.inf if self.bound else 0.0
        return abs(float(Fraction(self.value - self.bound, self.value)))

    def __str__(self) -> str:
        numbers = {"objective": self.value, "bound": self.bound}
        known = (f", {name} {float(x):.15g}" for name, x in numbers.items() if x is not None)
        return f"pannier: {self.status.replace('_', ' ')}{''.join(known)}"


class _Limits(NamedTuple):
    deadline: Deadline
    gap: float  # relative to the solution's value
    threads: int | None


class _Items(NamedTuple):
    """Maximise offset + values y, where 0 <= y <= counts and the rows hold."""

    values: list[int]
    offset: Rational
    counts: list[int]
    rows: list[Row]


def _call_library(items: _Items, limits: _Limits) -> tuple[Result, Rational | None]:
    """The result, and its bound with the offset. The rows all fit."""
    values: list[Any] = items.values + [0] * (len(items.counts) - len(items.values))
    counts, required, included = items.counts, None, 0
    total = sum(map(mul, map(abs, values), counts))
    # The library's gap and its rounding are relative to its own value. Where either is in play,
    # a required item brings in the offset.
    if items.offset and (limits.gap or total > INT64_MAX):
        included = int(_DECIMALS.create_decimal(round(items.offset)))
        values, counts, required = [*values, included], [*counts, 1], [len(counts)]
    places = 0
    if total + abs(included) > INT64_MAX:  # the library rounds fractions, but not whole numbers
        places = Decimal(max(map(abs, values))).adjusted() + 1
        values = [_DECIMALS.scaleb(value, -places) for value in values]
    result = solve(
        values,
        counts=None if set(counts) == {1} else counts,
        constraints=[
            {"items": variables, "coefficients": coefficients, "min": lower, "max": upper}
            for variables, coefficients, lower, upper, _ in items.rows
        ],
        required=required,
        infeasible_rules=False,
        threads=limits.threads,
        time_limit=limits.deadline.left(),
        # d <= |bound| g / (1 + g) and |bound| <= |value| + d give d <= |value| g.
        gap=min(1 - 1 / (1 + limits.gap), 0.5),
    )
    if result.bound is None:
        return result, None
    bound = exact(result.bound) * 10**places - included
    if result.status != "optimal":  # a stop may have come before the library had a useful bound
        bound = min(bound, sum(max(v, 0) * k for v, k in zip(items.values, counts, strict=False)))
    return result, bound + items.offset


def _solve_items(items: _Items, limits: _Limits) -> Answer:
    """One call is enough, unless the rounding of very long numbers has left a doubt.

    If a solution breaks a row whose last digits were left out, the next call has those digits, with
    carries. If rounded values leave a gap, the next call asks for a better solution in exact ones.
    """
    best, rows, carry = Answer("infeasible"), items.rows, False
    most_count = max(items.counts, default=0)
    while True:
        counts = list(items.counts)
        stated: list[Row] = []
        wide: list[Row] = []
        for row in rows:
            (stated if fits(row, most_count) else wide).append(row)
        try:
            stated += [part for row in wide for part in narrowed(row, counts, carry=carry)]
            result, bound = _call_library(items._replace(counts=counts, rows=stated), limits)
            if result.status == "infeasible":
                raise Infeasible
        except Infeasible:
            return best if best.x is None else Answer("optimal", best.x, best.value, best.value)
        y = [0] * (len(counts) + 1)  # with a place for the item that brings in the offset
        for j, copies in zip(result.items or (), result.counts or [1] * len(y), strict=False):
            y[j] = copies
        total = sum(map(mul, items.values, y))
        found = result.items is not None and all(row.holds(y) for row in wide)
        if found:
            best.x, best.value = y, total + items.offset
        if bound is not None:
            best.bound = bound if best.value is None else max(bound, best.value)
        if result.status in ("time_limit", "memory_limit"):
            return Answer(cast(Any, result.status), best.x, best.value, best.bound)
        if not found:
            carry = True
        elif result.status == "optimal":
            return Answer("optimal", y, best.value, best.value)
        elif best.gap is not None and best.gap <= limits.gap:
            return Answer("optimal", y, best.value, best.bound)
        else:  # The values were rounded, so ask for a solution that is better in the exact ones.
            rows = [*items.rows, Row(range(len(items.values)), items.values, total + 1, None)]


def _needed(rows: list[Row]) -> list[Row]:
    """Without those that have no limit, or repeat another, as rows made in loops often do."""
    distinct = {(*row.variables, *row.coefficients, row.lower, row.upper): row for row in rows}
    return [row for row in distinct.values() if row.lower is not None or row.upper is not None]


def _shifted(rows: list[Row], lower: list[int]) -> list[Row]:
    """l <= a x <= u becomes l - a lower <= a y <= u - a lower."""
    if not any(lower):
        return rows
    return [
        row._replace(
            lower=None if row.lower is None else row.lower - shift,
            upper=None if row.upper is None else row.upper - shift,
        )
        for row, shift in ((row, row.total(lower)) for row in rows)
    ]


def _solve_within(
    values: Sequence[int],
    constant: Rational,
    rows: list[Row],
    lower: list[int],
    upper: list[int],
    limits: _Limits,
) -> Answer:
    """Maximises constant + values x between finite bounds."""
    counts = [most - least for least, most in zip(lower, upper, strict=True)]
    offset = constant + sum(map(mul, values, lower))
    open_values = [value if count else 0 for value, count in zip(values, counts, strict=False)]
    items = _Items(open_values, offset, counts, _shifted(_needed(rows), lower))
    answer = _solve_items(items, limits)
    if answer.x is not None:
        answer.x = [least + y for least, y in zip(lower, answer.x, strict=False)]
    return answer


def _refuse_unbounded(
    program: Program, lower: list[Any], upper: list[Any], limits: _Limits
) -> None:
    """Raises Infeasible instead if the rows on the other variables have no solution."""
    if None not in lower and None not in upper:
        return
    unbounded = {j for j, ends in enumerate(zip(lower, upper, strict=True)) if None in ends}
    rows = [row for row in program.rows if unbounded.isdisjoint(row.variables)]
    least, most = ([0 if j in unbounded else b for j, b in enumerate(s)] for s in (lower, upper))
    if _solve_within([], 0, rows, least, most, limits).status == "infeasible":
        raise Infeasible
    first = min(unbounded)
    side, key = ("below", "a lower") if lower[first] is None else ("above", "an upper")
    raise ValueError(
        f"{program.names[first]} is unbounded {side}: pannier needs {key} bound within "
        f"{LARGEST:.0e} of 0, which is given or follows from the constraints"
    )


def _disjunctions(program: Program, lower: list[int], upper: list[int]) -> list[Row]:
    """Rows for semi-integer variables and ordered sets, on binaries that join the bounds."""
    rows = []

    def binaries(count: int) -> range:
        lower.extend([0] * count)
        upper.extend([1] * count)
        return range(len(lower) - count, len(lower))

    def switch(j: int, on: range, least: int, most: int) -> None:
        """least * sum(on) <= x[j] <= most * sum(on)."""
        rows.append(Row([j, *on], [1, *[-least] * len(on)], 0, None))
        rows.append(Row([j, *on], [1, *[-most] * len(on)], None, 0))

    for j in program.semi_integer:
        least, most = program.lower[j], program.upper[j]
        least = lower[j] if least is None else max(least, lower[j])
        most = upper[j] if most is None else min(most, upper[j])
        switch(j, binaries(1), least, most)
    for width, members in program.ordered_sets:
        if len(members) > width:
            windows = binaries(len(members) - width + 1)  # each by its first member
            rows.append(Row(windows, [1] * len(windows), None, 1))
            for k, j in enumerate(members):
                switch(j, windows[max(0, k - width + 1) : k + 1], lower[j], upper[j])
    return rows


def _finite_bounds(program: Program, limits: _Limits) -> tuple[list[int], list[int]]:
    lower, upper = list(program.lower), list(program.upper)
    for j in program.semi_integer:
        least, most = (0, 0) if crossed(lower[j], upper[j]) else (lower[j], upper[j])
        lower[j] = None if least is None else min(least, 0)
        upper[j] = None if most is None else max(most, 0)
    tighten_bounds(program.rows, lower, upper, limits.deadline)
    _refuse_unbounded(program, lower, upper, limits)
    return cast(list[int], lower), cast(list[int], upper)


def solve_program(
    program: Program, deadline: Deadline, gap: float | None, threads: int | None
) -> Answer:
    """The gap is |value - bound| / |value|. Raises ValueError for what it cannot take."""
    if gap is not None and not gap >= 0:
        raise ValueError(f"the gap must not be negative or NaN, but is {gap}")
    limits = _Limits(deadline, float(gap or 0), threads or None)
    try:
        values, unit = in_units(program.costs)
        constant = exact(program.constant)
    except ValueError as error:
        raise ValueError(f"the objective: {error}") from None
    if not program.maximize:
        values, unit = [-value for value in values], -unit
    try:
        lower, upper = _finite_bounds(program, limits)
    except Infeasible:
        return Answer("infeasible")
    except TimeoutError:
        return Answer("time_limit")
    rows = program.rows + _disjunctions(program, lower, upper)
    answer = _solve_within(
        values, constant and Fraction(constant, unit), rows, lower, upper, limits
    )
    return Answer(
        answer.status,
        None if answer.x is None else answer.x[: len(values)],
        None if answer.value is None else answer.value * unit,
        None if answer.bound is None else answer.bound * unit,
    )
