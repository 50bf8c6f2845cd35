"""The adapters' integer program, in exact numbers. A float is the decimal that it prints as."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple, TypeAlias

Rational: TypeAlias = int | Fraction
Bounds: TypeAlias = list[int | None]  # one side of each variable; None where it is open

# No variable goes further from 0, so that a count fits 63 bits. A bound beyond this is no bound.
LARGEST = 10**18


class Row(NamedTuple):
    """lower <= sum of coefficient * variable <= upper, where None is no limit."""

    variables: Sequence[int]
    coefficients: Sequence[int]
    lower: int | None
    upper: int | None
    unit: Rational = 1  # the caller's coefficients are these times the unit

    def total(self, x: Sequence[int]) -> int:
        return sum(map(mul, self.coefficients, map(x.__getitem__, self.variables)))

    def holds(self, x: Sequence[int]) -> bool:
        total = self.total(x)
        return not (crossed(self.lower, total) or crossed(total, self.upper))

    def sides(self) -> list[tuple[Sequence[int], int]]:
        """Each limit as (a, b), for a x <= b."""
        sides = [] if self.upper is None else [(self.coefficients, self.upper)]
        if self.lower is not None:
            sides.append(([-a for a in self.coefficients], -self.lower))
        return sides


@dataclass
class Program:
    """Minimises or maximises constant + costs x over the integers."""

    names: Sequence[str]
    lower: Bounds
    upper: Bounds
    rows: list[Row]
    costs: Sequence[Any]
    constant: Any = 0
    maximize: bool = False
    semi_integer: Sequence[int] = ()  # these may also be 0
    # Each is (k, variables): all are 0 but for at most k neighbours.
    ordered_sets: list[tuple[int, list[int]]] = field(default_factory=list)


class Infeasible(Exception):
    """It is proved that the program has no solution."""


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        if seconds is not None and not seconds >= 0:
            raise ValueError(f"the time limit must not be negative or NaN, but is {seconds}")
        self._end = math.inf if seconds is None else time.monotonic() + float(seconds)

    def left(self) -> float | None:
        return None if self._end == math.inf else max(0, self._end - time.monotonic())

    def check(self) -> None:
        if time.monotonic() > self._end:
            raise TimeoutError


def crossed(lower: int | None, upper: int | None) -> bool:
    return lower is not None and upper is not None and lower > upper


def _ratio(number: Any) -> tuple[int, int]:
    if isinstance(number, int | Fraction):
        return number.as_integer_ratio()
    try:
        printed = Decimal(str(number))
    except InvalidOperation:  # such as NumPy's True
        printed = Decimal(str(float(number)))
    if not printed.is_finite():
        raise ValueError(f"{number} is not a finite number")
    return printed.as_integer_ratio()


def exact(number: Any) -> Rational:
    if type(number) is int:
        return number
    top, bottom = _ratio(number)
    return top if bottom == 1 else Fraction(top, bottom)


def in_units(numbers: Sequence[Any]) -> tuple[Sequence[int], Rational]:
    """Integers with no common divisor, and the unit in which they are these numbers."""
    types, scale = set(map(type, numbers)), 1
    if not types <= {int}:
        # Numbers of two types may be equal and print differently.
        keys = numbers if len(types) == 1 else list(zip(numbers, map(type, numbers), strict=True))
        distinct = dict(zip(keys, numbers, strict=True))
        ratios = list(map(_ratio, distinct.values()))
        scale = math.lcm(*{bottom for _, bottom in ratios})
        whole = {key: p * (scale // q) for key, (p, q) in zip(distinct, ratios, strict=True)}
        numbers = list(map(whole.__getitem__, keys))
    divisor = math.gcd(*numbers) or 1
    if divisor > 1:
        numbers = [number // divisor for number in numbers]
    return numbers, divisor if scale == 1 else Fraction(divisor, scale)


def whole_limits(lower: Any, upper: Any, unit: Rational = 1) -> tuple[int | None, int | None]:
    """The least and the greatest k with lower <= k * unit <= upper."""
    if lower == math.inf or upper == -math.inf:
        return 1, 0
    return (
        None if lower is None or lower == -math.inf else -(-exact(lower) // unit),
        None if upper is None or upper == math.inf else exact(upper) // unit,
    )


def make_row(
    name: str, variables: Sequence[int], coefficients: Sequence[Any], lower: Any, upper: Any
) -> Row:
    if not all(coefficients):
        variables = [j for j, a in zip(variables, coefficients, strict=True) if a]
        coefficients = [a for a in coefficients if a]
    try:
        whole, unit = in_units(coefficients)
        return Row(variables, whole, *whole_limits(lower, upper, unit), unit)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def make_bounds(
    names: Sequence[str], lower: Sequence[Any], upper: Sequence[Any], integer: Sequence[bool]
) -> tuple[Bounds, Bounds]:
    """Refuses a continuous variable, unless its bounds fix it at an integer."""
    least: Bounds = []
    most: Bounds = []
    for name, low, high, is_integer in zip(names, lower, upper, integer, strict=True):
        try:
            whole = (0, 1) if low == 0 and high == 1 else whole_limits(low, high)
        except ValueError as error:
            raise ValueError(f"the bounds of {name}: {error}") from None
        if not is_integer and (low is None or low != high or crossed(*whole)):
            raise ValueError(f"{name} is continuous, and pannier takes only integer variables")
        least.append(whole[0])
        most.append(whole[1])
    return least, most
