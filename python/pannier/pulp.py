"""A solver for PuLP: `problem.solve(pannier.pulp.Solver())`. See docs/adapters.md."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import Any

import pulp

from ._program import Deadline, Program, Row, exact, make_bounds, make_row
from ._translation import Answer, solve_program

__all__ = ["Solver"]


def _constraints(problem: Any) -> list[Any]:
    """They are a dict until PuLP 3.3, which warns of any use but a call."""
    constraints = problem.constraints
    return list(constraints() if callable(constraints) else constraints.values())


def _terms(expression: Any, positions: dict[int, int]) -> tuple[list[int], list[Any]]:
    """Variables are found by `id`, and read from the plain dict: their own hash is slow."""
    terms = getattr(expression, "expr", expression)  # until PuLP 3, a constraint is its expression
    return list(map(positions.__getitem__, map(id, dict.keys(terms)))), list(dict.values(terms))


def _row(constraint: Any, number: int, positions: dict[int, int]) -> Row:
    limit = -constraint.constant
    lower = None if constraint.sense == pulp.LpConstraintLE else limit
    upper = None if constraint.sense == pulp.LpConstraintGE else limit
    name = constraint.name or f"constraint {number}"
    return make_row(name, *_terms(constraint, positions), lower, upper)


def _program(problem: Any, variables: list[Any], constraints: list[Any], mip: bool) -> Program:
    positions = {id(variable): j for j, variable in enumerate(variables)}
    names = [variable.name for variable in variables]
    lower, upper = make_bounds(
        names,
        [variable.lowBound for variable in variables],
        [variable.upBound for variable in variables],
        [mip and variable.cat != pulp.LpContinuous for variable in variables],
    )
    objective = pulp.LpAffineExpression() if problem.objective is None else problem.objective
    costs = [0] * len(variables)
    for j, cost in zip(*_terms(objective, positions), strict=True):
        costs[j] = cost
    return Program(
        names,
        lower,
        upper,
        [_row(constraint, i, positions) for i, constraint in enumerate(constraints, 1)],
        costs,
        objective.constant,
        maximize=problem.sense == pulp.LpMaximize,
        ordered_sets=[
            (width, [positions[id(variable)] for variable in sorted(weights, key=weights.get)])
            for width, weights in _ordered_sets(problem)
        ],
    )


def _ordered_sets(problem: Any) -> Iterable[tuple[int, Any]]:
    for width, sets in (1, problem.sos1), (2, problem.sos2):
        yield from ((width, weights) for weights in sets.values())


def _variables(problem: Any) -> list[Any]:
    """PuLP does not list a variable that is only in an ordered set."""
    members = [variable for _, weights in _ordered_sets(problem) for variable in weights]
    listed: list[Any] = problem.variables()
    return list({id(v): v for v in listed + members}.values()) if members else listed


def _statuses(answer: Answer) -> tuple[int, int]:
    """As with CBC, a solution at a limit is "Optimal", and only `sol_status` tells them apart."""
    if answer.status == "optimal":
        return pulp.LpStatusOptimal, pulp.LpSolutionOptimal
    if answer.status == "infeasible":
        return pulp.LpStatusInfeasible, pulp.LpSolutionInfeasible
    if answer.x is None:
        return pulp.LpStatusNotSolved, pulp.LpSolutionNoSolutionFound
    return pulp.LpStatusOptimal, pulp.LpSolutionIntegerFeasible


def _nearest_zero(program: Program) -> list[int]:
    """CBC leaves a number in each variable even with no solution, and clients rely on that."""
    bounds = zip(program.lower, program.upper, strict=True)
    return [max(least or 0, 0) or min(most or 0, 0) for least, most in bounds]


class Solver(pulp.LpSolver):  # type: ignore[misc]
    """Solves a problem whose variables are all integer, and bounded by their own bounds or by the
    constraints. Any other raises PulpSolverError, which names the variable.

    `timeLimit` is in seconds. With `gapRel`, the search ends once |objective - bound| is within
    that share of |objective|. `msg` prints a line with the outcome.
    """

    name = "pannier"

    def __init__(
        self,
        timeLimit: float | None = None,
        gapRel: float | None = None,
        threads: int | None = None,
        msg: bool = False,
        *,
        mip: bool = True,
    ) -> None:
        super().__init__(mip=mip, msg=msg, timeLimit=timeLimit, gapRel=gapRel, threads=threads)

    def available(self) -> bool:
        return True

    def copy(self) -> Solver:
        return copy.deepcopy(self)

    def actualSolve(self, lp: Any) -> int:
        variables, constraints = _variables(lp), _constraints(lp)
        try:
            deadline = Deadline(self.timeLimit)
            program = _program(lp, variables, constraints, self.mip)
            gap, threads = self.optionsDict.get("gapRel"), self.optionsDict.get("threads")
            answer = solve_program(program, deadline, gap, threads)
        except ValueError as error:
            hint = "" if self.mip else " (mip=False makes every variable continuous)"
            raise pulp.PulpSolverError(f"{error}{hint}") from None
        x = _nearest_zero(program) if answer.x is None else answer.x
        for variable, value in zip(variables, x, strict=True):
            variable.varValue = float(value) if abs(value) <= 2**53 else value
            variable.dj = None
        for constraint, row in zip(constraints, program.rows, strict=True):
            limit = -constraint.constant
            finite = abs(limit) != float("inf")
            constraint.slack = float(exact(limit) - row.unit * row.total(x)) if finite else limit
            constraint.pi = None
        status, solution_status = _statuses(answer)
        lp.assignStatus(status, solution_status)
        if self.msg:
            print(answer)
        return status
