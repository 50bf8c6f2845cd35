"""Stands in for scipy.optimize.milp. SciPy and NumPy are imported at the first call."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ._program import Deadline, Program, Row, make_bounds, make_row
from ._translation import Answer, solve_program

if TYPE_CHECKING:
    from scipy.optimize import OptimizeResult

_INTEGER, _SEMI_INTEGER = 1, 3
_OPTIONS = {"disp", "presolve", "time_limit", "mip_rel_gap", "threads"}
_STATUSES = {
    "optimal": (0, "Optimization terminated successfully."),
    "time_limit": (1, "Time limit reached."),
    "infeasible": (2, "The problem is infeasible."),
    "memory_limit": (4, "Memory limit reached."),
}


def _listed(reals: Any) -> list[Any]:
    """An array of doubles as a list: of ints if all are whole, since those convert far faster."""
    whole = ((abs(reals) <= 2**53) & (reals == reals.round())).all()
    return list((reals.astype("int64") if whole else reals).tolist())


def _for_each_variable(given: Any, n: int, message: str) -> list[Any]:
    import numpy as np

    try:
        return _listed(np.broadcast_to(given, n).astype(float))
    except (TypeError, ValueError) as error:
        raise ValueError(message) from error


def _costs(c: Any) -> list[Any]:
    import numpy as np
    from scipy.sparse import issparse

    if issparse(c):
        raise ValueError("`c` must be a dense array.")
    costs = np.atleast_1d(c).astype(float)
    if costs.ndim != 1 or not costs.size or not np.isfinite(costs).all():
        raise ValueError(
            "`c` must be a one-dimensional array of finite numbers with at least one element."
        )
    return _listed(costs)


def _kinds(integrality: Any, n: int) -> list[Any]:
    from scipy.sparse import issparse

    if issparse(integrality):
        raise ValueError("`integrality` must be a dense array.")
    message = "`integrality` must contain integers 0-3 and be broadcastable to `c.shape`."
    kinds = _for_each_variable(0 if integrality is None else integrality, n, message)
    if not set(kinds) <= {0, 1, 2, 3}:
        raise ValueError(message)
    return kinds


def _bounds(bounds: Any, n: int) -> tuple[list[Any], list[Any]]:
    from scipy.optimize import Bounds

    if not isinstance(bounds, Bounds):
        try:
            bounds = Bounds(0) if bounds is None else Bounds(*bounds)
        except TypeError as error:
            raise ValueError(
                "`bounds` must be convertible into an instance of `scipy.optimize.Bounds`."
            ) from error
    message = "`bounds.lb` and `bounds.ub` must contain reals and be broadcastable to `c.shape`."
    return _for_each_variable(bounds.lb, n, message), _for_each_variable(bounds.ub, n, message)


def _linear_constraints(given: Any) -> list[Any]:
    """SciPy takes a LinearConstraint, its three arguments, or a sequence of either."""
    from scipy.optimize import LinearConstraint

    if isinstance(given, LinearConstraint):
        return [given]
    try:
        listed = [] if given is None else list(given)
        if len(listed) == 3:
            with suppress(TypeError, ValueError):
                return [LinearConstraint(*listed)]
        return [x if isinstance(x, LinearConstraint) else LinearConstraint(*x) for x in listed]
    except (TypeError, ValueError) as error:
        raise ValueError(
            "`constraints` (or each element within `constraints`) must be convertible into an "
            "instance of `scipy.optimize.LinearConstraint`."
        ) from error


def _rows(constraints: Any, n: int) -> list[Row]:
    from scipy.sparse import csr_array

    rows: list[Row] = []
    for constraint in _linear_constraints(constraints):
        matrix = csr_array(constraint.A, dtype=float, copy=True)
        if matrix.shape != (len(constraint.lb), n):
            raise ValueError("The shape of `A` must be (len(b_l), len(c)).")
        matrix.sum_duplicates()
        columns, numbers = matrix.indices.tolist(), _listed(matrix.data)
        limits = zip(_listed(constraint.lb), _listed(constraint.ub), strict=True)
        for (start, end), sides in zip(pairwise(matrix.indptr.tolist()), limits, strict=True):
            name = f"row {len(rows)} of the constraints"
            rows.append(make_row(name, columns[start:end], numbers[start:end], *sides))
    return rows


def _result(answer: Answer) -> OptimizeResult:
    import numpy as np
    from scipy.optimize import OptimizeResult

    status, message = _STATUSES[answer.status]
    solved = answer.x is not None
    return OptimizeResult(
        status=status,
        message=message,
        success=status == 0,
        x=np.array(answer.x, dtype=float) if solved else None,
        fun=None if answer.value is None else float(answer.value),
        mip_node_count=0 if solved else None,
        mip_dual_bound=float(answer.bound) if solved and answer.bound is not None else None,
        mip_gap=answer.gap,
    )


def milp(
    c: Any,
    *,
    integrality: Any = None,
    bounds: Any = None,
    constraints: Any = None,
    options: Mapping[str, Any] | None = None,
) -> OptimizeResult:
    """Minimises c @ x, with the arguments, result and status codes of scipy.optimize.milp.

    Every variable must be integer or semi-integer, and bounded by `bounds` or by the constraints.
    Any other raises ValueError, which names it. The options are `time_limit`, `mip_rel_gap` (0 by
    default), `threads` and `disp`. See docs/adapters.md.
    """
    options = options or {}
    if ignored := options.keys() - _OPTIONS:
        message = f"Unrecognized options detected: {ignored}. pannier ignores them."
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    costs = _costs(c)
    kinds = _kinds(integrality, len(costs))
    limits = _bounds(bounds, len(costs))
    deadline = Deadline(options.get("time_limit"))  # SciPy is loaded by now
    rows = _rows(constraints, len(costs))
    names = [f"x[{j}]" for j in range(len(costs))]
    lower, upper = make_bounds(names, *limits, [k in (_INTEGER, _SEMI_INTEGER) for k in kinds])
    semi_integer = [j for j, kind in enumerate(kinds) if kind > _INTEGER]
    program = Program(names, lower, upper, rows, costs, semi_integer=semi_integer)
    answer = solve_program(program, deadline, options.get("mip_rel_gap"), options.get("threads"))
    if options.get("disp"):
        print(answer)
    return _result(answer)
