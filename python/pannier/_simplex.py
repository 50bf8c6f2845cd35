"""The primal simplex method in exact integers, for the bounds that only several rows imply.

Each limit a x <= b has a slack, s = b - a x >= 0. The x are free, so they enter the basis first and
never leave. A basic variable has an equation, 0 = constant + sum of coefficient * variable, in
which its own coefficient is negative and the other variables are not basic. So its value has the
sign of the constant, and it rises with the variables whose coefficients are positive.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeAlias

from ._program import Deadline, Infeasible, Row

Equation: TypeAlias = dict[int, int]  # the coefficients that are not 0, by variable

# The x are numbered from 0, and the slacks downward from _FIRST_SLACK.
_CONSTANT, _OBJECTIVE, _FIRST_SLACK = -1, -2, -3


def _substitute(equation: Equation, variable: int, definition: Equation) -> Equation:
    scale, times = -definition[variable], equation[variable]
    total = {v: a * scale for v, a in equation.items()}
    for v, a in definition.items():
        total[v] = total.get(v, 0) + a * times
    divisor = math.gcd(*total.values())
    return {v: a // divisor for v, a in total.items() if a}


class Relaxation:
    """The real points that obey some rows. Raises Infeasible if there is none."""

    def __init__(self, rows: Iterable[Row], deadline: Deadline) -> None:
        self._deadline = deadline
        self._free: dict[int, Equation] = {}  # the basic x, and the objective
        self._slacks: dict[int, Equation] = {}  # the basic slacks
        for row in rows:
            for coefficients, limit in row.sides():
                slack = _FIRST_SLACK - len(self._slacks)
                terms = {j: -a for j, a in zip(row.variables, coefficients, strict=True)}
                self._slacks[slack] = terms | {slack: -1} | ({_CONSTANT: limit} if limit else {})
        for j in sorted({j for equation in self._slacks.values() for j in equation if j >= 0}):
            if lengths := [(len(own), slack) for slack, own in self._slacks.items() if j in own]:
                self._pivot(min(lengths)[1], j)
        self._find_a_vertex()

    def maximum(self, objective: Mapping[int, int]) -> Fraction | None:
        """The greatest sum of coefficient * x. None if there is no greatest."""
        equation = {**objective, _OBJECTIVE: -1}
        for j in objective.keys() & self._free.keys():
            if j in equation:
                equation = _substitute(equation, j, self._free[j])
        if max(equation) >= 0:  # it moves with an x that no slack holds
            return None
        self._free[_OBJECTIVE] = equation
        bounded = self._raise(_OBJECTIVE) is None
        equation = self._free.pop(_OBJECTIVE)
        return Fraction(equation.get(_CONSTANT, 0), -equation[_OBJECTIVE]) if bounded else None

    def _is_negative(self, variable: int) -> bool:
        return variable in self._slacks and self._slacks[variable].get(_CONSTANT, 0) < 0

    def _find_a_vertex(self) -> None:
        """Raises each negative slack to 0, while those that are not negative stay so."""
        for slack in list(self._slacks):
            if self._is_negative(slack) and (ray := self._raise(slack)) is not None:
                self._pivot(slack, ray)
            if self._is_negative(slack):
                raise Infeasible

    def _raise(self, goal: int) -> int | None:
        """Raises the objective to its maximum, or a negative slack to that or to 0.

        Returns a variable with which it rises for ever, if it meets one. After a pivot that gains
        nothing, Bland's rule takes the place of Dantzig's, so that no basis comes twice.
        """
        stalled = False
        while goal == _OBJECTIVE or self._is_negative(goal):
            equation = self._free[goal] if goal == _OBJECTIVE else self._slacks[goal]
            rising = [v for v, a in equation.items() if a > 0 and v != _CONSTANT]
            if not rising:
                break
            entering = min(rising) if stalled else max(rising, key=equation.__getitem__)
            ratios = [
                (Fraction(own.get(_CONSTANT, 0), -own[entering]), slack)
                for slack, own in self._slacks.items()
                if own.get(entering, 0) < 0 <= own.get(_CONSTANT, 0)
            ]
            if not ratios:
                return entering
            step, leaving = min(ratios)
            stalled = step == 0
            self._pivot(leaving, entering)
        return None

    def _pivot(self, leaving: int, entering: int) -> None:
        definition = self._slacks.pop(leaving)
        if definition[entering] > 0:
            definition = {v: -a for v, a in definition.items()}
        for basis in self._free, self._slacks:
            for basic, equation in basis.items():
                if entering in equation:
                    self._deadline.check()
                    basis[basic] = _substitute(equation, entering, definition)
        (self._free if entering >= 0 else self._slacks)[entering] = definition
