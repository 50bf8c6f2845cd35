"""The public calls."""

from __future__ import annotations

import operator
import sys
import threading
from collections.abc import Hashable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex, TypeAlias

from . import _core
from ._numbers import Column
from ._problem import PackedProblem, pack_problem
from ._results import Frontier, Result, to_points, to_result
from ._rules import Rules, given_rules

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._core import Outcome

Counts: TypeAlias = Iterable[SupportsFloat | None]
Weights: TypeAlias = Column | Iterable[Column]
Capacity: TypeAlias = SupportsFloat | Iterable[SupportsFloat] | None
Problem: TypeAlias = (
    tuple[Column | None, Weights | None, Capacity]
    | tuple[Column | None, Weights | None, Capacity, Counts | Rules | None]
    | tuple[Column | None, Weights | None, Capacity, Counts | None, Rules]
)
Limits: TypeAlias = tuple[int, float, int, float]


def _positive(number: int | None, name: str, most: int = sys.maxsize) -> int:
    if number is None:
        return 0
    if not hasattr(number, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(number).__name__}")
    if number < 1:
        raise ValueError(f"{name} must be at least 1, not {number}")
    return min(operator.index(number), most)


def _limits(
    threads: int | None, time_limit: float | None, memory_limit: int | None, gap: float
) -> Limits:
    if time_limit is not None and not time_limit >= 0:
        raise ValueError(f"time_limit must not be negative or NaN, but is {time_limit}")
    seconds = 0 if time_limit is None else max(time_limit, 1e-9)  # to the library, 0 is no limit
    workers = _positive(threads, "threads", 2**31 - 1)
    return workers, seconds, _positive(memory_limit, "memory_limit"), gap


def _run(problems: Iterable[PackedProblem], limits: Limits, points: int = -1) -> list[Outcome]:
    on_main = threading.current_thread() is threading.main_thread()  # only it handles signals
    return _core.run(tuple([one.packed for one in problems]), *limits, points, on_main)


def _solve_packed(problem: PackedProblem, limits: Limits, context: str = "") -> Result:
    return to_result(problem, _run((problem,), limits)[0], context)


def solve(
    values: Column | None,
    weights: Weights | None = None,
    capacity: Capacity = None,
    *,
    counts: Counts | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    gap: float = 0,
    **rules: Unpack[Rules],
) -> Result:
    """Chooses the items of greatest total value whose weight is at most the capacity.

    With a sequence of up to 32 capacities, `weights` has a row for each. With groups or a limit on
    the number of items, the weights and the capacity may be left out.
    `counts` gives the copies of each item that may be taken; None or infinity is any number.
    `time_limit` is in seconds and `memory_limit` in bytes. At a limit, the result is the best
    selection so far. With a `gap`, the search ends once |bound - value| / |bound| is within it.

    The rules, which combine freely:
        minimize: the least total value is best.
        min_weight: a floor on the total weight. The capacity may then be None.
        exact: the weight equals the capacity. If `values` is None, the fewest items win.
        min_items, max_items: limits on the number of items. Copies count.
        groups: a label or None for each item. At most one item of each group is taken.
        one_per_group: exactly one is.
        required, excluded: positions of items.
        allow_negative: weights and their limits may be negative.
        best: how many selections to find. The runners-up are in the result's `others`.
        capacities: further ones, each as {"weights": [...], "capacity": C}.
        cutoff: only selections that are strictly better than this value count.
    """
    limits = _limits(threads, time_limit, memory_limit, gap)
    return _solve_packed(pack_problem(values, weights, capacity, counts, rules), limits)


def _pack_member(problem: Problem, shared: Rules) -> PackedProblem:
    parts: list[Any] = list(problem)
    own = parts.pop() if len(parts) > 3 and isinstance(parts[-1], Mapping) else {}
    if not 3 <= len(parts) <= 4:
        raise TypeError("give values, weights and a capacity, then perhaps counts and rules")
    counts = parts[3] if len(parts) > 3 else None
    return pack_problem(parts[0], parts[1], parts[2], counts, {**shared, **own})


def solve_many(
    problems: Iterable[Problem],
    *,
    executor: Executor | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    gap: float = 0,
    **rules: Unpack[Rules],
) -> list[Result]:
    """Solves (values, weights, capacity) tuples, which may go on with counts and a dict of rules.

    Rules that are given as keywords hold for each problem that does not have its own of that name.

    The problems are spread over the threads, and the limits cover the whole call. With an
    `executor`, each problem is a task of its own, and the limits apply to each.
    """
    limits = _limits(threads, time_limit, memory_limit, gap)
    packed = []
    shared: Any = {k: list(v) if isinstance(v, Iterator) else v for k, v in rules.items()}
    for i, problem in enumerate(problems):
        try:
            packed.append(_pack_member(problem, shared))
        except (TypeError, ValueError) as error:
            raise type(error)(f"problem {i}: {error}") from None
    if executor is None:
        outcomes = _run(packed, limits)
        return [to_result(packed[i], one, f"problem {i}: ") for i, one in enumerate(outcomes)]
    futures = [
        executor.submit(_solve_packed, one, limits, f"problem {i}: ")
        for i, one in enumerate(packed)
    ]
    try:
        return [future.result() for future in futures]
    except BaseException:
        for future in futures:
            future.cancel()
        raise


def frontier(
    values: Column,
    weights: Column,
    capacity: SupportsFloat | None = None,
    *,
    counts: Counts | None = None,
    minimize: bool = False,
    groups: Iterable[Hashable] | None = None,
    one_per_group: bool = False,
    required: Iterable[SupportsIndex] | None = None,
    excluded: Iterable[SupportsIndex] | None = None,
    points: int | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    **refused: None,
) -> Frontier:
    """Every (weight, value) up to the capacity at which the best value improves, from the lightest.

    `points` keeps only the best within each of that many evenly spread budgets. The rules are as
    for `solve`. With groups the capacity may be None, for every size; if nothing fits, there are
    no points. A limit raises TimeoutError or MemoryError.
    """
    if others := given_rules(refused):
        raise ValueError(f"a frontier cannot take {min(others)}")
    rules = {
        "minimize": minimize,
        "groups": groups,
        "one_per_group": one_per_group,
        "required": required,
        "excluded": excluded,
    }
    problem = pack_problem(values, weights, capacity, counts, rules, frontier=True)
    limits = _limits(threads, time_limit, memory_limit, 0)
    return to_points(problem, _run((problem,), limits, _positive(points, "points"))[0])
