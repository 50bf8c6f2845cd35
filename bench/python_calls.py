"""What a call from Python costs beside the solve in it."""

import gc
import math
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
import pannier
from harness import Bench, Row

ITEMS = 50
Problem = tuple[Any, ...]  # as solve_many takes it

# Each makes a problem from three uncorrelated columns and a capacity of half the weights.
FORMS: dict[str, Callable[[Any, Any, Any, int], Problem]] = {
    "int64": lambda v, w, x, c: (v, w, c),
    "int64, NumPy's capacity": lambda v, w, x, c: (v, w, np.int64(c)),
    "int32": lambda v, w, x, c: (v.astype(np.int32), w.astype(np.int32), c),
    "strided int64": lambda v, w, x, c: (*np.column_stack([v, w]).T, c),
    "float64, cents": lambda v, w, x, c: (v / 100, w / 100, c / 100),
    "float64, sevenths": lambda v, w, x, c: (v / 7, w / 7, c / 7),
    "float32, cents": lambda v, w, x, c: (np.float32(v / 100), np.float32(w / 100), c / 100),
    "with counts": lambda v, w, x, c: (v, w, c, x % 3 + 1),
    "with groups of 5": lambda v, w, x, c: (v, w, c // 5, {"groups": np.arange(ITEMS) // 5}),
    "with a further capacity": lambda v, w, x, c: (v, [w, x], [c, int(x.sum()) // 2]),
    "lists": lambda v, w, x, c: (v.tolist(), w.tolist(), c),
    "pandas": lambda v, w, x, c: (pd.Series(v), pd.Series(w), c),
}


def one_by_one(problems: list[Problem]) -> Iterator[pannier.Result]:
    """The calls as a user would write them."""
    if len(problems[0]) == 3:
        return (pannier.solve(v, w, c, threads=1) for v, w, c in problems)
    if isinstance(problems[0][3], dict):
        return (pannier.solve(v, w, c, threads=1, **rules) for v, w, c, rules in problems)
    return (pannier.solve(v, w, c, threads=1, counts=k) for v, w, c, k in problems)


# A loop keeps its results, as solve_many does, and so pays for their memory.
WAYS: dict[str, Callable[[list[Problem]], Iterable[pannier.Result]]] = {
    "call": one_by_one,
    "loop": lambda problems: list(one_by_one(problems)),
    "solve_many": lambda problems: pannier.solve_many(problems, threads=1),
}


def measure(form: str, count: int, rounds: int) -> Row:
    """Microseconds for each problem, the least of some rounds. Reading the answer is timed too."""
    columns = np.random.default_rng(1).integers(1, 10_001, (count, 3, ITEMS))
    problems = [FORMS[form](v, w, x, int(w.sum()) // 2) for v, w, x in columns]
    least = dict.fromkeys(["solve", *WAYS], math.inf)
    totals = set()
    for _ in range(rounds):
        for name, way in WAYS.items():
            gc.collect(1)  # so that none pays for what another left
            total: Any = 0
            before = time.perf_counter()
            for result in way(problems):
                total += result.value * len(result.items)
            least[name] = min(least[name], time.perf_counter() - before)
            totals.add(total)
        least["solve"] = min(least["solve"], sum(one.seconds for one in one_by_one(problems)))
    if len(totals) > 1:
        raise SystemExit(f"{form}: solve and solve_many disagree")
    return {
        "columns": form,
        **{f"{name} us": 1e6 * seconds / count for name, seconds in least.items()},
        "call / solve": least["call"] / least["solve"],
        "solve_many / loop": least["solve_many"] / least["loop"],
    }


def suite(bench: Bench) -> None:
    count, rounds = (200, 5) if bench.quick else (1000, 25)
    rows = [measure(form, count, rounds) for form in FORMS]
    bench.table(f"Calls from Python, {ITEMS} items", rows)
